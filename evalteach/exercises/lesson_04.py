"""Exercises on McNemar's test."""

from dataclasses import replace
from typing import Any, Literal

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from evalteach import stats
from evalteach.exercises import Choice, Fault, Function, Lab, Number, World, Worlds, numbers
from evalteach.exercises.trials import check_width, margin_of

Marks = NDArray[np.bool_]


def _chi_squared(right_a: Marks, right_b: Marks) -> float:
    only_a = np.count_nonzero(right_a & ~right_b)
    only_b = np.count_nonzero(~right_a & right_b)
    return (abs(only_b - only_a) - 1) ** 2 / (only_a + only_b)


def _marks(both_right: int, only_a: int, only_b: int, both_wrong: int) -> tuple[Marks, Marks]:
    kinds = [(True, True), (True, False), (False, True), (False, False)]
    right_a, right_b = np.repeat(kinds, [both_right, only_a, only_b, both_wrong], axis=0).T
    return right_a, right_b


def _lead(right_a: Marks, right_b: Marks) -> int:
    return int(right_b.sum() - right_a.sum())


def _one_is_ahead(rng: Generator) -> tuple[Marks, Marks]:
    only_a, only_b = rng.choice(8, 2, replace=False)
    return _marks(int(rng.integers(1, 5)), only_a, only_b, int(rng.integers(4)))


chi_squared = Function(
    answer=_chi_squared,
    cases=[_marks(3, 1, 5, 1), _marks(2, 7, 2, 1), _marks(395, 10, 25, 70)],
    draw=_one_is_ahead,
    clue="`right_a & ~right_b` is true where only A is right. Count those cases, and the reverse.",
    why="Only the two kinds of disagreement enter: their difference, less one, squared, over "
    "their sum.",
    mistakes={
        lambda a, b: _lead(a, b) ** 2 / np.sum(a != b): (
            "The continuity correction is missing. Take 1 from the size of the lead before you "
            "square it."
        ),
        lambda a, b: (abs(_lead(a, b)) - 1) ** 2 / len(a): (
            "You divided by all n cases. Only the disagreements are tosses, so divide by the "
            "number of those."
        ),
        lambda a, b: _lead(a, b) ** 2 / len(a): (
            "Two things to mend: take 1 from the size of the lead, and divide by the number of "
            "disagreements, not by all n cases."
        ),
        lambda a, b: (_lead(a, b) - 1) ** 2 / np.sum(a != b): (
            "That is right only when B leads. Take the absolute value before you subtract 1."
        ),
        lambda a, b: (_lead(b, a) - 1) ** 2 / np.sum(a != b): (
            "That is right only when A leads. Take the absolute value before you subtract 1."
        ),
        lambda a, b: (abs(_lead(a, b)) - 0.5) ** 2 / np.sum(a != b): (
            "The correction is half a step, but the lead moves in steps of two. Subtract 1."
        ),
    },
)

count_the_tosses = Number(
    answer=40,
    clue="A makes 100 mistakes and B makes 80. How many of each are not shared?",
    why="Only B is right on 100 − 70 = 30 cases, and only A on 80 − 70 = 10.",
    mistakes={
        20: "That is B's lead, the difference of the two counts. The tosses are their sum.",
        30: "Those are the cases where only B is right. Add those where only A is.",
        110: "That includes the 70 cases that both get wrong, which favour neither.",
        180: "That is all the mistakes, with the shared ones counted twice. Leave those out.",
        1000: "A case on which both are right, or both wrong, favours neither and is no toss.",
    },
)

exact_by_hand = Number(
    answer=stats.mcnemar(1, 7).pvalue,
    clue="Eight tosses can fall in 256 ways. In how many does one side win at most one?",
    why="A wins none in 1 way of 256 and one in 8 ways. The same goes for B, so p = 18/256.",
    mistakes={
        9 / 256: "That is one tail. A split as uneven in A's favour counts too.",
        16 / 256: "That is the chance of exactly 7 to 1. Add the more extreme split, 8 to 0.",
        8 / 256: "That is the chance of this very result. Add 8 to 0, and then the other tail.",
        stats.mcnemar(1, 7, method="chi2").pvalue: (
            "That is the chi-squared approximation. The question asks for the exact test."
        ),
    },
)

