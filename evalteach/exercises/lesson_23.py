"""Exercises on using a model as the judge."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from numpy.random import Generator
from scipy.special import bdtr, bdtrc

from evalteach.exercises import Choice, Fault, Function, Lab, Number, World, Worlds, numbers
from evalteach.exercises.trials import check_width, margin_of

Figures = tuple[float, float]  # an estimate and its margin

_BUDGET = 300  # the cases that people will label in the lab
_FEW_CASES = 3 * _BUDGET
_RARE = 1e-9  # how often a random sample may fail each test of its randomness
_POINTS = {"A": 0, "?": 0.5, "B": 1}

judged_rate = Number(
    answer=0.7 * 0.95 + 0.3 * 0.4,
    tolerance=0.005,
    clue="Take 1,000 cases. How many of B's true wins does the judge keep, and how many of A's "
    "does it give to B?",
    why="The judge keeps 0.70 × 0.95 = 0.665 and adds 0.30 × 0.40 = 0.12, so it reports 0.785. It "
    "agrees with people on 84.5% of cases, and is still 8.5 points too high.",
    mistakes={
        0.7: "That is the true win rate. The judge reports it only if its two kinds of mistake "
        "are equally many.",
        (0.66, 0.67): "Those are the true wins that the judge keeps. Add its false wins.",
        (0.84, 0.85): "That is how often the judge agrees with people, which is another quantity.",
        (0.43, 0.44): "You swapped the two error rates. The 40% applies where people prefer A.",
        1.05: "Each error rate applies to its own share of the cases: 30% and 70%.",
    },
)

corrected_rate = Number(
    answer=0.62 - (30 - 10) / 250,
    clue="Each labelled case has an error of 1, 0 or −1: the verdict minus the label. What "
    "is the mean error?",
    why="The mean error is (30 − 10) / 250 = 0.08, so the corrected win rate is 0.62 − 0.08 = "
    "0.54.",
    mistakes={
        0.7: "You added the mean error. The judge gives B too much, so subtract it.",
        0.46: "You subtracted all 40 mistakes. A missed win pulls the other way from a false win.",
        0.5: "You removed the false wins. Also give back the wins that the judge missed.",
        0.62: "That is the judge's own figure. The labelled cases show that it is too high.",
        (0.52, 0.522): "You multiplied by the agreement. Subtract the mean error.",
    },
)

next_step = Choice(
    answer="a",
    clue="The interval is already narrow. What does it leave out, and which cases could measure "
    "that?",
    why="The unknown is the judge's bias on this comparison. Only labels on a random sample of "
    "these same cases measure it.",
    mistakes={
        "b": "That narrows the interval around the judge's own win rate, and leaves its bias as it "
        "was.",
        "c": "The judge's errors on the cases that it finds hardest are not its errors on all "
        "cases. The plain correction needs a random sample.",
        "d": "Agreement belongs to a judge and a kind of case, so it need not carry over. Nor does "
        "it say which way the mistakes go.",
    },
)


def _both_orders(a_first: list[str], b_first: list[str]) -> tuple[float, float]:
    points = {"A": 0, "?": 0.5, "B": 1}
    scores = [(points[x] + points[y]) / 2 for x, y in zip(a_first, b_first, strict=True)]
    return float(np.mean(scores)), float(np.std(scores, ddof=1) / np.sqrt(len(scores)))


def _points(*orders: list[str], unread: float = 0.5) -> Any:
    points = _POINTS | {"?": unread}
    return np.array([[points[each] for each in order] for order in orders])


def _mean_and_error(scores: Any, ddof: int = 1) -> tuple[float, float]:
    return np.mean(scores), np.std(scores, ddof=ddof) / np.sqrt(np.size(scores))


both_orders = Function(
    answer=_both_orders,
    cases=[(list("ABAB"), list("BBAB")), (list("A?BBA"), list("ABB?B"))],
    draw=lambda rng: tuple(rng.choice(list("AABB?"), (2, rng.integers(3, 8))).tolist()),
    clue="Turn each verdict into 0, 0.5 or 1, and average the two verdicts on each case. Then take "
    "the mean and the standard error of those averages.",
    why="A case counts once however often it is judged, and a judge that only picks the first "
    "answer gives it a half.",
    mistakes={
        lambda *orders: _mean_and_error(_points(*orders)): (
            "You counted the two orders of one case as two cases. Average them first."
        ),
        lambda *orders: _mean_and_error(_points(*orders, unread=0).mean(axis=0)): (
            "You counted an unreadable verdict as a win for A. Give it a half."
        ),
        lambda *orders: _mean_and_error(np.nanmean(_points(*orders, unread=np.nan), axis=0)): (
            "You dropped the unreadable verdicts. Keep them, as a half."
        ),
        lambda *orders: _mean_and_error(_points(*orders).mean(axis=0), ddof=0): (
            "Nearly. Use `ddof=1` in the standard deviation."
        ),
    },
)

chain_of_wins = Number(
    answer=4.5 / 5.5,
    tolerance=0.003,
    clue="A difference in strength is the logarithm of the odds of winning, and differences add.",
    why="The odds are 3 and 1.5. Their logarithms add, so the odds multiply to 4.5, and the chance "
    "is 4.5 / 5.5 = 0.818.",
    mistakes={
        0.45: "That multiplies the chances, and makes A worse against the weaker opponent. "
        "Multiply the odds.",
        0.85: "That adds the two leads over 50%. It is the logarithms of the odds that add.",
        4.5: "Those are the odds. Turn them into a chance.",
        (1.5, 1.51): "That is the difference in strength. Turn it into a chance.",
    },
)


def _estimate_win_rate(verdicts: Any, ask_people: Any) -> tuple[float, float, float]:
    import numpy as np

    from evalteach import stats

    sample = np.random.default_rng(0).choice(len(verdicts), size=300, replace=False)
    others = np.delete(verdicts, sample)
    found = stats.prediction_powered_mean(ask_people(sample), verdicts[sample], others)
    return found.estimate, found.low, found.high


def _trusts_the_judge(verdicts: Any, ask_people: Any) -> tuple[float, float, float]:
    ask_people(np.arange(_BUDGET))
    margin = 1.96 * verdicts.std() / np.sqrt(len(verdicts))
    return verdicts.mean(), verdicts.mean() - margin, verdicts.mean() + margin


def _figures(labels: Any, judged: Any, others: Any, weight: float = 1) -> Figures:
    """The corrected estimate and its margin, with the verdicts multiplied by `weight`."""
    errors, others = weight * judged - labels, weight * others
    variance = others.var() / len(others) + errors.var() / len(errors)
    return others.mean() - errors.mean(), 1.96 * np.sqrt(variance)


def _slips(labels: Any, judged: Any, others: Any) -> dict[str, Figures]:
    """The estimate and the margin that each wrong formula gives."""
    estimate, margin = _figures(labels, judged, others)
    judge_margin = 1.96 * others.std() / np.sqrt(len(others))
    return {
        "labels alone": _figures(labels, judged, others, weight=0),
        "judge alone": (others.mean(), judge_margin),
        "added": (2 * others.mean() - estimate, margin),
        "exact bias": (estimate, judge_margin),
        "exact judge": (estimate, np.sqrt(margin**2 - judge_margin**2)),
    }


def _estimation(slip: str) -> Any:
    """The lab's solution, with one thing done another way."""

    def estimate(judged: Any, ask_people: Any) -> tuple[float, float, float]:
        rows = np.random.default_rng(0).permutation(len(judged))
        if slip == "first rows":
            rows = np.sort(rows)
        if slip == "by verdict":
            rows = rows[np.argsort(judged[rows], kind="stable")]
        sample, others = np.split(rows, [_BUDGET])
        columns = ask_people(sample), judged[sample], judged[others]
        centre, margin = _slips(*columns).get(slip) or _figures(*columns)
        return centre, centre - margin, centre + margin

    return estimate


