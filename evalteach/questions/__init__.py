"""Questions with drawn numbers: a file for each part of the course, and `ALL` of them by name."""

from typing import Any

import numpy as np

from evalteach import ranges
from evalteach.questions import measurement, measures, no_answer_key, reuse, today
from evalteach.questions.drawn import DrawnChoice, DrawnNumber, Question

__all__ = ["ALL", "of_lessons", "practice"]

ALL: dict[str, Question] = {
    each.name: each
    for part in (measurement, measures, reuse, no_answer_key, today)
    for each in vars(part).values()
    if isinstance(each, Question)
}


def of_lessons(lessons: str | int) -> list[Question]:
    """The questions on some lessons, in the order of the course.

    >>> [each.lesson for each in of_lessons("17-19, 3")]
    [3, 3, 17, 17, 19, 19]
    """
    spans = ranges.parse(str(lessons))
    if not (chosen := [each for each in ALL.values() if any(each.lesson in s for s in spans)]):
        known = ", ".join(dict.fromkeys(str(each.lesson) for each in ALL.values()))
        raise ValueError(f"only lessons {known} have questions, so {lessons} has none.")
    return chosen


def practice(lessons: str | int = "1-5", *, seed: Any = None) -> DrawnNumber | DrawnChoice:
    """Show a fresh question on these lessons. It has `check`, `hint` and `solution`.

    The same `seed` gives the same question again.
    """
    rng, questions = np.random.default_rng(seed), of_lessons(lessons)
    return questions[rng.integers(len(questions))].draw(rng).shown()