strongest_study = Choice(
    answer="d",
    clue="Only two columns enter the test. In which row would a fair coin be least likely to give "
    "so uneven a split?",
    why="Twelve against two gives p = 0.013. The other splits give 0.34, 0.11 and 0.125. Neither "
    "the number of cases nor the gap in accuracy decides it.",
    mistakes={
        "a": "Nearly all of those cases are agreements, which favour neither classifier. What is "
        "left is 50 against 40, an ordinary result for a fair coin.",
        "b": "That is the largest gap in accuracy, but a lead of 15 in 75 tosses is less than two "
        "standard deviations.",
        "c": "B wins every toss, but there are only four. Four tosses of a fair coin all fall the "
        "same way one time in eight.",
    },
)

gap_at_least = Number(
    answer=0.04 - 1.96 * ((0.1 - 0.04**2) / 400) ** 0.5,
    tolerance=0.0008,
    clue="Make the 400 marks: 28 of +1, 12 of −1, and the rest 0. Find their mean and variance.",
    why="The marks have variance 0.0984, so the standard error is √(0.0984 / 400) = 0.0157 and the "
    "interval is 0.04 ± 0.031. B is probably better, but perhaps by only about one point.",
    mistakes={
        (0.07, 0.072): "That is the upper end. The question asks for the lower end.",
        (0.03, 0.0315): "That is the margin, 1.96 standard errors. Subtract it from the gap.",
        (0.0235, 0.025): "That is the gap minus one standard error. A 95% interval takes 1.96.",
        (-0.0085, -0.005): "That is lesson 3's interval for separate test sets. These scores "
        "share their cases, so use the disagreements.",
    },
)

plan_a_paired_test = Number(
    answer=0.1 * (2.8 / 0.02) ** 2,
    tolerance=60,
    clue="The formula needs only the share of disagreements and the gap, both as shares.",
    why="0.1 × (2.8 / 0.02)² = 1,960. In practice, add about a tenth for the exact test's caution.",
    mistakes={
        (6000, 6400): "That is lesson 3's size for separate test sets. On shared cases the "
        "variance depends on the disagreements, and not on the accuracy.",
        (3850, 4000): "That is twice what you need. There is one mark for each case, so there is "
        "only one variance.",
        (2100, 2200): "That looks like the formula's answer plus a tenth, which is a good plan. "
        "The question asks for the formula's own answer.",
        (940, 980): "That makes the gap only 1.96 standard errors, which gives a power of 50%. "
        "For 80%, it must be 2.8.",
    },
)

what_it_shows = Choice(
    answer="a",
    clue="What was held fixed, and what was drawn at random?",
    why="The two classifiers were fixed and only the test cases were random, so the evidence is "
    "about those two classifiers.",
    mistakes={
        "b": "That is a claim about learning algorithms. Each was trained once, so the test has "
        "seen nothing of how they vary with the training set.",
        "c": "The p-value is worked out by assuming that they are equal, so it cannot be the "
        "chance that they are.",
        "d": "A small p-value says that a gap is hard to explain by luck, not that it is large. "
        "A lead of eleven cases in a million could give this p-value.",
    },
)


def _compare_predictions(truth: Any, predicted_a: Any, predicted_b: Any) -> tuple[float, ...]:
    import numpy as np

    from evalteach import stats

    right_a, right_b = predicted_a == truth, predicted_b == truth
    marks = right_b.astype(int) - right_a.astype(int)
    gap = marks.mean()
    margin = 1.96 * np.sqrt(marks.var() / len(marks))
    p = stats.mcnemar(np.sum(marks == -1), np.sum(marks == 1)).pvalue
    return gap, gap - margin, gap + margin, p


def _comparison(
    *,
    sign: int = 1,
    paired_interval: bool = True,
    paired_test: bool = True,
    tails: int = 2,
    method: Literal["exact", "chi2"] = "exact",
) -> Any:
    """The lab's solution, with something done another way."""

    def compare(truth: Any, predicted_a: Any, predicted_b: Any) -> tuple[float, ...]:
        a, b = predicted_a == truth, predicted_b == truth
        gap, error = sign * _lead(a, b) / len(a), _errors(a, b)[not paired_interval]
        wins = np.sum(a & ~b), np.sum(b & ~a)
        test = stats.mcnemar(*wins, method=method) if paired_test else _z_test(a, b)
        return gap, gap - 1.96 * error, gap + 1.96 * error, test.pvalue * tails / 2

    return compare


