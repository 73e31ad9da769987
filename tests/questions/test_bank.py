"""Over many draws, each question has one answer, and it is the one that a solver finds."""

import re
from collections import Counter
from types import SimpleNamespace

import numpy as np
import pytest

import evalteach
from evalteach.checker import feedback
from evalteach.checker.feedback import Outcome
from evalteach.exercises import Choice, Number
from evalteach.questions import ALL, of_lessons
from tests.questions import shortcuts, solvers


def draws(name, count):
    rng = np.random.default_rng(list(name.encode()))
    return [ALL[name].draw(rng) for _ in range(count)]


def solved(name, drawn):
    """What a careful student would write."""
    found = getattr(solvers, name)(drawn.text)
    if isinstance(drawn, Number):
        return round(float(found), drawn.decimals)
    (letter,) = [letter for letter, words in drawn.choices.items() if re.search(found, words)]
    return letter


@pytest.mark.parametrize("count", [3, pytest.param(40, marks=pytest.mark.slow)])
@pytest.mark.parametrize("name", ALL)
def test_the_answer_is_right_and_no_mistake_passes(name, count):
    for drawn in draws(name, count):
        answer = solved(name, drawn)
        assert drawn.check(answer), drawn.text
        for mistake, why in drawn.mistakes.items():
            reply = drawn.check(mistake)
            assert (reply.outcome, reply.message) == (Outcome.KNOWN_MISTAKE, why), drawn.text
            assert why.strip()
        if isinstance(drawn, Choice):
            assert {drawn.answer, *drawn.mistakes} == set(drawn.choices)
            assert len(set(drawn.choices.values())) == len(drawn.choices)
        else:
            assert drawn.written(drawn.answer) in drawn.why.replace(",", "").replace("−", "-")
            assert re.search("decimals|whole number", drawn.paragraphs[-1])
            step = drawn.tolerance
            assert not any(drawn.check(m + slip) for m in drawn.mistakes for slip in (-step, step))
        words = " ".join([drawn.text, drawn.why, drawn.clue, *drawn.mistakes.values()])
        assert not re.search(r"\.\d{5}|[{}]|\de-|\bnan\b| -\d", words)


@pytest.mark.slow
@pytest.mark.parametrize("name", ALL)
def test_the_answer_cannot_be_told_without_the_study(name):
    many = draws(name, 300)
    assert len({drawn.text for drawn in many}) > 150
    if isinstance(many[0], Number):
        assert max(Counter(drawn.answer for drawn in many).values()) < 90
        return
    tells = Counter()
    for drawn in many:
        right, options = drawn.choices[drawn.answer], drawn.choices.values()
        tells.update([drawn.answer, right, f"length {sorted(options, key=len).index(right)}"])
        if all(sizes := [solvers.numbers(words) for words in options]):
            tells[f"size {sorted(sizes).index(solvers.numbers(right))}"] += 1
    assert max(tells.values()) < 130, tells


@pytest.mark.parametrize("name", shortcuts.ALL)
def test_a_method_that_the_lesson_warns_of_often_gives_the_wrong_verdict(name):
    many = draws(name, 150)
    shares = {each.__name__: shortcuts.share_right(each, many) for each in shortcuts.ALL[name]}
    assert max(shares.values()) < 2 / 3, shares


def test_holm_finds_more_than_bonferroni_wherever_it_can():
    for drawn in draws("holm_count", 30):
        bonferroni = sum(5 * p <= 0.05 for p in solvers.numbers(drawn.text)[:5])
        holm = list(drawn.choices).index(drawn.answer)  # the options count up from none
        assert holm < 2 or holm > bonferroni


def test_no_answer_is_halfway_between_two_roundings():
    for drawn in draws("after_a_nested_search", 20):
        assert solvers.after_a_nested_search(drawn.text) == pytest.approx(drawn.answer)


def test_each_lesson_has_two_questions_and_most_ask_for_a_judgement():
    lessons = Counter(each.lesson for each in ALL.values())
    assert {lesson for lesson, count in lessons.items() if count >= 2} == set(range(1, 25)) - {18}
    assert sum(isinstance(each.draw(0), Choice) for each in ALL.values()) > len(ALL) / 2


def test_a_rounding_that_the_key_refuses_is_refused_in_python_too():
    drawn = next(d for d in draws("precision_in_use", 20) if f"{d.answer:.3f}"[-1] in "3467")
    assert "close" in drawn.check(round(drawn.answer, 2)).message
    assert not drawn.check(round(drawn.answer, 2))
    assert drawn.check(f"{100 * drawn.answer:.1f}%")
    assert "percentage" in drawn.check(100 * drawn.answer).message


def test_practice_draws_afresh_from_the_lessons_unless_it_has_a_seed():
    assert evalteach.practice("8-9", seed=1).text == evalteach.practice("8-9", seed=1).text
    assert {evalteach.practice("8-9,18", seed=k).lesson for k in range(20)} == {8, 9}
    assert len({evalteach.practice(3).text for _ in range(10)}) > 1


def test_lessons_typed_in_other_ways_are_not_misread():
    assert of_lessons("1\N{EN DASH}3") == of_lessons("1-3")
    with pytest.raises(TypeError):
        evalteach.practice(8, 9)  # not lesson 8 with the seed 9
    with pytest.raises(ValueError, match='text such as "1-5'):
        evalteach.practice(1 - 5)


def test_practice_shows_its_question_once_in_each_cell(monkeypatch):
    shell, shown = SimpleNamespace(execution_count=1), []
    monkeypatch.setattr(feedback, "notebook_shell", lambda: shell)
    monkeypatch.setattr(
        "IPython.display.display", lambda data, **_: shown.append(data["text/plain"])
    )
    question = evalteach.practice(5)
    question._ipython_display_()  # as the value of the same cell
    assert shown == [question.text]
    shell.execution_count = 2
    question._ipython_display_()
    assert shown == [question.text] * 2


@pytest.mark.parametrize(
    ("lessons", "message"),
    [("18", "has none"), ("26", "has none"), ("5-1", "such as"), ("", "such as")],
)
def test_lessons_without_questions_are_refused(lessons, message):
    with pytest.raises(ValueError, match=message):
        of_lessons(lessons)
