"""A lab for readers who cannot run it: where it lies in a lesson, and the cells that repair it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from nbformat import NotebookNode

from evalteach.course import files

CHECK = re.compile(r"^([\w.]+)\.check\((\w+)\)\s*\Z", re.MULTILINE)  # as a cell's last line
INVITATION = re.compile(r"^[*_]+(Your \w+):[*_]+\s*\Z", re.MULTILINE)  # such as *Your sentence:*


@dataclass(frozen=True)
class Lab:
    """From the cell that defines and checks a function, to the one that asks for a sentence."""

    start: int
    end: int
    exercise: str
    function: str

    @property
    def uses(self) -> range:
        """The places of the cells that put the function to work."""
        return range(self.start + 1, self.end)


def find(cells: Sequence[NotebookNode]) -> Iterator[Lab]:
    start, check = 0, None
    for place, cell in enumerate(cells):
        code, prose = files.code(cell), files.prose(cell)
        if (found := CHECK.search(code)) and f"def {found[2]}(" in code:
            start, check = place, found
        elif check and INVITATION.search(prose):
            yield Lab(start, place, check[1], check[2])
            check = None
        elif ".check(" in code or prose.startswith("## "):
            check = None
