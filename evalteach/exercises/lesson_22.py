"""Exercises on marking a language model's answers, and on repeated attempts."""

import re
from dataclasses import replace
from functools import partial
from math import comb
from typing import Any

import numpy as np
from numpy.random import Generator
from scipy.special import expit

from evalteach import stats
from evalteach.exercises import Choice, Fault, Function, Lab, Number, World, Worlds, numbers

five_attempts = Number(
    answer=0.4 / 200**0.5,
    tolerance=0.0004,
    clue="What are the independent cases, how many are there, and how much do their scores vary?",
    why="The score is the mean of 200 independent question scores, so its standard error is "
    "0.40 / √200 = 0.028.",
    mistakes={
        (0.015, 0.016): "That treats the 1,000 answers as independent. The five attempts at one "
        "question share its difficulty, so count questions.",
        (0.012, 0.013): "You divided by √1,000. The standard deviation is that of 200 question "
        "scores, so divide by √200.",
        (0.034, 0.0352): "That is the standard error with one attempt at each question. Five "
        "attempts help a little, and the standard deviation of the question scores shows how much.",
        (0.054, 0.057): "That is the margin of a 95% interval. The question asks for one standard "
        "error.",
    },
)

pass_at_three = Number(
    answer=stats.pass_at_k([0, 1, 3, 6], 6, 3),
    tolerance=0.003,
    clue="There are 20 ways to pick three of six attempts. For each question, how many of them "
    "hold only wrong attempts?",
    why="Of the 20 ways to pick three attempts, 20, 10, 1 and 0 hold only wrong ones. The four "
    "estimates are 0, 0.5, 0.95 and 1, and their mean is 0.6125.",
    mistakes={
        (0.798, 0.805): "That puts the overall accuracy into 1 − (1 − a)³, as if all questions "
        "were equally hard. Work out each question first, and then take the mean.",
        (0.57, 0.578): "That uses 1 − (1 − c/m)³ for each question, which can pick the same "
        "attempt twice and is too low on average. Pick three different attempts.",
        0.75: "That is the share of questions solved in all six attempts together: pass@6.",
        (0.41, 0.42): "That is the share of right answers: pass@1.",
    },
)

thirty_questions = Choice(
    answer="d",
    clue="How many points is one question worth? What is redrawn when only the attempts are?",
    why="One question is worth 3.3 points, so the whole gap is less than one question. Another 30 "
    "questions could easily reverse it. An interval from the 30 paired differences would show how "
    "little is known.",
    mistakes={
        "a": "The 1,920 answers are to only 30 questions. Attempts average out the model's luck, "
        "and leave the luck of which questions were chosen.",
        "b": "A gap that cannot be detected is not a gap of zero. Either system could be several "
        "points better.",
        "c": "More attempts would settle which is better on these 30 questions. They add no new "
        "questions, and the claim is about questions like these.",
    },
)

questions_needed = Number(
    answer=0.2 * (2.8 / 0.02) ** 2,
    tolerance=100,
    clue="Set the gap to 2.8 standard errors, where the standard error is √(q / n), and solve for "
    "n.",
    why="n = q × (2.8 / δ)² = 0.2 × 140², which is about 3,900 questions.",
    mistakes={
        (1880, 1960): "That uses 1.96 in place of 2.8, and finds the gap only half of the time.",
        (7700, 7950): "You doubled the variance, as for two separate test sets. The paired "
        "difference already holds the noise of both systems.",
        (3080, 3200): "That uses q(1 − q) as the variance. A difference is −1, 0 or 1, so its "
        "mean square is q.",
    },
)


def _better_rule(answer: str, truth: int) -> bool:
    import re

    words = ["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"]
    found = []
    for piece in re.findall(r"\d+|[a-z]+", answer.lower().split("=")[-1]):
        if piece.isdigit():
            found.append(int(piece))
        elif piece in words:
            found.append(words.index(piece))
    if not found:
        return False
    return truth == (found[0] if "=" in answer else found[-1])


