"""Three intervals for the gap between two training procedures that are equally good."""

from dataclasses import dataclass

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.random import Generator
from numpy.typing import NDArray
from scipy.special import stdtrit

from evalteach import wording
from evalteach.live import Demo, Guess, Place, Slider, Switch, marks, steps, style

Floats = NDArray[np.float64]

ACCURACY = 0.9
BORDERLINE = 0.1  # the share of cases that some runs get right and others wrong
OWN = 0.02  # the share that only A gets right, and that only B does, if the procedures differ
RUNS = (2, 3, 5, 10, 20)
STUDIES, SHOWN = 2000, 30
SOURCES = ("cases", "runs", "both")
LOWEST, HIGHEST = 0.83, 0.97  # scores; a rare run beyond them rests on the edge
REACH = 0.055  # of the axis for gaps
# Student's quantile is slow to compute, and smooth in one over the degrees of freedom.
_GRID = np.linspace(1e-6, 1, 100)
_QUANTILES = stdtrit(1 / _GRID, 0.975)


@dataclass(frozen=True)
class Studies:
    n: int
    spread: float
    different: bool
    scores: Floats  # study, procedure, run
    gaps: Floats
    margins: dict[str, Floats]  # of each study's 95% interval, by the luck that it counts

    def misses(self, source: str) -> NDArray[np.bool_]:
        return abs(self.gaps) > self.margins[source]

    def false_alarms(self, source: str) -> float:
        return float(self.misses(source).mean())


def compute(rng: Generator, *, n: int, runs: int, spread: float, different: bool) -> Studies:
    # Each run keeps its luck as the sliders move. It shows on the borderline cases.
    luck = rng.normal(size=(STUDIES, 2, RUNS[-1]))[..., :runs]
    chances = np.clip(0.5 + spread * luck / BORDERLINE, 0, 1)

    own = OWN * different
    shares = [BORDERLINE, own, own, ACCURACY - BORDERLINE / 2 - own]
    borderline, only_a, only_b, easy, _ = rng.multinomial(n, [*shares, 0], STUDIES).T
    won = rng.binomial(borderline[:, None, None], chances)
    scores = (won + np.column_stack([easy + only_a, easy + only_b])[..., None]) / n
    gaps = scores[:, 1].mean(axis=1) - scores[:, 0].mean(axis=1)

    # A table of runs by cases for every study would be too slow. So the squared gaps of the
    # borderline cases are summed as their expected value, given how many each run got right.
    rates = won / borderline[:, None, None]
    lead = rates[:, 1].mean(axis=1) - rates[:, 0].mean(axis=1)
    scatter = (rates * (1 - rates)).sum(axis=(1, 2)) / runs**2
    squares = only_a + only_b + borderline * (lead**2 + scatter)

    cases = [((squares / n - gaps**2) / (n - 1), n - 1)]
    between = [(each, runs - 1) for each in scores.var(axis=2, ddof=1).T / runs]
    margins = {"cases": _margin(cases), "runs": _margin(between), "both": _margin(cases + between)}
    return Studies(n, spread, different, scores, gaps, margins)


def _margin(parts: list[tuple[Floats, int]]) -> Floats:
    """Student's t on a sum of variances, with Satterthwaite's degrees of freedom."""
    variances = np.array([variance for variance, _ in parts]) + 1e-30  # all the runs may tie
    total = variances.sum(axis=0)
    freedom = 1 / (np.array([1 / each for _, each in parts]) @ (variances / total) ** 2)
    margin: Floats = np.interp(1 / freedom, _GRID, _QUANTILES) * np.sqrt(total)
    return margin