_REPLIES = {
    "first rows": "Your labelled cases are not spread through the file as a random sample would "
    "be. The requests may change over time, so draw the sample at random from all of them.",
    "by verdict": "Your labelled cases do not have the usual mix of verdicts, and your estimate "
    "does not allow for that. Draw them at random, without looking at the verdicts.",
    "labels alone": "That uses the labels alone. It is valid, but this judge is good enough to "
    "narrow the interval.",
    "judge alone": "That is the judge's own mean, with its bias still in it. Subtract its mean "
    "error on the labelled cases.",
    "added": "You added the judge's mean error, which doubles its bias. Subtract it.",
    "exact bias": "The estimate is right, but the interval treats the correction as exact. Add the "
    "variance of the mean error.",
    "exact judge": "The estimate is right, but the interval treats the judge's mean as exact. Add "
    "its variance, which matters when the judged cases are few.",
}
_WRONG = {slip: _estimation(slip) for slip in _REPLIES}


class _People:
    """Gives labels, and remembers how many times each was asked for."""

    def __init__(self, labels: Any) -> None:
        self.labels, self.times = labels, np.zeros(len(labels), int)

    def __deepcopy__(self, memo: Any) -> "_People":
        return self  # the check copies its arguments, and must still see what was asked

    def __call__(self, rows: Any) -> Any:
        labels = self.labels[rows]
        np.add.at(self.times, rows, 1)
        return labels

    @property
    def asked(self) -> Any:
        return self.times > 0

    def samples(self) -> list[Any]:
        """The rows that a function may have used: each once, or as often as it was drawn."""
        times = self.times // np.gcd.reduce(self.times)  # it may ask for its whole sample again
        once, drawn = np.flatnonzero(times), np.repeat(np.arange(len(times)), times)
        return [once, drawn] if len(once) < len(drawn) <= _BUDGET else [once]