def _errors(a: Marks, b: Marks) -> tuple[float, float]:
    """The standard error of the gap, with the pairing and without it."""
    return np.sqrt(np.var(b.astype(int) - a) / len(a)), np.sqrt((a.var() + b.var()) / len(a))


def _z_test(a: Marks, b: Marks) -> stats.TestResult:
    return stats.z_test(int(a.sum()), int(b.sum()), len(a))


_IGNORES_THE_PAIRING = _comparison(paired_interval=False, paired_test=False)
_UNPAIRED_INTERVAL, _Z_TEST = _comparison(paired_interval=False), _comparison(paired_test=False)
_A_MINUS_B, _ONE_TAIL = _comparison(sign=-1), _comparison(tails=1)
_APPROXIMATE = _comparison(method="chi2")
_NAMES = "the gap", "its low end", "its high end", "the p-value"


def _observe(
    compare: Any, rng: Generator, only_a: float = 0.04, only_b: float = 0.05
) -> tuple[World, Marks, Marks]:
    """One study with these chances of each disagreement, and which cases A and B got right."""
    n, both_wrong = 900, 0.14
    chances = [1 - only_a - only_b - both_wrong, only_a, only_b, both_wrong]
    a, b = rng.permutation(np.column_stack(_marks(*rng.multinomial(n, chances)))).T
    truth = rng.integers(10, size=n)
    # Two wrong answers mostly differ, which must not count as a disagreement.
    predicted = [np.where(right, truth, (truth + rng.integers(1, 10, n)) % 10) for right in (a, b)]

    result = compare(truth, *predicted)
    gap, low, high, p = numbers(result, *_NAMES)
    lead, margin = _lead(a, b) / n, 1.96 * _errors(a, b)[0]
    if abs(gap - lead) > 0.001:
        wrong = f"The accuracies differ by {lead:.3f}, but you returned {gap:.3g}."
        raise Fault(_A_MINUS_B if abs(gap + lead) <= 0.001 else wrong)
    sound = lead, lead - margin, lead + margin
    world = World(truth=only_b - only_a, estimate=gap, interval=(low, high), pvalue=p, sound=sound)
    return world, a, b


def _is_unpaired(world: World, a: Marks, b: Marks) -> bool:
    return bool(np.isclose(margin_of(world), 1.96 * _errors(a, b)[1], rtol=0.03))


def _exact_and_approximate(only_a: int, only_b: int) -> tuple[float, float]:
    exact = stats.mcnemar(only_a, only_b).pvalue
    return exact, stats.mcnemar(only_a, only_b, method="chi2").pvalue


def _tolerance(exact: Any) -> Any:
    """Allows for rounding, and for a p-value that comes from 10,000 simulated sets of tosses."""
    return 0.001 + 4 * np.sqrt(exact * (1 - exact) / 10_000)


def _check_pvalue(a: Marks, b: Marks, p: Any) -> None:
    """With this many disagreements, the chi-squared form is as good as exact."""
    wins = int(np.sum(a & ~b)), int(np.sum(b & ~a))
    exact, chi2 = _exact_and_approximate(*wins)
    if np.isclose(p, [exact, chi2], atol=_tolerance(exact)).any():
        return
    seen = f"Your p-value is {p:.3g}, where McNemar's exact test gives {exact:.3g}."
    for slip, its_pvalue in [(_Z_TEST, _z_test(a, b).pvalue), (_ONE_TAIL, exact / 2)]:
        if np.isclose(p, its_pvalue, atol=0.001):
            raise Fault(slip, seen, certain=bool(np.isclose(p, its_pvalue)))
    raise Fault(f"{seen} Only A was right on {wins[0]} cases, and only B on {wins[1]}.")


def _pvalue_for(compare: Any, only_a: int, only_b: int) -> float:
    a, b = _marks(760 - only_a - only_b, only_a, only_b, 140)
    truth = np.arange(len(a)) % 10
    result = compare(truth, *(np.where(right, truth, (truth + 1) % 10) for right in (a, b)))
    return numbers(result, *_NAMES)[-1]


