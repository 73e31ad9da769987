"""One threshold seen four ways: on the scores, in the counts, and on both curves."""

from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import PathPatch
from matplotlib.path import Path
from matplotlib.ticker import MaxNLocator
from numpy.typing import ArrayLike

from evalteach.demos.roc_threshold.numbers import Decision, Floats
from evalteach.live import Place, marks, style
from evalteach.live.render.reuse import reusable
from evalteach.wording import counted, decimal, number, percent

# In inches: left, bottom, width, height. The curves are square, with their numbers beneath.
SCORES, ROC, PRECISION_RECALL = (
    (0.3, 2.15, 2.55, 1.9),  # its last tick must clear the next column, where a phone cuts
    (3.75, 2.15, 1.9, 1.9),
    (6.38, 2.15, 1.9, 1.9),
)
MATRIX_COLUMNS, MATRIX_ROWS, CELL = (0.1, 1.57), (0.72, 0.1), (1.43, 0.58)
KEY_COLUMNS, KEY_ROWS, KEY_WIDTH = (3.1, 5.85), (1.2, 0.88, 0.56, 0.24), 2.58
ON_SCORES, ON_RECALL, ON_PRECISION = Place(0, "x"), Place(1, "y"), Place(2, "y")

CLASS_COLOURS = (style.NEGATIVE, style.POSITIVE)
OUTCOMES = (("true negatives", "false positives"), ("false negatives", "true positives"))
PALE = 0.25
MAGNIFIED = 0.78  # the height of a magnified outline, which leaves a row free for its label
AREA = to_rgba(style.MODEL_A, 0.14)
HERE: dict[str, Any] = {"marker": "o", "markersize": 9, "color": style.INK, "linestyle": ""}
CHEAPEST = HERE | {"markersize": 16, "color": style.ALERT, "fillstyle": "none", "mew": 2}
EQUAL_COST: dict[str, Any] = {"color": style.ALERT, "linewidth": 1.5}
SWATCH = HERE | {"marker": "s", "markersize": 12, "color": AREA, "mec": style.MODEL_A}
KEYS = (
    {
        "Area (AUC)": SWATCH,
        "False-positive rate": HERE,
        "Cost on this line": EQUAL_COST,
        "Least cost": CHEAPEST | {"markersize": 12},
    },
    {"Average precision": SWATCH, "Precision": HERE, "Recall": HERE, "Prevalence": style.BASELINE},
)


def panels(figure: Figure, *, edges: Floats, cases: int, xlabel: str = "Score") -> list[Axes]:
    figure.set_layout_engine("none")
    width, height = style.DEMO_SIZE
    scores, roc, precision_recall = (
        figure.add_axes((x / width, y / height, w / width, h / height))
        for x, y, w, h in (SCORES, ROC, PRECISION_RECALL)
    )
    scores.set(xlim=edges[[0, -1]], ylim=(-1.06, 1.06), yticks=[])
    scores.set_title(f"Scores of {counted(cases, 'case')}")
    scores.xaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5]))
    scores.set_xlabel(xlabel, labelpad=1, loc="left")  # an offset may be written on the right
    scores.spines["left"].set_visible(False)
    for name, y, colour in zip(("Negative", "Positive"), (0.76, 0.24), CLASS_COLOURS, strict=True):
        look: dict[str, Any] = {"rotation": 90, "ha": "right", "va": "center", "color": colour}
        scores.text(-0.02, y, name, transform=scores.transAxes, **look)

    roc.set(title="ROC curve", xlabel="False-positive rate", ylabel="Recall")
    roc.plot([0, 1], [0, 1], **style.BASELINE)
    precision_recall.set(title="Precision-recall curve", xlabel="Recall", ylabel="Precision")
    for ax in (roc, precision_recall):
        ax.set(xlim=(-0.05, 1.05), ylim=(-0.05, 1.05), xticks=[0, 0.5, 1], yticks=[0, 0.5, 1])
        marks.percent_axis(ax.xaxis, ax.yaxis)
        ax.spines[["left", "bottom"]].set_bounds(0, 1)
        ax.yaxis.labelpad = -6

    page = figure.add_axes((0, 0, 1, 1), xlim=(0, width), ylim=(0, height))
    page.set_axis_off()
    _label_matrix(page)
    for x, key in zip(KEY_COLUMNS, KEYS, strict=True):
        for y, (name, look) in zip(KEY_ROWS, key.items(), strict=True):
            xs = [x + 0.1] if "marker" in look else [x, x + 0.2]
            page.plot(xs, [y] * len(xs), **look)
            page.text(x + 0.26, y, name, va="center_baseline")
    return [scores, roc, precision_recall, page]