def panels(figure: Figure) -> list[Axes]:
    first, *others = figure.subplots(1, 4)
    first.set(xlim=(-0.6, 1.6), ylim=(LOWEST - 0.004, HIGHEST + 0.004))
    first.set(title="One study", ylabel="Test accuracy", yticks=steps(0.84, 0.96, 0.03))
    first.set_xticks([0, 1], ["A", "B"])
    first.set_xlabel("Grey: truth ± spread")
    marks.percent_axis(first.yaxis)
    first.axhline(ACCURACY, **style.TRUTH)
    for ax, source in zip(others, SOURCES, strict=True):
        ax.set(xlim=(-REACH, REACH), ylim=(SHOWN, -6), yticks=[], title=f"Counting {source}")
        ax.set_xticks([-0.04, 0, 0.04], ["−4", "0", "+4"])
        ax.set_xlabel("Gap in points")
        ax.spines["left"].set_visible(False)
        ax.plot([0, 0], [-1, SHOWN], **style.TRUTH)
    others[0].set_ylabel(f"95% intervals of the first {SHOWN} studies")
    return [first, *others]


def draw(studies: Studies, first: Axes, *others: Axes) -> None:
    _draw_runs(first, studies)
    for ax, source in zip(others, SOURCES, strict=True):
        _draw_intervals(ax, studies, source)


def _draw_runs(ax: Axes, studies: Studies) -> None:
    spread = studies.spread
    marks.boxes(ax, -0.6, ACCURACY - spread, 2.2, 2 * spread, color=style.MUTED, alpha=0.2)
    a, b = np.clip(studies.scores[0], LOWEST, HIGHEST)
    x = np.linspace(-0.35, 0.35, len(a) + 2)[1:-1]
    ax.plot(x, a, "o", color=style.MODEL_A, markersize=6, mew=0)
    ax.plot(x + 1, b, "s", color=style.MODEL_B, markersize=6, mew=0)


def _draw_intervals(ax: Axes, studies: Studies, source: str) -> None:
    gaps, margins = studies.gaps[:SHOWN], studies.margins[source][:SHOWN]
    low, high = np.clip([gaps - margins, gaps + margins], -REACH, REACH)
    rows, missed = np.arange(SHOWN), studies.misses(source)[:SHOWN]
    for chosen, colour, width, marker in [
        (~missed, style.MUTED, 1.2, "."),
        (missed, style.ALERT, 2.2, "D"),
    ]:
        y = rows[chosen]
        marks.segments(ax, low[chosen], y, high[chosen], y, color=colour, linewidth=width)
        ax.plot(np.clip(gaps[chosen], -REACH, REACH), y, marker, color=colour, markersize=3.5)
    share = wording.percent(studies.false_alarms(source))
    words = f"{share} of {STUDIES:,}\nmiss the truth"
    ax.text(0, -3.6, words, color=style.ALERT, ha="center", va="center")


def describe(studies: Studies) -> str:
    cases, runs, both = (wording.percent(studies.false_alarms(source)) for source in SOURCES)
    world = "different procedures, equally good" if studies.different else "the same procedure"
    return (
        f"A and B are {world}. Each gets {studies.scores.shape[2]} runs, tested on the same "
        f"{studies.n:,} cases. The gap is called significant in {cases} of {STUDIES:,} simulated "
        f"studies if only the luck of the cases is counted, {runs} if only that of the runs, and "
        f"{both} if both."
    )


demo = Demo(
    "Cases and training runs",
    {
        "n": Slider("Test cases", (500, 1000, 2000, 5000, 10_000, 20_000), 1000),
        "runs": Slider("Runs each", RUNS, 5),
        "spread": Slider(
            "Spread between runs",
            steps(0, 0.02, 0.005),
            0.01,
            wording.points,
            drag=Place(0, "y", lambda _, spread: ACCURACY + spread),
        ),
        "different": Switch("Different procedures"),
    },
    compute,
    panels,
    draw,
    describe,
    presets={
        "Five against five": {},
        "A large test set": {"n": 20_000},
        "Equally good runs": {"spread": 0},
        "Two procedures, many runs": {"runs": 20, "different": True},
    },
    question="You train one network ten times, and change only the seed. The runs' true "
    "accuracies have a standard deviation of 1 point, and two runs disagree on 5% of cases. You "
    "compare five runs with the other five, by a paired test over 1,000 cases. How often is the "
    "gap significant at 0.05?",
    guess=Guess(lambda studies: studies.false_alarms("cases"), unit="%", bands=(0.03, 0.1, 0.25)),
)
