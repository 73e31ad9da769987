"""Ways of asking that several questions share."""

from collections.abc import Mapping, Sequence
from random import Random
from typing import Any, NamedTuple

from evalteach.questions.drawn import Judgement, Option
from evalteach.wording import decimal, points

SHARE = "Give it as a share (not a percentage), to three decimals."


def judge_a_gain(
    study: str,
    *,
    gap: float,
    reach: float,
    needed: float,
    clue: str,
    working: str,
    careless: Sequence[float] = (),
) -> Judgement | None:
    """What does the interval `gap` ± `reach` show, if a gain of `needed` matters? All in points.

    The measured gap is always above `needed`, so only the interval can decide. Its low end stays
    a quarter of the reach away from both limits, so that any sound method gives the same verdict.
    `careless` has the reach by each tempting wrong method, and those must mislead.
    """
    low, high = gap - reach, gap + reach
    if gap <= needed or min(abs(low), abs(low - needed)) < max(reach / 4, 0.2):
        return None
    if not _misleads([gap - each for each in careless], low, limits=(0, needed)):
        return None
    margin, end = points(needed / 100), f"The interval's low end is {decimal(low, 1)}"
    place = "below 0" if low < 0 else f"above {needed:g}"
    if 0 < low < needed:
        place = f"above 0 but below {needed:g}"
    return Judgement(
        text=f"{study}\nA change is worth its cost if the true gain is over {margin}. "
        "What does the 95% interval for the gain show?",
        options=[
            Option(
                "The new one is better, and by enough to be worth the cost.",
                low > needed,
                f"The measured gain is over {margin}, but the true gain may not be. {end}.",
            ),
            Option(
                "The new one is better, but perhaps not by enough to be worth the cost.",
                0 < low < needed,
                f"That needs a low end between 0 and {needed:g}. {end}, which is {place}.",
            ),
            Option(
                "The new one may be better, but its whole lead could be luck.",
                low < 0,
                f"That needs an interval that includes 0. {end}, which is {place}.",
            ),
        ],
        myths={
            "The two are equally good, because the gap is not significant.": "No test shows that "
            f"two things are equal. The interval runs from {decimal(low, 1)} to {high:.1f} points."
        },
        clue=clue,
        why=f"{working} The interval is {gap:.1f} ± {reach:.1f} points. {end}, which is {place}.",
    )


def _misleads(wrong_ends: Sequence[float], end: float, limits: Sequence[float]) -> bool:
    """Whether all the ends that are too high, or all that are too low, lie across a limit.

    No end that is too high can change the best verdict, and none that is too low the worst. A draw
    in which no wrong end could change the verdict is kept, so that every verdict still comes up.
    """
    crossings = []
    for side in (1, -1):
        slips = [side * (each - end) for each in wrong_ends if side * (each - end) > 0]
        rooms = [side * (limit - end) for limit in limits if side * (limit - end) > 0]
        if slips and rooms:
            crossings.append(min(slips) > min(rooms))
    return any(crossings) or not crossings


class Step(NamedTuple):
    """One step of a study, told as it would be done well and as it would be done badly."""

    name: str
    sound: str
    why_sound: str
    faulty: str
    why_faulty: str


def find_the_fault(rng: Random, study: str, steps: Sequence[Step], clue: str) -> Judgement:
    """At most one of the steps is faulty. Which?"""
    fault = rng.choice([*steps, None])
    lines = [f"{step.name}: {step.faulty if step is fault else step.sound}" for step in steps]
    why = fault.why_faulty if fault else " ".join(step.why_sound for step in steps)
    return Judgement(
        text="\n".join([study, *lines, "Which step, if any, must be repaired?"]),
        options=[
            *(Option(f"{step.name}.", step is fault, step.why_sound) for step in steps),
            Option("None of them.", fault is None, why),
        ],
        clue=clue,
        why=why,
    )


def count_options(words: Sequence[str], right: int, too_few: str, too_many: str) -> list[Option]:
    """An option for each count from 0 up."""
    return [
        Option(each, k == right, f"Too few. {too_few}" if k < right else f"Too many. {too_many}")
        for k, each in enumerate(words)
    ]


def each_of_two(
    findings: Mapping[tuple[Any, Any], str], truth: tuple[Any, Any], reasons: Sequence[str]
) -> list[Option]:
    """Options that each make two claims. A wrong one gets the reason for each claim that fails."""
    options = []
    for claims, words in findings.items():
        failed = [reasons[k] for k in range(2) if claims[k] != truth[k]]
        options.append(Option(words, not failed, " ".join(failed)))
    return options


def highest(values: Mapping[str, float], lead: float = 0) -> str | None:
    """The name with the highest value, or None unless it leads by more than `lead`.

    >>> highest({"a": 1, "b": 3}), highest({"a": 1, "b": 3}, lead=2)
    ('b', None)
    """
    *_, second, first = sorted(values, key=values.__getitem__)
    return first if values[first] - values[second] > lead else None


def lowest(values: Mapping[str, float], lead: float = 0) -> str | None:
    return highest({name: -value for name, value in values.items()}, lead)