def _some_answer(rng: Generator) -> tuple[str, int]:
    pieces = ["1", "2", "12", "one", "two", "Two", "=", "is", "none"]
    return " ".join(rng.choice(pieces, rng.integers(6))), int(rng.choice([1, 2]))


better_rule = Function(
    answer=_better_rule,
    cases=[
        ("7 times 2 is 14.", 14),
        ("There are two animals in this list.", 2),
        ("There are 6 x 7 = 42 days in 6 weeks.", 42),
        ("I have 20 - 12 = 12.", 20),
        ("I have 5 + 3 = 4 + 4 = 8 apples.", 8),
        ("Ten.", 10),
        ("None of them.", 1),
        ("", 0),
    ],
    draw=_some_answer,
    clue='`answer.lower().split("=")[-1]` is the text after the last "=", or all of it if there is '
    "none. Collect its numbers in a list. `WORDS.index(word)` gives a word's value.",
    why="The rule now reads number words, and answers that show their working. It is still only a "
    "rule, so look at what it gets wrong.",
    mistakes={
        lambda answer, truth: _better_rule(re.sub("[A-Za-z]", "", answer), truth): (
            'That reads only digits. An answer such as "two animals" states a number too.'
        ),
        lambda answer, truth: _better_rule(answer.replace("=", ""), truth): (
            'That always takes the last number. After an "=", take the first one.'
        ),
        lambda answer, truth: _better_rule(re.sub("[A-Z]", "x", answer), truth): (
            'That misses "Ten" with a capital letter. Put the answer in lower case first.'
        ),
    },
)


def _all_of_k(right: list[int], attempts: int, k: int) -> float:
    from math import comb

    return float(np.mean([comb(c, k) / comb(attempts, k) for c in right]))


def _some_attempts(rng: Generator) -> tuple[list[int], int, int]:
    attempts = int(rng.integers(2, 11))
    right = rng.integers(attempts + 1, size=rng.integers(1, 7)).tolist()
    return right, attempts, int(rng.integers(1, attempts + 1))


all_of_k = Function(
    answer=_all_of_k,
    cases=[([0, 3, 5], 5, 2), ([4, 9, 10, 7], 10, 3), ([2, 1], 4, 1)],
    draw=_some_attempts,
    clue="Of all the ways to pick k of a question's attempts, count those that hold only right "
    "ones. `math.comb` gives 0 where there are too few.",
    why="Any k different attempts, picked at random, are a fair trial, so the share of picks that "
    "are all right is unbiased. Unlike pass@k, this measure falls as k grows.",
    mistakes={
        lambda right, m, k: (np.mean(right) / m) ** k: (
            "That raises the overall accuracy to the power k, as if all questions were equally "
            "hard. Work out each question first."
        ),
        lambda right, m, k: np.mean((np.array(right) / m) ** k): (
            "(c/m)ᵏ can pick the same attempt twice, and is too high on average. Pick k different "
            "attempts."
        ),
        lambda right, m, k: np.mean([1 - comb(m - c, k) / comb(m, k) for c in right]): (
            "That is pass@k, the chance that at least one is right. Here all k must be right."
        ),
        lambda right, m, k: np.mean(np.array(right) >= k): (
            "That is the share of questions with at least k right attempts, which grows with the "
            "number of attempts made. Count the picks of k that are all right."
        ),
    },
)

fresh_questions = Choice(
    answer="b",
    clue="What would harder questions do to all four systems? What would a leak do?",
    why="Harder questions would explain a drop that systems of like strength share. They do not "
    "easily explain one system's further 12 points. A leak would, and so would training that was "
    "fitted closely to the style of the public questions.",
    mistakes={
        "a": "The other three also fell, so part of the drop may come from harder questions. Nor "
        "does a drop say how many questions leaked.",
        "c": "Their 3 points could come from harder questions, or from a small leak that they "
        "share. The comparison cannot clear them.",
        "d": "On 2,000 questions a set, the margin of one drop is about 3 points. A drop of 15 is "
        "far outside it.",
    },
)


