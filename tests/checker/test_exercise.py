import itertools
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

from evalteach.exercises import Choice, Function, Number, Outcome, lesson_05, lesson_10, lesson_17
from tests.exercises.mutants import mutants
from tests.lessons.reading import holds

WORDS = {"clue": "A clue.", "why": "A reason."}
SHARE = Number(answer=0.5766, mistakes={0.2883: "One tail.", (0.001, 0.05): "Too small."}, **WORDS)


def _doubled(values: list[float]) -> list[float]:
    # Twice each.
    return [2 * value for value in values]


DOUBLE = Function(answer=_doubled, cases=[([1, 2],), ([0.5],)], **WORDS)


@pytest.mark.parametrize(
    "answer", [0.5766, 0.577, 0.58, "0.58", "57.7%", np.float32(0.5766), np.array([0.577])]
)
def test_sensible_rounding_is_right(answer):
    assert SHARE.check(answer).outcome is Outcome.RIGHT


@pytest.mark.parametrize(
    ("answer", "outcome", "words"),
    [
        (0.29, Outcome.KNOWN_MISTAKE, "One tail."),
        (0.03, Outcome.KNOWN_MISTAKE, "Too small."),
        (57.7, Outcome.KNOWN_MISTAKE, "percentage"),
        (0.6, Outcome.WRONG, "another digit"),
        (0.57, Outcome.WRONG, "Got 0.57"),
        (float("nan"), Outcome.WRONG, "Got nan"),
        (True, Outcome.WRONG, "one number"),
        (None, Outcome.NOT_ATTEMPTED, "three dots"),
    ],
)
def test_each_other_number_gets_a_fitting_reply(answer, outcome, words):
    feedback = SHARE.check(answer)
    assert feedback.outcome is outcome
    assert words in feedback.message


def test_a_count_must_be_exact_unless_it_has_a_tolerance():
    assert Number(answer=2518, **WORDS).check(2517).outcome is Outcome.WRONG
    assert Number(answer=2518, tolerance=20, **WORDS).check(2500).outcome is Outcome.RIGHT


def test_a_share_near_one_is_told_from_its_neighbours():
    share = Number(answer=0.998, **WORDS)
    typed = ["1", "100%", "0.999", "0.997", "99.8%", "0.9981"]
    assert [each for each in typed if share.check(each)] == ["99.8%", "0.9981"]


def test_a_choice_forgives_case_and_brackets():
    choice = Choice(answer="b", mistakes={"a": "No."}, **WORDS)
    assert choice.check(" (B) ").outcome is Outcome.RIGHT
    assert "one of 'a', 'b'" in choice.check("yes").message


@pytest.mark.parametrize(("mistakes", "given"), [({}, "b"), ({}, 2), ({"a": "No."}, "b")])
def test_a_choice_with_unexplained_options_keeps_its_answer(mistakes, given):
    feedback = Choice(answer="c", mistakes=mistakes, **WORDS).check(given)
    assert feedback.outcome is Outcome.WRONG
    assert "'c'" not in feedback.message


@pytest.mark.parametrize(
    ("answer", "typed"),
    [
        (1800, ["1 800", "n = 1,800", "about 1800", "1800."]),
        (0.033, ["p=0.033", "0.033.", "≈ 0.033", "3.3 per cent", "3.3 percent"]),
        (-250, ["−250", "–250", "- 250"]),
        (7.5, ["±7.5"]),
    ],
)
def test_words_around_a_number_do_not_change_its_verdict(answer, typed):
    for each in typed:
        assert Number(answer=answer, **WORDS).check(each).outcome is Outcome.RIGHT
        assert Number(answer=2 * answer, **WORDS).check(each).outcome is Outcome.WRONG


@pytest.mark.parametrize(
    "typed", ["2 thousand", "2k", "2 thirds", "2 or 3", "2 or more", "2%", "200%", "2 cm", "$2"]
)
def test_a_number_whose_size_is_in_doubt_is_not_judged(typed):
    assert repr(Number(answer=2, **WORDS).check(typed)).startswith("Not checked.")


@pytest.mark.parametrize("container", [list, tuple, np.array, pd.Series, iter])
def test_any_container_will_do(container):
    assert DOUBLE.check(lambda values: container(_doubled(values))).outcome is Outcome.RIGHT


def test_a_wrong_function_is_shown_input_got_and_expected():
    message = DOUBLE.check(lambda values: values).message
    assert holds(message, "`doubled(values=[1, 2])`", "got [1, 2]", "expected [2, 4]")


@pytest.mark.parametrize("answer", [lambda values: 1 / 0, lambda: 1, lambda values: sys.exit()])
def test_a_function_that_raises_is_reported(answer):
    assert DOUBLE.check(answer).outcome is Outcome.RAISED


def test_a_function_cannot_spoil_the_cases():
    DOUBLE.check(lambda values: values.clear())
    assert DOUBLE.cases[0] == ([1, 2],)


def test_the_solution_reads_as_a_student_would_type_it():
    assert DOUBLE.solution().code.splitlines()[:2] == ["def doubled(values):", "    # Twice each."]


def test_a_students_text_stays_text():
    assert "&lt;b&gt;x" in SHARE.check("<b>x</b>")._repr_html_()