def _observe(
    estimate: Any,
    rng: Generator,
    cases: int = 3000,
    win_rate: float = 0.45,
    false_wins: float = 0.25,
    missed_wins: float = 0.02,
    orders: int = 2,
) -> tuple[World, Any, _People]:
    """One study, its verdicts, and the people. Each verdict is a mean over the `orders`."""
    labels = rng.binomial(1, win_rate, cases)
    drift = np.linspace(0, 2, cases)  # the judge gets worse down the file
    mistakes = rng.binomial(orders, drift * np.where(labels, missed_wins, false_wins))
    judged, people = abs(labels - mistakes / orders), _People(labels)
    centre, low, high = numbers(
        estimate(judged, people), "the estimate", "its low end", "its high end"
    )
    count = people.asked.sum()
    with_replacement = cases * (1 - (1 - 1 / cases) ** _BUDGET)  # different cases, on average
    draws = len(people.samples()[-1]) if count else 0  # a small stratum repeats more cases
    if not (0.9 * with_replacement <= draws <= _BUDGET and count > _BUDGET / 2):
        raise Fault(f"You asked people about {count:,} different cases. Ask about {_BUDGET}.")
    return World(truth=win_rate, estimate=centre, interval=(low, high)), judged, people


def _check_spread(asked: Any, judged: Any) -> None:
    """Among the cases with any one verdict, the labelled ones must lie all through the file."""
    from scipy.stats import kstest

    rows = np.flatnonzero(asked)
    neighbours = np.sum(np.diff(rows) == 1)
    in_blocks = bdtrc(neighbours - 1, len(rows), asked.mean()) < _RARE
    alike = [asked[judged == verdict] for verdict in np.unique(judged)]
    places = np.concatenate([(np.flatnonzero(each) + 0.5) / len(each) for each in alike])
    if in_blocks or kstest(places, "uniform").pvalue < _RARE:
        raise Fault(_WRONG["first rows"])


def _has_the_usual_mix(sample: Any, judged: Any) -> bool:
    verdicts, counts = np.unique(judged, return_counts=True)
    found, shares = np.sum(sample[:, None] == verdicts, axis=0), counts / len(judged)
    tails = bdtr(found, len(sample), shares), bdtrc(found - 1, len(sample), shares)
    return bool(np.min(tails) >= _RARE)


def _corrected(labels: Any, sample: Any, others: Any, judged: Any) -> Iterator[Figures]:
    """The sound ways to correct the judge's mean from a random sample.

    That mean may include the labelled cases or not. The verdicts may have a tuned weight, a ratio
    or none. Or the judge's two error rates may be measured, and undone.
    """
    tuned = np.cov(labels, sample)[0, 1] / (judged.var() * (1 + len(sample) / len(others)))
    for weight in (1, tuned, labels.mean() / sample.mean()):
        errors = weight * sample - labels
        variance = errors.var() / len(sample) + (labels.var() - errors.var()) / len(judged)
        yield weight * judged.mean() - errors.mean(), 1.96 * np.sqrt(variance)
        yield _figures(labels, sample, others, weight)
    on_wins, on_losses = sample[labels == 1], sample[labels == 0]
    contrast = on_wins.mean() - on_losses.mean()
    for verdicts in (others, judged):
        rate = (verdicts.mean() - on_losses.mean()) / contrast
        terms = (1, verdicts), (rate, on_wins), (1 - rate, on_losses)
        variance = sum(weight**2 * each.var() / len(each) for weight, each in terms)
        yield rate, 1.96 * np.sqrt(variance) / abs(contrast)


def _by_strata(labels: Any, rows: Any, judged: Any) -> Iterator[Figures]:
    """The mean label at each kind of verdict, weighted by the kind's share of the whole file.

    Here the sample need only be random within each kind.
    """
    for kinds in (judged, judged > 0.5, judged >= 0.5):
        strata = [kinds == kind for kind in np.unique(kinds)]
        groups = [labels[each[rows]] for each in strata]
        if min(map(len, groups)) > 1 and all(
            _has_the_usual_mix(judged[rows][each[rows]], judged[each]) for each in strata
        ):
            shares = np.mean(strata, axis=1)
            means, noise = np.transpose([(each.mean(), each.var() / len(each)) for each in groups])
            centre = shares @ means
            variance = shares**2 @ noise + shares @ (means - centre) ** 2 / len(judged)
            yield centre, 1.96 * np.sqrt(variance)