def _label_matrix(page: Axes) -> None:
    """Each cell has the place and the colour of its quarter of the histogram."""
    width, height = CELL
    for alarm, x in enumerate(MATRIX_COLUMNS):
        page.text(x + width / 2, 1.38, ("No alarm", "Alarm")[alarm], ha="center", weight="bold")
        for y, colour, names in zip(MATRIX_ROWS, CLASS_COLOURS, OUTCOMES, strict=True):
            marks.boxes(page, x, y, width, height, color=colour, alpha=1 if alarm else PALE)
            ink = "white" if alarm else style.INK
            page.text(x + width / 2, y + 0.08, names[alarm], ha="center", color=ink)


def draw(decision: Decision, scores: Axes, roc: Axes, precision_recall: Axes, page: Axes) -> None:
    ranking, counts = decision.ranking, decision.counts
    _draw_scores(scores, decision)
    if ranking.roc.size:
        _draw_curve(roc, ranking.roc)
        # Along this line, the false positives added cost just what the misses avoided save.
        slope = ranking.negatives / (decision.cost_ratio * ranking.positives)
        x = np.clip(counts.fpr + (np.array([-0.05, 1.05]) - counts.recall) / slope, -0.05, 1.05)
        _line(roc, x, counts.recall + slope * (x - counts.fpr), **EQUAL_COST)
        _line(roc, [decision.cheapest.fpr], [decision.cheapest.recall], clip_on=False, **CHEAPEST)
        _line(roc, [counts.fpr], [counts.recall], **HERE)
    if ranking.precision_recall.size:
        _line(precision_recall, [0, 1], [ranking.positives / ranking.cases] * 2, **style.BASELINE)
        _draw_curve(precision_recall, ranking.precision_recall)
        _line(precision_recall, [counts.recall], [counts.precision], **HERE)
    _write_numbers(page, decision)


def _draw_scores(ax: Axes, decision: Decision) -> None:
    """Negatives above the axis and positives below, solid where they raise an alarm."""
    edges = decision.edges
    limits = np.concatenate([[-np.inf], edges[1:-1], [np.inf]])
    everyone = -np.diff(decision.ranking.alarms(limits))
    flagged = -np.diff(decision.ranking.alarms(np.maximum(limits, decision.threshold)))
    tallest = everyone.max()
    for bars, solid, up, colour in zip(everyone, flagged, (1, -1), CLASS_COLOURS, strict=True):
        if not bars.any():
            continue
        outline: dict[str, Any] = {"edgecolor": colour, "linewidth": 1}
        _shape(ax, *_skyline(edges, up * bars / tallest), face=to_rgba(colour, PALE), **outline)
        if bars.max() < 0.45 * tallest:  # the ROC curve sees only this: the shape, not the size
            _draw_magnified(ax, decision, up * MAGNIFIED * bars / bars.max(), colour)
        if solid.any():
            _shape(ax, *_skyline(edges, up * solid / tallest), face=colour)
    x = np.clip(decision.threshold, edges[0], edges[-1])
    _line(ax, [x, x], [-1.06, 1], color=style.INK, clip_on=False)


def _draw_magnified(ax: Axes, decision: Decision, heights: Floats, colour: str) -> None:
    edges = decision.edges
    _line(ax, *_skyline(edges, heights), color=colour, linewidth=1.2, linestyle=":")
    x, side = (edges[0], "left") if decision.threshold > edges.mean() else (edges[-1], "right")
    ax.text(x, 0.94 * np.sign(heights.sum()), "magnified", color=colour, ha=side, va="center")


