"""What every exercise does, and the two kinds that need no code: a number and a choice."""

import re
import sys
from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

from evalteach.checker.calls import described
from evalteach.checker.feedback import Feedback, Note, Outcome, known_mistake
from evalteach.checker.matching import (
    Span,
    accepted,
    around,
    as_number,
    blank,
    brief,
    has_percent_sign,
    roundings,
)
from evalteach.checker.source import as_text, running_code

GOT = "{got}"  # stands in a reply for the number that was given

_unread = partial(Feedback, Outcome.WRONG, heading="Not checked.")  # the value may well be right
NOT_A_NUMBER = _unread(f"Got {GOT}. Give one number alone, with no unit, such as 0.25 or 1/4.")
COMMA = _unread("Give one number with no comma in it, and a point for decimals: 1500 or 0.25.")
PERCENT = _unread(f"Got {GOT}. A percent sign divides by 100 here. Give the number without one.")
_UNKNOWN = Feedback(
    Outcome.WRONG, f"Got {GOT}. Try `.hint()`, or `.solution()` for the expected value."
)
_UNTOUCHED = Feedback(
    Outcome.NOT_ATTEMPTED, "Put your answer in place of the three dots and run the cell again."
)


@dataclass(frozen=True, kw_only=True, repr=False)
class Exercise(ABC):
    """`answer` is right, for the reason `why`. `mistakes` explains each usual wrong answer.

    `demo` names the demo that puts those mistakes right, if it is not the lesson's first.
    """

    answer: Any
    clue: str
    why: str
    mistakes: Mapping[Any, str] = field(default_factory=dict)
    demo: str = ""
    # Two frames up, past `__init__`, is the module or the notebook that defines the exercise.
    _module: str = field(
        default_factory=lambda: sys._getframe(2).f_globals.get("__name__", ""), init=False
    )

    def check(self, answer: Any = ..., *more: Any) -> Feedback:
        """Say whether the answer is right and, if it is a usual mistake, which. Never raises."""
        feedback = self._too_many() if more else self._verdict(answer)
        record = {  # what `evalteach collect` reads from a saved notebook
            "module": self._module,
            "exercise": self._name(),
            "outcome": feedback.outcome.value,
            "mistake": feedback.mistake,
            "answer": ", ".join(map(as_text, (answer, *more))),
            "demo": self.demo,
            "cell": running_code(),
        }
        return feedback.shown(evalteach=record)

    def hint(self) -> Note:
        return self._hint().shown()

    def solution(self) -> Note:
        return self._solution().shown()

    def __repr__(self) -> str:
        return "<An exercise: call .check(answer), .hint() or .solution()>"

    @abstractmethod
    def _judge(self, answer: Any) -> Feedback: ...

    def _verdict(self, answer: Any) -> Feedback:
        try:
            return _UNTOUCHED if blank(answer) else self._judge(answer)
        except Exception as error:  # an answer can be any object, and fail in any way
            problem = described(error)
            return Feedback(Outcome.WRONG, f"The check could not read that answer ({problem}).")

    def _name(self) -> str:
        names = getattr(sys.modules.get(self._module), "__dict__", {})
        return next((name for name, each in names.items() if each is self and name[0] != "_"), "")

    def _hint(self) -> Note:
        return Note("Hint.", self.clue)

    def _solution(self) -> Note:
        return Note("Solution.", f"The answer is {brief(self.answer)}. {self.why}")

    def _too_many(self) -> Feedback:
        return Feedback(Outcome.WRONG, "Give `check` one answer, with nothing after it.")

    def _known(self) -> list[tuple[Any, Feedback]]:
        """The right answer and then the usual wrong ones, each with its reply."""
        wrong = [(key, known_mistake(why)) for key, why in self.mistakes.items()]
        return [(self.answer, Feedback(Outcome.RIGHT, self.why)), *wrong]


@dataclass(frozen=True, kw_only=True, repr=False)
class Number(Exercise):
    """A number. Sensible rounding is accepted, and so is anything within `tolerance`.

    A key of `mistakes` is a number, or a pair (low, high) for a whole range of them.
    """

    tolerance: float = 0

    def ranges(self) -> list[tuple[Span, Feedback]]:
        """Every number that has a reply of its own. The first range that holds it decides."""
        known, right = self._known(), accepted(self.answer, self.tolerance)
        # An exact match goes first: 0.85 may be one mistake and also a rounding of another.
        table = [(around(key), reply) for key, reply in known if not isinstance(key, tuple)]
        table += [(span, reply) for key, reply in known for span in accepted(key, self.tolerance)]
        if 0 < abs(self.answer) <= 1:
            reply = known_mistake(
                "That looks like a percentage. Give it as a share, by dividing it by 100."
            )
            table += [((100 * low, 100 * high), reply) for low, high in right]

        for coarse in filter(None, roundings(self.answer, ".1g", ".2f")):
            found = _look_up(table, coarse)
            if found is None:
                close = Feedback(Outcome.WRONG, f"{GOT} is close. Give another digit or two.")
                table.append((around(coarse), close))
            elif found.message in self.mistakes.values() and not isinstance(self.answer, int):
                either = "If you rounded, give another digit or two. If you did not: "
                table.insert(0, (around(coarse), replace(found, message=either + found.message)))
        return table

    def _judge(self, answer: Any) -> Feedback:
        got, typed = as_number(answer), isinstance(answer, str)
        if got is None:
            reply = COMMA if typed and "," in answer else NOT_A_NUMBER
        else:
            found = _look_up(self.ranges(), got)
            reply = _UNKNOWN if found is None else found
            undivided = not reply and _look_up(self.ranges(), 100 * got)
            if has_percent_sign(answer) and (undivided or abs(self.answer) > 1):
                reply = PERCENT
        shown = answer.strip()[:70] if typed else brief(answer) if got is None else f"{got:g}"
        return replace(reply, message=reply.message.replace(GOT, shown))

    def _too_many(self) -> Feedback:
        return COMMA


@dataclass(frozen=True, kw_only=True, repr=False)
class Choice(Exercise):
    """One of the options that the lesson lists. `mistakes` explains the other options."""

    def options(self) -> dict[Any, Feedback]:
        """Each option with its reply, in an order that says nothing of which is right."""
        return dict(sorted(self._known(), key=lambda pair: repr(pair[0])))

    def _judge(self, answer: Any) -> Feedback:
        replies = {_plain(option): reply for option, reply in self.options().items()}
        if _plain(answer) in replies:
            return replies[_plain(answer)]
        # The lesson may have options that `mistakes` lacks, so a list could give the answer away.
        if len(replies) == 1 or re.fullmatch("[a-z]", _plain(answer)):
            return replace(_UNKNOWN, message=_UNKNOWN.message.replace(GOT, brief(answer)))
        options = ", ".join(map(repr, self.options()))
        return Feedback(Outcome.WRONG, f"Got {brief(answer)}. Answer with one of {options}.")


def _look_up(table: list[tuple[Span, Feedback]], number: float) -> Feedback | None:
    return next((reply for (low, high), reply in table if low <= number <= high), None)


def _plain(option: Any) -> str:
    return str(option).strip(" ().").casefold()
