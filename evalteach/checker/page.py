"""An exercise as part of a web page, which has no Python behind it.

A page needs `CSS` and `SCRIPT` once each, anywhere in it, and `html(exercise)` for each exercise.
"""

import json
import re
from collections.abc import Mapping
from dataclasses import replace
from html import escape
from importlib.resources import files
from typing import Any

from evalteach.checker.exercise import COMMA, GOT, NOT_A_NUMBER, PERCENT, Choice, Exercise, Number
from evalteach.checker.feedback import Feedback, Note, Outcome
from evalteach.checker.lab import Lab
from evalteach.checker.matching import TYPED_NUMBER

SCRIPT = files("evalteach.checker").joinpath("page.js").read_text(encoding="utf-8")
CSS = files("evalteach.checker").joinpath("page.css").read_text(encoding="utf-8")

UNKNOWN = Feedback(Outcome.WRONG, f"Got {GOT}. Open the hint below, or the solution.")
_BOX = (
    '<label>Your answer <input name="answer" type="text" size="12" autocomplete="off" '
    'autocapitalize="off" spellcheck="false"></label>'
)


def html(exercise: Exercise) -> str:
    """A form for a number or a choice, and for every kind the folded hint and solution."""
    form = ""
    if isinstance(exercise, Number):
        form = _number_form(exercise)
    elif isinstance(exercise, Choice):
        form = _choice_form(exercise)
    solution = exercise._solution()
    if isinstance(exercise, Choice):
        solution = replace(solution, message=f"The answer is ({exercise.answer}). {exercise.why}")
    return (
        f'<div class="evalteach-exercise">{form}<details class="evalteach-hint">'
        f"<summary>Hint</summary>{_note(exercise._hint())}</details>"
        f"<details><summary>Solution</summary>{_note(solution)}</details></div>"
    )


def lab_parts(lab: Lab) -> dict[str, str]:
    """What a page lays out between a lab's cells: notes as HTML, and the rest as text."""
    return {
        "name": lab._name(),
        "hint": _note(lab._hint()),
        "solution": _note(replace(lab._solution(), ending="")),
        "report": lab.report,
    }


def with_options(question: str, exercise: str) -> tuple[str, str]:
    """The HTML of both, once each option's words have moved from the question to its button.

    A notebook lists an option as the string to type: `- "a": its words`. The first list that has
    an option of the exercise is taken whole, also where `mistakes` explains only some of it.
    """
    from bs4 import BeautifulSoup

    asked, page = (BeautifulSoup(each, "html.parser") for each in (question, exercise))
    forms: Any = page.select("form")
    if not (known := forms and json.loads(forms[0]["data-key"]).get("options")):
        return question, exercise
    labels: dict[str, str] = {}
    for listing in asked.select("ul, ol"):
        items = {
            item.code.text.strip("\"'"): item
            for item in listing.select(":scope > li")
            if item.code and item.text.strip().startswith(f"{item.code.text}:")
        }
        if not labels and items.keys() & known:
            for option, item in items.items():
                words = item.extract().decode_contents().partition("</code>:")[2]
                labels[option] = f"<span><b>({escape(option)})</b>{words}</span>"
    labels |= {option: escape(option) for option in known if option not in labels}
    for code in asked.select("code"):
        if (option := code.text.strip("\"'")) in labels and not code.find_parent("li"):
            code.name, code.string = "b", option
    forms[0].contents[0].replace_with(BeautifulSoup(_options(labels), "html.parser"))
    return re.sub(r"<([uo]l)>\s*</\1>", "", str(asked)), str(page)


def _note(note: Note) -> str:
    """A listing that is wider than a phone scrolls, so the keyboard must be able to reach it."""
    return note._repr_html_().replace("<pre ", '<pre tabindex="0" ')


def _number_form(exercise: Number) -> str:
    ranges = exercise.ranges()
    replies = list(dict.fromkeys(reply for _, reply in ranges))
    return _form(
        _BOX,
        blank=_reply(Feedback(Outcome.NOT_ATTEMPTED, "Type a number first.")),
        replies=[_reply(reply) for reply in replies],
        # The ends are text, because JSON has no infinity.
        ranges=[[*map(json.dumps, span), replies.index(reply)] for span, reply in ranges],
        pattern=TYPED_NUMBER,
        comma=_reply(COMMA),
        percent=_reply(PERCENT),
        large=bool(abs(exercise.answer) > 1),
        unreadable=_reply(NOT_A_NUMBER),
    )


def _choice_form(exercise: Choice) -> str:
    options = [*map(str, exercise.options())]
    return _form(
        _options({option: escape(option) for option in options}),
        blank=_reply(Feedback(Outcome.NOT_ATTEMPTED, "Choose an option first.")),
        options=options,
        replies=[_reply(reply) for reply in exercise.options().values()],
    )


def _options(labels: Mapping[str, str]) -> str:
    """A button for each, with its HTML. A single one would be the answer, so that is typed."""
    if len(labels) == 1:
        return _BOX
    buttons = "".join(
        f'<label><input name="answer" type="radio" value="{escape(option)}"> {label}</label>'
        for option, label in labels.items()
    )
    return f"<fieldset><legend>Your answer</legend>{buttons}</fieldset>"


def _form(fields: str, **key: object) -> str:
    key["unknown"] = _reply(UNKNOWN)
    return (
        f'<form autocomplete="off" data-key="{escape(json.dumps(key))}">{fields}'
        '<button>Check</button></form><div role="status"></div>'
    )


def _reply(feedback: Feedback) -> list[str]:
    return [feedback.outcome, feedback._repr_html_().replace(GOT, "<span data-got></span>")]
