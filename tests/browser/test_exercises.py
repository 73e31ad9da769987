"""The page gives the replies that Python gives, and a lab can be debugged in JupyterLab."""

import json
import math
import re

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from evalteach.checker import page as web
from evalteach.exercises import Choice, Number, Outcome, lesson_03, lesson_22
from tests.browser.lab import Notebook, write
from tests.exercises.course import EXERCISES

pytestmark = pytest.mark.slow

TYPED = ["3,200", "0,84", "45/65", "1/0", "84 %", "−2", "+.5", "5.", "1E-3", "inf", "-Infinity"]
TYPED += ["1e999", "nan", "0x10", "1_000", "٣", "1 2", "<img src=x>", "$& $1", "9" * 400]
TYPED += ["1 800 cases", "p=0.033", "-£250", "±7.5", "0.84.", "2 thousand", "84 per cent", "-5 pp"]
TYPED += ["–2", "- 0.5", "250%", "1 800"]

SUBMIT_ALL = """(answers) => [...document.forms].map((form, i) => answers[i].map((given) => {
    form.elements.answer.value = given;
    form.requestSubmit();
    return [form.nextElementSibling.dataset.outcome, form.nextElementSibling.textContent];
}))"""


def show(page, exercises):
    body = "".join(map(web.html, exercises))
    page.set_content(
        f'<html lang="en"><title>Exercises</title><style>{web.CSS}</style>'
        f"<script>{web.SCRIPT}</script><main><h1>Exercises</h1>{body}</main>"
    )


def python_says(exercise, answer):
    feedback = exercise.check(answer)
    words = repr(feedback).replace(
        "Try `.hint()`, or `.solution()` for the expected value.",
        "Open the hint below, or the solution.",
    )
    return [feedback.outcome, words.replace("`", "")]


def probes(exercise):
    """Both ends of every range and the numbers just beyond them, and odd ways of typing."""
    ends = {end for span, _ in exercise.ranges() for end in span}
    near = {math.nextafter(end, way) for end in ends for way in (-math.inf, end, math.inf)}
    percentages = [f"{scale * exercise.answer:.3g}%" for scale in (1, 100)]
    return [*map(repr, sorted(near)), *percentages, *TYPED]


def test_every_number_gets_pythons_reply(page):
    numbers = [each for each in EXERCISES.values() if isinstance(each, Number)]
    numbers.append(Number(answer=math.inf, clue="A clue.", why="A <b>reason</b>."))
    answers = [probes(each) for each in numbers]
    show(page, numbers)
    replies = page.evaluate(
        f"(json) => JSON.stringify(({SUBMIT_ALL})(JSON.parse(json)))", json.dumps(answers)
    )
    for exercise, given, said in zip(numbers, answers, json.loads(replies), strict=True):
        assert said == [python_says(exercise, each) for each in given]


def test_every_option_gets_pythons_reply(page):
    choices = [each for each in EXERCISES.values() if isinstance(each, Choice)]
    show(page, choices)
    given = [[*map(str, each.options())] for each in choices]
    for exercise, said in zip(choices, page.evaluate(SUBMIT_ALL, given), strict=True):
        assert said == [python_says(exercise, option) for option in exercise.options()]


def test_a_student_types_chooses_and_unfolds(page):
    page.set_viewport_size({"width": 390, "height": 800})
    show(page, [lesson_03.plan_a_test, lesson_03.small_study, lesson_03.plan_trial])
    number, choice, lab = page.locator(".evalteach-exercise").all()
    for exercise in number, choice:
        exercise.get_by_role("button", name="Check").click()
        expect(exercise.get_by_role("status")).to_have_attribute(
            "data-outcome", Outcome.NOT_ATTEMPTED
        )
    for typed, words in [("500", "Not quite."), ("3,200", "Right."), ("<b>", "Got <b>.")]:
        number.get_by_label("Your answer").clear()
        page.keyboard.type(f"{typed}\n")
        expect(number.get_by_role("status")).to_contain_text(words)
    for letter, words in [("b", "Not quite."), ("a", "Right.")]:
        choice.get_by_role("radio", name=letter).check()
        choice.get_by_role("button", name="Check").click()
        expect(choice.get_by_role("status")).to_contain_text(words)

    expect(lab.locator("pre")).to_be_hidden()
    lab.locator("summary", has_text="Solution").click()
    expect(lab.locator("pre")).to_be_visible()
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
    assert Axe().run(page).response["violations"] == []


LAB = """import os, time
from evalteach.exercises import lesson_22
lab = lesson_22.compare_systems

def prints(question, a, b):
    print("rows:", len(question))
    display("a displayed value")
    return lab.answer(question, a, b)

def raises(question, a, b):
    gap = (b - a).mean()
    return gap, question[99999]

def sleeps(question, a, b):
    time.sleep(1000)

def dawdles(question, a, b):
    while not os.path.exists("go on"):
        time.sleep(0.05)
    return lab.answer(question, a, b)"""


def test_a_lab_prints_raises_and_is_interrupted(browser, server, folder):
    with Notebook(browser, server, write(folder / "debugging.ipynb", LAB)) as notebook:
        page, cells = notebook.page, notebook.page.locator(".jp-CodeCell")
        cells.first.locator(".cm-content").click()
        page.keyboard.press("Shift+Enter")

        def run(code):
            """Type in the empty last cell, run it, and give its outputs."""
            cell = cells.nth(cells.count() - 1)
            cell.locator(".cm-content").click()
            page.keyboard.type(code)
            page.keyboard.press("Shift+Enter")
            return cell.locator(".jp-OutputArea")

        expect(cells).to_have_count(2)
        expect(shown := run("lab.check(prints)")).to_contain_text("Right.", timeout=120_000)
        expect(shown).to_contain_text("rows:")  # JupyterLab paints printed text a little later
        assert re.findall("rows:|displayed|Right", shown.inner_text()) == [
            "rows:",
            "displayed",
            "Right",
        ]

        expect(shown := run("lab.check(raises)")).to_contain_text("IndexError")
        expect(shown).to_contain_text("line 12, in raises: return gap, question[99999]")
        expect(shown).to_contain_text("question=<array of shape (800,)>")

        expect(shown := run("lab.check(sleeps)")).to_contain_text("finished 0 calls")
        for key in ("Escape", "i", "i"):
            page.keyboard.press(key)
        interrupted = "Interrupted at line 15, in sleeps: time.sleep(1000)"
        expect(shown).to_have_text(interrupted, use_inner_text=True)

        expect(shown := run("lab.replay(dawdles)")).to_contain_text("of 100 calls")
        (folder / "go on").touch()
        expect(shown.get_by_role("img")).to_be_visible()
        expect(shown).to_contain_text("Replay.")
        expect(shown).not_to_contain_text("Running.")

        records = [each.get("metadata", {}).get("evalteach") for each in notebook.outputs()]
        right, raised = filter(None, records)
        assert (right["outcome"], raised["outcome"]) == ("right", "raised")
        assert (right["module"], right["exercise"]) == (lesson_22.__name__, "compare_systems")
        assert raised["answer"].startswith("def raises(")