def _compare_systems(question: Any, right_a: Any, right_b: Any) -> tuple[float, float, float]:
    import numpy as np

    differences = right_b - right_a
    by_question = np.array([differences[question == each].mean() for each in np.unique(question)])
    gap = by_question.mean()
    margin = 1.96 * by_question.std(ddof=1) / np.sqrt(len(by_question))
    return gap, gap - margin, gap + margin


def _interval(values: Any, reach: float = 1.96, count: int = 0) -> tuple[float, float, float]:
    margin = reach * np.std(values, ddof=1) / np.sqrt(count or len(values))
    return np.mean(values), np.mean(values) - margin, np.mean(values) + margin


def _scores(question: Any, right: Any) -> Any:
    return np.bincount(question, weights=right) / np.bincount(question)


def _counts_rows(question: Any, right_a: Any, right_b: Any) -> tuple[float, float, float]:
    return _interval(right_b - right_a)


def _spread_of_rows(question: Any, right_a: Any, right_b: Any) -> tuple[float, float, float]:
    return _interval(right_b - right_a, count=len(set(question)))


def _count_of_rows(question: Any, right_a: Any, right_b: Any) -> tuple[float, float, float]:
    return _interval(_scores(question, right_b - right_a), count=len(question))


def _unpaired(question: Any, right_a: Any, right_b: Any) -> tuple[float, float, float]:
    a, b = _scores(question, right_a), _scores(question, right_b)
    gap, margin = np.mean(b - a), 1.96 * np.sqrt((a.var(ddof=1) + b.var(ddof=1)) / len(a))
    return gap, gap - margin, gap + margin


def _attempts_twice(question: Any, right_a: Any, right_b: Any) -> tuple[float, float, float]:
    differences = right_b - right_a
    scores = _scores(question, differences)
    within = np.sum((differences - scores[question]) ** 2) / (len(question) - len(scores))
    margin = 1.96 * np.sqrt(scores.var(ddof=1) / len(scores) + within / len(question))
    return scores.mean(), scores.mean() - margin, scores.mean() + margin


def _one_attempt(question: Any, right_a: Any, right_b: Any) -> tuple[float, float, float]:
    return _interval((right_b - right_a)[np.unique(question, return_index=True)[1]])


def _as_if_sorted(question: Any, right_a: Any, right_b: Any) -> tuple[float, float, float]:
    return _interval(_scores(np.sort(question), right_b - right_a))


def _majority(question: Any, right_a: Any, right_b: Any) -> tuple[float, float, float]:
    return _interval(1 * (_scores(question, right_b) > 0.5) - (_scores(question, right_a) > 0.5))


def _a_minus_b(question: Any, right_a: Any, right_b: Any) -> tuple[float, float, float]:
    return _interval(_scores(question, right_a - right_b))


def _one_error(question: Any, right_a: Any, right_b: Any) -> tuple[float, float, float]:
    return _interval(_scores(question, right_b - right_a), reach=1)


def _ninety(question: Any, right_a: Any, right_b: Any) -> tuple[float, float, float]:
    return _interval(_scores(question, right_b - right_a), reach=1.645)


_PARTS = ("the gap", "its low end", "its high end")


def _benchmark(
    compare: Any, rng: Generator, questions: int = 100, attempts: int = 20, spread: float = 2
) -> World:
    """Questions have a shared difficulty, and a `spread` in how well they suit each system."""
    ease = 4 * rng.normal(size=questions) + spread * rng.normal(size=(2, questions))
    chances = 0.9 * expit(ease) + [[0], [0.05]]  # B's true lead is 5 points
    question = rng.permutation(np.repeat(np.arange(questions), attempts))
    right_a, right_b = rng.binomial(1, chances[:, question])
    gap, low, high = numbers(compare(question, right_a, right_b), *_PARTS)
    sound = _interval(_scores(question, right_b - right_a))
    return World(truth=0.05, estimate=gap, interval=(low, high), sound=sound)