def _check_few_disagreements(compare: Any) -> None:
    """Only here does an approximation show. Both splits must be off, as one can be by luck."""
    splits = (7, 0), (0, 6)
    theirs = np.array([_pvalue_for(compare, *split) for split in splits])
    exact, chi2 = np.transpose([_exact_and_approximate(*split) for split in splits])
    if np.all(abs(theirs - exact) > _tolerance(exact)):
        seen = (
            f"For {splits[-1][1]} wins to none, your p-value is {theirs[-1]:.3g}, where McNemar's "
            f"exact test gives {exact[-1]:.3g}."
        )
        raise Fault(_APPROXIMATE, seen) if np.allclose(theirs, chi2, atol=0.001) else Fault(seen)


def _check_even_split(compare: Any) -> None:
    if (p := _pvalue_for(compare, 30, 30)) > 1.001:
        raise Fault(
            f"For 30 wins each, your p-value is {p:.3g}. The two tails overlap when the split is "
            "even, and a chance cannot be more than 1."
        )


def _update(compare: Any, rng: Generator) -> World:
    """B mends some of A's mistakes and makes few new ones. The replay judges the test alone."""
    return replace(_observe(compare, rng, only_a=0.003, only_b=0.023)[0], interval=None)


_STUDIES = Worlds(lambda compare, rng: _observe(compare, rng)[0], "studies", "Gap", percent=True)
# Only here does it show if an interval takes the number of disagreements for fixed.
_LOPSIDED = replace(
    _STUDIES,
    simulate=lambda compare, rng: _observe(compare, rng, only_a=0.01, only_b=0.09)[0],
    name="studies in which B wins most disagreements",
)
# And only here if its variance comes from the disagreements without their signs.
_UNLIKE = replace(
    _STUDIES,
    simulate=lambda compare, rng: _observe(compare, rng, only_a=0.22, only_b=0.24)[0],
    name="studies in which A and B often disagree",
)


def _try_comparison(compare: Any, rng: Generator) -> None:
    studies = [_observe(compare, rng, only_b=chance) for chance in (0.06, 0.05, 0.04, 0.03, 0.02)]
    if all(_is_unpaired(*study) for study in studies):
        theirs = np.array([world.pvalue for world, _, _ in studies], float)
        by_z_test = np.allclose(theirs, [_z_test(a, b).pvalue for _, a, b in studies])
        raise Fault(_IGNORES_THE_PAIRING if by_z_test else _UNPAIRED_INTERVAL)
    for world, a, b in studies:
        _check_pvalue(a, b, world.pvalue)
    _check_few_disagreements(compare)
    _check_even_split(compare)
    for studies_of_a_kind in (_STUDIES, _LOPSIDED, _UNLIKE):
        check_width(studies_of_a_kind, compare, rng)


compare_predictions = Lab(
    answer=_compare_predictions,
    trial=_try_comparison,
    returns=["gap", "low", "high", "p"],
    worlds=Worlds(_update, "studies", "Gap, B minus A", limits=(0, 0.04), percent=True),
    flawed=_IGNORES_THE_PAIRING,
    symptom="Its interval is much wider than it needs to be, and its test misses clear gaps.",
    clue="Would anything in the result change if you shuffled which cases B gets right? Both the "
    "interval and the test need repair.",
    why="The interval and the test both use the pairing. Luck that moves both scores together "
    "does not move the gap, so it no longer counts against the evidence.",
    report="On the same 900 held-out digits, the update raised the accuracy from 84.0% to 85.4% "
    "(majority baseline 8.4%; gap 1.4 points, 95% interval 0.5 to 2.4), and since it mended 16 "
    "mistakes and made only 3 new ones (exact McNemar test, p = 0.004), we conclude that it helps.",
    mistakes={
        _A_MINUS_B: "That is A minus B. Return B minus A.",
        _UNPAIRED_INTERVAL: "That interval adds the variances of the two scores, as for separate "
        "test sets. Build it from the disagreements.",
        _Z_TEST: "That p-value is the z-test's, which ignores the pairing. Use McNemar's test.",
        _ONE_TAIL: "That p-value is one tail. Either model might have won, so count both tails.",
        _APPROXIMATE: "That p-value is the chi-squared approximation, which is rough when the "
        "disagreements are few. The task asks for the exact test.",
    },
)
