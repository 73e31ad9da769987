"""What an exercise says back, as text and as HTML."""

import re
import sys
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum
from html import escape
from typing import Any, Self


class Outcome(StrEnum):
    NOT_ATTEMPTED = "not attempted"
    RIGHT = "right"
    KNOWN_MISTAKE = "known mistake"
    WRONG = "wrong"
    RAISED = "raised"
    SUSPECT = "suspect"


HEADINGS = {
    Outcome.NOT_ATTEMPTED: ("Not attempted yet.", "#888888"),
    Outcome.RIGHT: ("Right.", "#228833"),
    Outcome.KNOWN_MISTAKE: ("Not quite.", "#c77700"),
    Outcome.WRONG: ("Not right yet.", "#cc3311"),
    Outcome.RAISED: ("Your function raised an error.", "#cc3311"),
    Outcome.SUSPECT: ("This result cannot be trusted yet.", "#c77700"),
}


@dataclass(frozen=True, repr=False, kw_only=True)
class Output(ABC):
    """Something that a notebook shows once, wherever it stands in a cell."""

    metadata: Mapping[str, Any] = field(default_factory=dict, compare=False)
    shown_in: int | None = field(default=None, compare=False)

    def shown(self, **metadata: Any) -> Self:
        """Display it now, in a notebook, and not again as the value of the same cell."""
        output = replace(self, metadata=metadata)
        if (cell := _running_cell()) is not None:
            output._display()
        return replace(output, shown_in=cell)

    @abstractmethod
    def _repr_html_(self) -> str: ...

    def _ipython_display_(self) -> None:
        if self.shown_in != _running_cell():
            self._display()

    def _display(self) -> None:
        from IPython.display import display

        data = {"text/plain": repr(self), "text/html": self._repr_html_()}
        display(data, metadata=self.metadata, raw=True)


@dataclass(frozen=True, repr=False)
class Note(Output):
    """A heading, sentences in which `backticks` mark code, and perhaps a listing and an ending."""

    heading: str
    message: str
    code: str = ""
    colour: str = "#0072b2"
    ending: str = ""

    def __repr__(self) -> str:
        return "\n\n".join(filter(None, [f"{self.heading} {self.message}", self.code, self.ending]))

    def _repr_html_(self) -> str:
        listing = f'<pre style="margin:0.5em 0 0">{escape(self.code)}</pre>' if self.code else ""
        ending = f'<p style="margin:0.5em 0 0">{_html(self.ending)}</p>' if self.ending else ""
        # The class names keep MathJax away from any dollar signs in a student's answer.
        return (
            '<div class="evalteach-note tex2jax_ignore mathjax_ignore" '
            f'style="border-left:4px solid {self.colour};padding:0.3em 0.8em">'
            f"<b>{escape(self.heading)}</b> {_html(self.message)}{listing}{ending}</div>"
        )


@dataclass(frozen=True, repr=False)
class Feedback(Output):
    """The verdict on one answer. It is true only if the answer is right.

    `mistake` explains a known mistake in the same words for every student who made it. A `heading`
    stands in place of the outcome's.
    """

    outcome: Outcome
    message: str
    mistake: str = ""
    heading: str = ""

    def __bool__(self) -> bool:
        return self.outcome is Outcome.RIGHT

    def __repr__(self) -> str:
        return repr(self._note())

    def _repr_html_(self) -> str:
        return self._note()._repr_html_()

    def _note(self) -> Note:
        heading, colour = HEADINGS[self.outcome]
        return Note(self.heading or heading, self.message, colour=colour)


class Fault(BaseException):
    """Ends a check. `fault` is a key of the lab's `mistakes`, its `flawed` function, or a sentence.

    `seen` adds what was measured on the student's function. A mistake that is not `certain` is
    offered as a possibility. With no `fault`, the lab looks for a mistake that gives like results.

    This is no `Exception`, because cross-validation would swallow one of those and carry on.
    """

    def __init__(
        self,
        fault: Callable[..., Any] | str | Feedback | None = None,
        seen: str = "",
        *,
        certain: bool = True,
    ) -> None:
        super().__init__(fault, seen)
        self.fault, self.seen, self.certain = fault, seen, certain


def known_mistake(explanation: str) -> Feedback:
    return Feedback(Outcome.KNOWN_MISTAKE, explanation, mistake=explanation)


def notebook_shell() -> Any:
    """IPython's shell, or None outside IPython."""
    return sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None


def _html(words: str) -> str:
    return re.sub(r"`([^`]+)`", r"<code>\1</code>", escape(words))


def _running_cell() -> int | None:
    """The number of the cell that IPython is running, or None outside IPython."""
    shell = notebook_shell()
    return shell.execution_count if shell else None
