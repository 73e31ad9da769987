"""The claims that a class made in the project, beside their outcomes."""

import io
import math
from collections.abc import Mapping, Sequence
from dataclasses import astuple, fields

from tabulate import tabulate

from evalteach.course import handins
from evalteach.project.deployment import EXAMPLE, Claim, class_figure

LESSON = "25_project"
COLUMNS = ["file", *(field.name for field in fields(Claim)), "held"]
Made = tuple[str, Claim]  # with the name of its file


def of(hand_in: handins.HandIn) -> list[Made]:
    """Its deployments in the order in which they were run, without the lesson's own."""
    cells = sorted(hand_in.cells("code"), key=lambda cell: cell.get("execution_count") or 0)
    made = []
    for record in (each["claim"] for cell in cells for each in handins.records(cell, "claim")):
        student, seed, *rest = (record[field.name] for field in fields(Claim))
        if not all(map(math.isfinite, numbers := [float(each) for each in rest])):
            raise ValueError("a claim is not a number")
        if student != EXAMPLE:
            made.append((hand_in.file, Claim(str(student), str(seed), *numbers)))
    return made


def rows(made: Sequence[Made]) -> list[list[str]]:
    return [
        [
            file,
            claim.student,
            claim.seed,
            *(f"{each:.4f}" for each in astuple(claim)[2:]),
            "yes" if claim.held else "no",
        ]
        for file, claim in made
    ]


def summary(made: Sequence[Made], handed_in: set[str], originals: Mapping[str, str]) -> list[str]:
    if not made:
        return []
    latest = _latest(made, originals)
    held = sum(claim.held for claim in latest)
    heading = f"The project: {held} of {len(latest)} claims held, taking each notebook's last one"
    lines = ["", heading, tabulate(rows(made), COLUMNS, disable_numparse=True)]
    if without := handed_in - {originals[file] for file, _ in made}:
        lines.append(f"With no deployment of their own: {', '.join(sorted(without))}")
    return lines


def picture(made: Sequence[Made], originals: Mapping[str, str]) -> bytes:
    stream = io.BytesIO()
    class_figure(_latest(made, originals)).savefig(stream, format="png", dpi=200)
    return stream.getvalue()


def _latest(made: Sequence[Made], originals: Mapping[str, str]) -> list[Claim]:
    """One for each hand-in. A second copy of a notebook counts only if the first has none."""
    in_order = sorted(made, key=lambda each: each[0] == originals[each[0]])
    return list({originals[file]: claim for file, claim in in_order}.values())