def test_a_coarse_rounding_that_is_also_a_mistake_is_told_both():
    message = lesson_05.spam_false_positive_rate.check(0.06).message
    assert holds(message, "rounded", "all the messages")


@pytest.mark.parametrize("decimals", [1, 2])
def test_a_function_that_rounds_is_told_so(decimals):
    exercise = Function(answer=lambda x: [x / 7], cases=[(1,), (4,)], **WORDS)
    assert "rounding" in exercise.check(lambda x: [round(x / 7, decimals)]).message
    assert exercise.check(lambda x: [round(x / 7, 3)]).outcome is Outcome.RIGHT


def test_commas_in_a_number():
    count = Number(answer=3200, **WORDS)
    assert count.check("3,200").outcome is Outcome.RIGHT
    for feedback in count.check(3, 200), SHARE.check(0, 58), SHARE.check("0,58"):
        assert "no comma" in feedback.message
    assert "comma" in Number(answer=577, **WORDS).check("0,577").message
    assert "one answer" in DOUBLE.check(_doubled, [1]).message
    assert SHARE.check().outcome is Outcome.NOT_ATTEMPTED


def test_an_infinite_answer():
    endless = Number(answer=np.inf, mistakes={5.0: "No."}, **WORDS)
    assert [endless.check(x).outcome for x in (np.inf, "inf", 1e300)] == ["right", "right", "wrong"]


def test_a_function_that_only_prints_is_told_so_and_still_heard(capsys):
    assert "returns nothing" in DOUBLE.check(lambda x: print(_doubled(x))).message
    assert capsys.readouterr().out == "[2, 4]\n"


class Hostile:
    def __repr__(self):
        raise RuntimeError("no")

    def __iter__(self):
        raise RuntimeError("no")


@pytest.mark.parametrize(
    "make",
    [lambda: 10**5000, lambda: [10**5000, 1], itertools.count, lambda: range(10**15), Hostile],
)
def test_an_outlandish_result_is_wrong(make):
    feedback = DOUBLE.check(lambda values: make())
    assert feedback.outcome is Outcome.WRONG
    assert len(feedback.message) < 200


def test_an_outlandish_error_is_reported():
    assert "KeyError" in DOUBLE.check(lambda values: {}[10**5000]).message


def test_random_cases_catch_what_the_fixed_ones_missed():
    def unclipped(c, rs):
        return sum(max(r.count(w) for r in rs) for w in set(c)) / len(c)

    def by_median(inner, outer):
        return np.median(outer[np.arange(len(outer)), inner.argmax(axis=1)])

    assert lesson_17.word_precision.check(unclipped).outcome is Outcome.KNOWN_MISTAKE
    assert lesson_10.nested_estimate.check(by_median).outcome is Outcome.WRONG


def test_the_mutants_include_the_usual_slips():
    code = "def f(a, b):\n    return min(abs(a - b).mean(), len(a)) > 1"
    bodies = {source.split("return ")[1] for source, _ in mutants(code)}
    assert bodies >= {
        "min(np.median(abs(a - b)), len(a)) > 1",
        "abs(a - b).mean() > 1",
        "min((a - b).mean(), len(a)) > 1",
        "min(abs(b - a).mean(), len(a)) > 1",
        "min(abs(a - b).mean(), len(a) - 1) > 1",
        "min(abs(a - b).mean(), len(a)) >= 1",
    }


@pytest.mark.parametrize("answer", [lambda x: x, abs])
def test_a_solution_with_no_listing_says_what_to_do(answer):
    with pytest.raises(TypeError, match="with `def`"):
        Function(answer=answer, cases=[(1,)], **WORDS).solution()


def test_a_solution_on_one_line_is_listed():
    def _half(x: float, *, by: int = 2) -> float: return x / by  # fmt: skip

    code = Function(answer=_half, cases=[(1,)], **WORDS).solution().code
    assert code.startswith("def half(x, *, by=2):\n    return x / by")


def test_a_hint_or_solution_shows_once_wherever_it_stands_in_a_cell(tmp_path):
    cells = [
        "from evalteach.exercises.lesson_00 import accuracy as e",
        "e.hint()\ne.check(0.84)",
        "e.hint()",
        "e.solution()\ne.hint()",
        "kept = e.solution()",
        "kept",
        "from evalteach.exercises.lesson_22 import compare_systems as lab",
        "lab.check(lab.answer); e.hint()",
    ]
    script = f"""
from IPython import InteractiveShell
shell = InteractiveShell.instance(ipython_dir={str(tmp_path)!r})
for cell in {cells}:
    shell.run_cell(cell, store_history=True)
    print("NEXT")
"""
    done = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, check=True
    )
    shown = [(out.count("Hint."), out.count("Solution.")) for out in done.stdout.split("NEXT")]
    assert shown[:-1] == [(0, 0), (1, 0), (1, 0), (1, 1), (0, 1), (0, 1), (0, 0), (1, 0)]


def test_outside_a_notebook_a_hint_is_only_returned(capsys):
    assert (SHARE.hint().message, DOUBLE.solution().message) == ("A clue.", "A reason.")
    assert capsys.readouterr().out == ""