def _nearest_sound(world: World, judged: Any, people: _People) -> Figures:
    """Only weighting by strata is sound for a sample that was chosen by its verdicts."""
    _check_spread(people.asked, judged)
    is_fair = _has_the_usual_mix(judged[people.asked], judged)
    options: list[Figures] = []
    for rows in people.samples():
        options += _by_strata(people.labels[rows], rows, judged)
        if is_fair:
            options += _corrected(*_columns(judged, people, rows), judged)
    # An unweighted correction of an unfair sample. Other slips there show as a bias.
    plain = _figures(*_columns(judged, people, people.samples()[-1]))[0]
    if not (is_fair or (options and abs(plain - world.estimate) > 1e-9)):
        raise Fault(_WRONG["by verdict"])
    return min(options, key=lambda option: abs(option[0] - world.estimate))


def _checked_study(estimate: Any, rng: Generator, **kind: Any) -> World:
    world, judged, people = _observe(estimate, rng, **kind)
    centre, margin = _nearest_sound(world, judged, people)
    return replace(world, sound=(centre, centre - margin, centre + margin))


def _columns(judged: Any, people: _People, rows: Any) -> tuple[Any, Any, Any]:
    return people.labels[rows], judged[rows], judged[~people.asked]


def _matching_slips(estimate: Any, rng: Generator) -> set[str]:
    """The wrong formulas that give the function's result, in one study where they lie far apart."""
    world, judged, people = _observe(estimate, rng, cases=_FEW_CASES)
    if not people.asked[_BUDGET:].any() and abs(world.estimate - judged.mean()) < 1e-9:
        raise Fault(_trusts_the_judge)
    _nearest_sound(world, judged, people)  # a fault in the sample comes before any other
    figures = world.estimate, margin_of(world)
    return {
        slip
        for rows in people.samples()
        for slip, its_figures in _slips(*_columns(judged, people, rows)).items()
        if np.allclose(figures, its_figures, rtol=0, atol=0.002)
    }


_STUDIES = Worlds(
    lambda estimate, rng: _observe(estimate, rng)[0],
    "studies",
    "B's win rate",
    limits=(0.35, 0.62),
    percent=True,
)


def _try_estimate(estimate: Any, rng: Generator) -> None:
    if slips := set.intersection(*(_matching_slips(estimate, rng) for _ in range(5))):
        raise Fault(_WRONG[min(slips)])
    # With few cases the judge's mean is noisy too, and with a high win rate a sample of half wins
    # stands out. The last judge favours A, and errs so often both ways that the signs matter.
    poor = {"win_rate": 0.6, "false_wins": 0.3, "missed_wins": 0.4, "orders": 1}
    kinds: list[dict[str, Any]] = [{}, {"cases": _FEW_CASES, "win_rate": 0.8}, poor]
    for kind in kinds:
        studies = replace(_STUDIES, simulate=partial(_checked_study, **kind))
        check_width(studies, estimate, rng, precise=False)
    margin = np.mean([margin_of(_observe(estimate, rng)[0]) for _ in range(10)])
    if margin > 0.9 * (alone := 1.96 * np.sqrt(0.45 * 0.55 / _BUDGET)):
        raise Fault(
            f"With a good judge, your margin is {100 * margin:.1f} points, and the labels alone "
            f"give {100 * alone:.1f}. Use the verdicts to narrow the interval."
        )


estimate_win_rate = Lab(
    answer=_estimate_win_rate,
    trial=_try_estimate,
    returns=["estimate", "low", "high"],
    worlds=_STUDIES,
    flawed=_trusts_the_judge,
    symptom="In simulated studies where people prefer A, it is sure that B wins.",
    clue="Would the estimate change if every label changed? And are the first 300 requests like "
    "the rest? `stats.prediction_powered_mean` takes the labels, the verdicts on the same cases, "
    "and the other verdicts.",
    why="Your labelled cases are a fair sample of the file, so they measure the judge's bias on "
    "these very cases. Your interval is wide enough for the noise in both means.",
    report="In a study simulated from LLMBar's mostly misleading cases, GPT-4 judged 10,000 cases "
    "in both orders and gave ChatGPT's pick 54%. Corrected with 300 random labelled cases, its win "
    "rate is 41% (95% prediction-powered interval 36% to 45%), so on such cases it picks worse "
    "than a coin.",
    mistakes={_WRONG[slip]: reply for slip, reply in _REPLIES.items()},
)