def _skyline(edges: Floats, heights: Floats) -> tuple[Floats, Floats]:
    """The corners of a histogram, from its first bar that can be seen to its last."""
    first, last = np.flatnonzero(np.abs(heights) >= 0.002 * np.abs(heights).max())[[0, -1]]
    tops = heights[first : last + 1].repeat(2)
    return edges[first : last + 2].repeat(2), np.concatenate([[0], tops, [0]])


def _draw_curve(ax: Axes, curve: Floats) -> None:
    x, y = curve
    _shape(ax, np.append(x, [1, 0]), np.append(y, [0, 0]), face=AREA)
    _line(ax, x, y, color=style.MODEL_A, linewidth=2.5)


def _write_numbers(page: Axes, decision: Decision) -> None:
    ranking, counts = decision.ranking, decision.counts
    matrix = (counts.tn, counts.fp), (counts.fn, counts.tp)
    for y, row in zip(MATRIX_ROWS, matrix, strict=True):
        for x, count, ink in zip(MATRIX_COLUMNS, row, (style.INK, "white"), strict=True):
            look: dict[str, Any] = {"ha": "center", "size": 15, "weight": "bold", "color": ink}
            page.text(x + CELL[0] / 2, y + 0.3, f"{count:,}", **look)
    costs = [_price(decision.cost(each)) for each in (counts, decision.cheapest)]
    rates = (counts.precision, counts.recall, ranking.positives / ranking.cases)
    columns = (
        [_area(ranking.auc), percent(counts.fpr, 1), *costs],
        [_area(ranking.average_precision), *(percent(rate, 1) for rate in rates)],
    )
    for x, values in zip(KEY_COLUMNS, columns, strict=True):
        for y, value in zip(KEY_ROWS, values, strict=True):
            short = "0/0" if value == "undefined" else value  # the sentence says why
            page.text(x + KEY_WIDTH, y, short, ha="right", va="center_baseline", weight="bold")


# `ax.plot` and `ax.fill` take longer to parse their arguments than these take to draw.
@reusable
def _line(ax: Axes, x: ArrayLike, y: ArrayLike, **look: Any) -> Artist:
    return ax.add_artist(Line2D(x, y, **look))


@reusable
def _shape(ax: Axes, x: Floats, y: Floats, *, face: Any, **look: Any) -> Artist:
    path = Path(np.column_stack([x, y]))
    return ax.add_artist(PathPatch(path, facecolor=face, **{"linewidth": 0, **look}))


def describe(decision: Decision) -> str:
    ranking, counts = decision.ranking, decision.counts
    alarms = counts.tp + counts.fp
    threshold = f"A threshold of {written(decision.threshold)}"
    found = f"{threshold} catches {counts.tp:,} of {counted(ranking.positives, 'positive')}"
    if alarms:
        real = f"its precision is {percent(counts.precision, 1)} on {counted(alarms, 'alarm')}"
    else:
        real = "there are no alarms, so precision is undefined"
    if not ranking.positives:
        undefined = "recall, AUC and average precision are undefined"
        return f"No case is positive, so {undefined}. At {written(decision.threshold)}, {real}."
    if not ranking.negatives:
        undefined = "the false-positive rate and AUC are undefined"
        return f"No case is negative, so {undefined}. {found}, and {real}."
    cost, least = decision.cost(counts), decision.cost(decision.cheapest)
    other = f"the least possible is {_price(least)}" if least < cost else "no threshold does better"
    return (
        f"The AUC is {_area(ranking.auc)}. {found}, and {real}. At 1 for a false positive and "
        f"{number(decision.cost_ratio)} for a miss, its mistakes cost {_price(cost)}; {other}."
    )


def written(score: float) -> str:
    """A score in full, so that typing it back gives the same threshold."""
    return f"{float(score) + 0.0:,}".removesuffix(".0")


def _area(value: float) -> str:
    return decimal(value, 3 if value < 0.1 or 0.99 < value < 1 else 2)


def _price(cost: float) -> str:
    if cost >= 1e6:
        return f"{cost / 1e6:.3g}M"
    return f"{cost:,.{1 if cost < 10_000 else 0}f}".removesuffix(".0")
