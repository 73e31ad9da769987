"""A thousand people take a test, and each measure is a share of some of them."""

import math
from dataclasses import dataclass
from itertools import accumulate
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.path import Path
from numpy.random import Generator
from numpy.typing import NDArray

from evalteach.live import Choice, Demo, Guess, Place, Slider, marks, steps, style
from evalteach.stats import Confusion
from evalteach.wording import percent

ROWS, COLUMNS = 20, 50
PEOPLE = ROWS * COLUMNS
PREVALENCES = (*steps(0.01, 0.06, 0.01), 0.08, 0.1, 0.12, *steps(0.15, 0.5, 0.05))
RATES = (*steps(0, 0.95, 0.05), 0.98, 0.99, 1.0)
ROUND_RATES = (0.5, 0.8, 0.95, 0.99)
EDGE_OF_THE_SICK = Place(0, "x", lambda _, prevalence: prevalence * COLUMNS)

# People queue in this order, so that the sick, the alarms and the healthy each stand together.
QUEUE = ("fn", "tp", "fp", "tn")
NAMES = {
    "tn": "true\nnegatives",
    "fp": "false\npositives",
    "fn": "false\nnegatives",
    "tp": "true\npositives",
}
CELLS = {"tn": (0, 0), "fp": (1, 0), "fn": (0, 1), "tp": (1, 1)}  # column and row, truth in rows
STRENGTH = {"tn": 0.4, "fp": 1, "fn": 0.65, "tp": 1}
COUNTED: dict[str, Any] = {"color": style.MODEL_A, "alpha": 0.22}
OUTLINE: dict[str, Any] = {"color": style.INK, "solid_capstyle": "projecting", "clip_on": False}
BARS = (0.4, 1.1)  # how far down their panel


class Share(NamedTuple):
    """The outcomes in a numerator, and those in its denominator."""

    part: tuple[str, ...]
    whole: tuple[str, ...]


RECALL, SPECIFICITY = Share(("tp",), ("fn", "tp")), Share(("tn",), ("fp", "tn"))


class Measure(NamedTuple):
    """The attribute of a `Confusion`, the shares that it is made of, and how to say it."""

    attribute: str
    shares: tuple[Share, ...]
    wording: str


MEASURES = {
    "Precision": Measure(
        "precision", (Share(("tp",), ("tp", "fp")),), "the share of alarms that are right"
    ),
    "Recall": Measure("recall", (RECALL,), "the share of the sick who are caught"),
    "Specificity": Measure(
        "specificity", (SPECIFICITY,), "the share of the healthy who are cleared"
    ),
    "False-positive rate": Measure(
        "fpr", (Share(("fp",), ("fp", "tn")),), "the share of the healthy who get an alarm"
    ),
    "Negative predictive value": Measure(
        "npv", (Share(("tn",), ("fn", "tn")),), "the share of the cleared who are healthy"
    ),
    "Accuracy": Measure(
        "accuracy", (Share(("tp", "tn"), QUEUE),), "the share of all answers that are right"
    ),
    "Balanced accuracy": Measure(
        "balanced_accuracy", (RECALL, SPECIFICITY), "the mean of recall and specificity"
    ),
    "F1": Measure(
        "f1",
        (Share(("tp", "tp"), ("fn", "tp", "tp", "fp")),),
        "which counts each true positive twice",
    ),
}


@dataclass(frozen=True)
class Screening:
    measure: str
    test: Confusion
    always_no: Confusion
    rounded: bool  # so that a rate may differ from its slider

    @property
    def values(self) -> list[float]:
        """The measure for the test, then for the rule that always says no."""
        attribute = MEASURES[self.measure].attribute
        return [getattr(counts, attribute) for counts in (self.test, self.always_no)]

    def count(self, outcomes: tuple[str, ...]) -> int:
        return sum(getattr(self.test, outcome) for outcome in outcomes)


def compute(
    rng: Generator, *, prevalence: float, sensitivity: float, specificity: float, measure: str
) -> Screening:
    """The expected counts, rounded to whole people."""
    sick = round(prevalence * PEOPLE)
    healthy = PEOPLE - sick
    tp, tn = round(sensitivity * sick), round(specificity * healthy)
    test = Confusion(tp=tp, fp=healthy - tn, fn=sick - tp, tn=tn)
    exact = [prevalence * PEOPLE, sensitivity * sick, specificity * healthy]
    rounded = not np.allclose([sick, tp, tn], exact)
    return Screening(measure, test, Confusion(tp=0, fp=0, fn=sick, tn=healthy), rounded)