_BENCHMARKS = Worlds(_benchmark, "benchmarks", "Gap, B minus A", limits=(-0.1, 0.22), percent=True)


def _try_comparison(compare: Any, rng: Generator) -> None:
    # The two kinds differ in their sizes and their ties, so no one fixed correction suits both.
    few_attempts = partial(_benchmark, questions=200, attempts=4, spread=3)
    # The attempts make nearly all of the luck here, so it shows if that is counted twice.
    alike_systems = partial(_benchmark, questions=50, spread=0)
    kinds = {"with 4 attempts at each question": few_attempts, "of two like systems": alike_systems}
    for words, kind in kinds.items():
        replace(_BENCHMARKS, simulate=kind, name=f"benchmarks {words}").check_interval(compare, rng)

    # One lost question is too little to show above, so here one question makes the whole gap.
    question = rng.permutation(np.repeat(np.arange(40), 5))
    for only in (0, 39):
        right_b = 1 * (question % 3 == 1) + (question == only)
        result = compare(question, right_b * (question != only), right_b)
        if numbers(result, *_PARTS)[0] < 0.4 / 40:
            raise Fault(
                f"Where the systems differ only on question {only}, of those from 0 to 39, your "
                "function finds no gap. Use every question."
            )


compare_systems = Lab(
    answer=_compare_systems,
    trial=_try_comparison,
    returns=["gap", "low", "high"],
    worlds=_BENCHMARKS,
    flawed=_counts_rows,
    symptom="The interval misses the true gap too often.",
    clue="The function never uses `question`. Turn the rows into one difference for each question, "
    "and build the interval from those.",
    why="Your interval is wide enough to hold the true gap about 95% of the time, and is not much "
    "wider. For that, it has to keep the pairing, and to count questions and not answers.",
    report="On 30 questions with 64 attempts at each, B scored 55.4% and A 49.5% (gap 5.9 points, "
    "95% interval −10.0 to 21.8, from one paired difference for each question), so these questions "
    "do not show which system is better.",
    mistakes={
        _unpaired: "You counted questions, but added the two systems' variances, as for separate "
        "test sets. Both took the same questions, so take the difference on each question.",
        _spread_of_rows: "You divided by the root of the number of questions, but the standard "
        "deviation is that of single attempts. Take it over the questions' mean differences.",
        _count_of_rows: "The standard deviation is that of the questions, but you divided it by "
        "the root of the number of rows. Count questions there too.",
        _attempts_twice: "You counted the luck of the attempts twice. The spread of the questions' "
        "mean differences already includes it, so add no variance for it. In a bootstrap, draw "
        "whole questions, and do not draw their attempts again.",
        _one_attempt: "You kept one attempt at each question. That is valid, but it wastes the "
        "others. Average each question's attempts.",
        _as_if_sorted: "You grouped rows that lie together, but the rows are in no special order. "
        "Group them by `question`.",
        _majority: "You gave each question its majority answer, which measures another system: "
        "one that takes a vote. Average each question's attempts.",
        _a_minus_b: "That is A minus B. Return B minus A.",
        _one_error: "Your interval reaches one standard error each way. For 95%, use 1.96.",
        _ninety: "That is a 90% interval. For 95%, reach 1.96 standard errors each way, or take "
        "a bootstrap's percentiles at 2.5 and 97.5.",
    },
)


def contest(seed: int = 0) -> tuple[Any, Any, Any]:
    """The lab's simulated results: `question`, `right_a` and `right_b` for 30 × 64 attempts.

    The questions are fixed. B is better on every second one, and A on the others.
    """
    ease = np.linspace(-3, 3, 30)
    chances = expit([ease, ease + np.resize([3.5, -2.3], 30)])
    question = np.repeat(np.arange(30), 64)
    right_a, right_b = np.random.default_rng(seed).binomial(1, chances[:, question])
    return question, right_a, right_b
