"""Questions from the bank, as sheets to print with a separate key, or as a pool for Moodle."""

import os
import secrets
from collections.abc import Callable
from pathlib import Path

import numpy as np

from evalteach import questions, ranges, wording, writing
from evalteach.course import CourseError, templates
from evalteach.questions.drawn import Drawn, Question

MOST_VARIANTS = 1000


def write(
    path: Path, lessons: str | None, variants: int, seed: int | None, say: Callable[[str], None]
) -> None:
    """Write what the file's suffix asks for, or nothing if any name is taken."""
    wanted = _templates(path)
    if not 1 <= variants <= MOST_VARIANTS:
        raise CourseError(f"--variants must be from 1 to {MOST_VARIANTS:,}, not {variants}.")
    if seed is not None and seed < 0:
        raise CourseError(f"--seed must be 0 or more, not {seed}.")
    try:
        chosen = [*questions.ALL.values()] if lessons is None else questions.of_lessons(lessons)
    except ValueError as error:
        raise CourseError(str(error)) from error
    for each in wanted:
        if os.path.lexists(each):
            raise _taken(each)

    seed = secrets.randbits(128) if seed is None else seed
    sheets = [{q.name: _draw(q, seed, k) for q in chosen} for k in range(1, variants + 1)]
    again = f"--variants {variants} --seed {seed}"
    if lessons is not None:
        again = f"--lessons {''.join(lessons.split())} {again}"
        asked = {number for span in ranges.parse(lessons) for number in span}
        if without := [str(number) for number in sorted(asked - {q.lesson for q in chosen})]:
            say(f"Lessons with no questions are left out: {wording.series(without)}.")
    values = {"title": path.stem, "sheets": sheets, "again": again}
    _create({each: templates.render(f"quiz/{name}", **values) for each, name in wanted.items()})
    versions, count = wording.counted(variants, "variant"), wording.counted(len(chosen), "question")
    say(f"Wrote {path}: {versions} of {count}.")
    say(f"The answers are in {next(iter(wanted))}. Keep that file from the students.")


def _templates(path: Path) -> dict[Path, str]:
    """Each file's template. The file with the answers is first, so no sheet is without its key."""
    if path.suffix.lower() == ".html":
        return {path.with_suffix(".key.html"): "key.html.j2", path: "sheets.html.j2"}
    if path.suffix.lower() == ".xml":
        return {path: "moodle.xml.j2"}
    raise CourseError(f"{path} must end in .html, for sheets to print, or in .xml, for Moodle.")


def _draw(question: Question, seed: int, variant: int) -> Drawn:
    """Each draw has its own stream, so that more variants or lessons leave the others the same."""
    stream = np.random.SeedSequence(seed, spawn_key=(variant, *question.name.encode()))
    return question.draw(stream)


def _create(texts: dict[Path, str]) -> None:
    """All of the files, or none of them."""
    written = []
    try:
        for path, text in texts.items():
            if not writing.create(path, text.encode(errors="replace")):
                raise _taken(path)
            written.append(path)
    except BaseException:
        for path in written:
            path.unlink()
        raise


def _taken(path: Path) -> CourseError:
    return CourseError(f"{path} exists already, so nothing was written. Choose another name.")