def _person(outcome: str, size: float) -> dict[str, Any]:
    """The sick have square heads and the healthy round ones. An alarm raises both arms."""
    sick, alarm = outcome in ("fn", "tp"), outcome in ("tp", "fp")
    raised = [(2.6, 4), (5.2, 8.6), (6.8, 7.6), (2.8, 0.6)]
    lowered = [(3.4, 4), (5, 2.6), (5, -3), (2.8, -3)]
    side = [*(raised if alarm else lowered), (2.8, -10), (0.6, -10), (0.4, -4)]
    body = [*side, *((-x, y) for x, y in reversed(side)), side[0]]
    head = [(-2.6, 4.8), (2.6, 4.8), (2.6, 10), (-2.6, 10), (-2.6, 4.8)]
    shape = Path.make_compound_path(
        Path(body, closed=True), Path(head, closed=True) if sick else Path.circle((0, 7.4), 2.6)
    )
    look = {"color": style.POSITIVE if sick else style.NEGATIVE, "alpha": STRENGTH[outcome]}
    return {"marker": shape, "markersize": size, "mew": 0, "linestyle": "", **look}


def panels(figure: Figure) -> list[Axes]:
    axes = figure.subplot_mosaic("cs;cb", width_ratios=[14, 6.6], height_ratios=[3.1, 1.35])
    crowd, side, bars = (axes[key] for key in "csb")
    crowd.set(xlim=(0, COLUMNS), ylim=(ROWS, 0))
    crowd.set_title(f"{PEOPLE:,} people. Outlined: denominator. Shaded: numerator.")
    # Most people are true negatives, so a frame has only to draw the others over them.
    _stand(crowd, "tn", 0, PEOPLE)
    side.set(xlim=(-0.22, 2), ylim=(3.1, 0), title=" ")
    for place, (answer, truth) in enumerate([("No alarm", "Healthy"), ("Alarm", "Sick")]):
        side.text(place + 0.5, -0.1, answer, ha="center", weight="bold")
        side.text(-0.11, place + 0.5, truth, ha="center", va="center", weight="bold", rotation=90)
    for outcome, (x, y) in CELLS.items():
        marks.boxes(side, x, y, 1, 1, facecolor="none", edgecolor=style.FAINT, linewidth=1)
        side.plot(x + 0.22, y + 0.28, **_person(outcome, 24))
        side.text(x + 0.5, y + 0.92, NAMES[outcome], ha="center", linespacing=0.95)
    bars.set(xlim=(-0.11, 1), ylim=(1.35, 0))
    for top, name in zip(BARS, ("This test", "Always say no"), strict=True):
        bars.text(0, top - 0.08, name)
        marks.boxes(bars, 0, top, 1, 0.22, color=style.FAINT, alpha=0.6)
    for ax in axes.values():
        ax.set_axis_off()
    return [crowd, side, bars]


def draw(screening: Screening, crowd: Axes, side: Axes, bars: Axes) -> None:
    ends = list(accumulate((screening.count((outcome,)) for outcome in QUEUE), initial=0))
    places = {outcome: (ends[i], ends[i + 1]) for i, outcome in enumerate(QUEUE)}
    _shade(crowd, 0, places["tn"][0], color="white")
    for outcome in QUEUE[:-1]:
        _stand(crowd, outcome, *places[outcome])
    for outcome, (x, y) in CELLS.items():
        count = str(screening.count((outcome,)))
        side.text(x + 0.62, y + 0.38, count, ha="center", size=17, weight="bold")
    for part, whole in MEASURES[screening.measure].shares:
        for outcome in dict.fromkeys(part):
            _shade(crowd, *places[outcome], **COUNTED)
            marks.boxes(side, *CELLS[outcome], 1, 1, **COUNTED)
        inside = np.isin(QUEUE, whole).repeat(np.diff(ends))
        _outline(crowd, inside.reshape(COLUMNS, ROWS), width=1.5)
        _outline(side, np.isin([["tn", "fn"], ["fp", "tp"]], whole), width=2.5)
    _draw_values(side, bars, screening)


def _stand(ax: Axes, outcome: str, start: int, stop: int) -> None:
    column, row = np.divmod(np.arange(start, stop), ROWS)
    ax.plot(column + 0.5, row + 0.5, **_person(outcome, 12))


def _shade(ax: Axes, start: int, stop: int, **look: Any) -> None:
    """Behind a stretch of the queue: the end of one column, whole columns, the top of another."""
    (first, top), (last, bottom) = divmod(start, ROWS), divmod(stop, ROWS)
    if first == last:
        marks.boxes(ax, first, top, 1, bottom - top, **look)
    else:
        widths, heights = [1, last - first - 1, 1], [ROWS - top, ROWS, bottom]
        marks.boxes(ax, [first, first + 1, last], [top, 0, 0], widths, heights, **look)


def _outline(ax: Axes, inside: NDArray[np.bool_], width: float) -> None:
    """Draw round the marked squares of a grid, which is indexed by column and then by row."""
    padded = np.pad(inside, 1)
    lines = []
    for across, grid in enumerate((padded, padded.T)):
        # Join the borders of neighbouring squares into one line: where each run starts and stops.
        place, along = np.nonzero(np.diff(np.diff(grid, axis=0), axis=1))
        run = [place[::2], along[::2], place[::2], along[1::2]]
        lines.append([run[1], run[0], run[3], run[2]] if across else run)
    marks.segments(ax, *np.concatenate(lines, axis=1), linewidth=width, **OUTLINE)


def _draw_values(side: Axes, bars: Axes, screening: Screening) -> None:
    fractions = [
        f"{screening.count(part):,} / {screening.count(whole):,}"
        for part, whole in MEASURES[screening.measure].shares
    ]
    working = f"({' + '.join(fractions)}) / 2" if len(fractions) > 1 else fractions[0]
    if screening.measure == "F1":
        tp, others = screening.test.tp, screening.count(("fn", "fp"))
        working = f"2 × {tp} / (2 × {tp} + {others:,})"
    side.text(0.95, 2.6, screening.measure, ha="center", size=13, weight="bold")
    side.text(0.95, 3, working, ha="center")
    for y, value, colour in zip(BARS, screening.values, (style.MODEL_A, style.MUTED), strict=True):
        marks.boxes(bars, 0, y, np.nan_to_num(value), 0.22, color=colour)
        bars.text(1, y - 0.08, percent(value, 1), ha="right", weight="bold", color=colour)


def describe(screening: Screening) -> str:
    test = screening.test
    # An undefined value prints with its reason.
    ours, rule = (
        repr(value) if math.isnan(value) else percent(value, 1) for value in screening.values
    )
    rounding = " Counts are rounded to whole people." if screening.rounded else ""
    return (
        f"The test catches {test.tp} of {test.tp + test.fn} sick people, and raises an alarm for "
        f"{test.fp} of {test.fp + test.tn} healthy ones. {screening.measure}, "
        f"{MEASURES[screening.measure].wording}, is {ours}. For always saying no it is {rule}."
        f"{rounding}"
    )


demo = Demo(
    "A thousand people take a test",
    {
        "prevalence": Slider(
            "Prevalence",
            PREVALENCES,
            0.01,
            ".0%",
            drag=EDGE_OF_THE_SICK,
            keep=(0.05, 0.1, 0.2, 0.3),
        ),
        "sensitivity": Slider("Sensitivity", RATES, 0.9, ".0%", keep=ROUND_RATES),
        "specificity": Slider("Specificity", RATES, 0.9, ".0%", keep=ROUND_RATES),
        "measure": Choice("Measure", list(MEASURES), "Precision"),
    },
    compute,
    panels,
    draw,
    describe,
    presets={
        "Rare illness": {},
        "Common illness": {"prevalence": 0.5},
        "Fewer false positives": {"specificity": 0.99},
        "Judge by accuracy": {"prevalence": 0.02, "measure": "Accuracy"},
    },
    question="One person in 100 is sick, and everyone is tested. The test catches 90% of the sick "
    "and clears 90% of the healthy. It raises an alarm for you. What is the chance that you are "
    "sick?",
    guess=Guess(
        lambda screening: screening.test.precision,
        unit="%",
        decimals=1,
        place=Place(2),
        bands=(0.03, 0.2, 0.5, 0.8),
    ),
    random=False,
)
