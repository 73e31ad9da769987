"""The calibration demo's picture and sentence."""

import math

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from evalteach.demos.calibration.numbers import BOLDNESS, Audit
from evalteach.live import Place, marks, style
from evalteach.wording import counted, decimal, number, percent

ON_BOLDNESS = Place((2, 3))
TALLEST_PILE = 0.74
SMALL_BIN = 20  # with fewer cases than this, a bin's dot is hollow


def panels(
    figure: Figure,
    *,
    loss: str = "Log loss",
    highest_loss: float = 1.5,
    positive: str = "Positive",
) -> list[Axes]:
    axes = figure.subplot_mosaic("pdr;pdl", width_ratios=[5, 5, 3.6], height_ratios=[2, 3])
    piles, diagram, ranks, losses = (axes[key] for key in "pdrl")

    piles.set(xlim=(0, 1), ylim=(0, 1), yticks=[], ylabel="Cases", title="Cases, sorted into bins")
    key = [
        ("s", style.NEGATIVE, 0.45, "Negative" if positive == "Positive" else "The rest"),
        ("s", style.POSITIVE, 1, positive),
        ("_", style.INK, 1, "Positives promised"),
    ]
    for y, (marker, colour, alpha, words) in zip((0.96, 0.9, 0.84), key, strict=True):
        edge = 2.5 if marker == "_" else 0
        piles.plot(0.07, y, marker, color=colour, alpha=alpha, markersize=11, markeredgewidth=edge)
        piles.text(0.12, y, words, va="center")

    diagram.set(xlim=(-0.04, 1.04), ylim=(-0.04, 1.32), title="Reliability diagram")
    diagram.set(yticks=[0, 0.5, 1], ylabel="Share that were positive")
    diagram.plot([0, 1], [0, 1], **style.TRUTH)
    diagram.text(0, 1.16, "Dashed: calibrated", color=style.MUTED)
    diagram.spines["left"].set_bounds(-0.04, 1)
    for ax in (piles, diagram):
        ax.set(xticks=[0, 0.5, 1], xlabel="Stated probability")
    marks.percent_axis(piles.xaxis, diagram.xaxis, diagram.yaxis)

    for ax in (ranks, losses):
        marks.log_axis(ax.xaxis, [0.1, 0.3, 1, 3])
        ax.set(xlim=(0.085, 5.9))
    ranks.set(ylim=(0, 1.9), yticks=[0, 1], ylabel="Score", title="By boldness")
    ranks.spines["left"].set_bounds(0, 1)
    ranks.tick_params(labelbottom=False)
    losses.set(ylim=(0, highest_loss), xlabel="Boldness", ylabel=loss)
    losses.yaxis.set_major_locator(MaxNLocator(3, steps=[1, 2, 5, 10]))
    return [piles, diagram, ranks, losses]


def draw(audit: Audit, piles: Axes, diagram: Axes, ranks: Axes, losses: Axes) -> None:
    _draw_piles(piles, audit)
    _draw_diagram(diagram, audit)
    _draw_ranks(ranks, audit)
    _draw_losses(losses, audit)


def _draw_piles(ax: Axes, audit: Audit) -> None:
    left, width = audit.left + 0.06 * audit.width, 0.88 * audit.width
    height = TALLEST_PILE * audit.counts / audit.counts.max()
    positive, promised = height * audit.observed, height * audit.predicted
    marks.boxes(ax, left, 0, width, positive, color=style.POSITIVE)
    marks.boxes(ax, left, positive, width, height - positive, color=style.NEGATIVE, alpha=0.45)
    marks.segments(ax, left, promised, left + width, promised, color=style.INK, linewidth=2.5)


def _draw_diagram(ax: Axes, audit: Audit) -> None:
    x, y, small = audit.predicted, audit.observed, audit.counts < SMALL_BIN
    marks.segments(ax, x, x, x, y, color=style.ALERT, linewidth=2.5)
    ax.plot(x, y, color=style.MODEL_A, linewidth=1.2)
    ax.plot(x[~small], y[~small], "o", color=style.MODEL_A, markersize=8)
    if small.any():
        ax.plot(x[small], y[small], "o", color=style.MODEL_A, markerfacecolor="white")
        ax.text(0, 1.07, f"Hollow: under {SMALL_BIN} cases", color=style.MUTED)
    ax.text(0, 1.25, f"ECE {audit.ece:.3f}", color=style.ALERT, weight="bold")


def _draw_ranks(ax: Axes, audit: Audit) -> None:
    scores = {"Accuracy": audit.forecasts.accuracy, "AUC": audit.forecasts.auc}
    drawn = np.array([score for score in scores.values() if not math.isnan(score)])
    marks.segments(ax, BOLDNESS[0], drawn, BOLDNESS[-1], drawn, color=style.MODEL_A)
    ax.plot(np.full(len(drawn), audit.boldness), drawn, "o", color=style.MODEL_A, markersize=7)
    # The words stand in the order of their lines.
    ordered = sorted(scores, key=lambda name: -np.nan_to_num(scores[name], nan=-1))
    words = "\n".join(f"{name} {decimal(scores[name], 3)}" for name in ordered)
    ax.text(0.1, 1.2, words)


def _draw_losses(ax: Axes, audit: Audit) -> None:
    forecasts, top = audit.forecasts, ax.get_ylim()[1]
    loss = forecasts.loss(audit.boldness)
    ax.plot([BOLDNESS[0], BOLDNESS[-1]], [forecasts.baseline] * 2, **style.BASELINE)
    ax.plot(BOLDNESS, [forecasts.loss(stop) for stop in BOLDNESS], color=style.MODEL_A)
    marker = "o" if loss <= top else "^"
    ax.plot(audit.boldness, min(loss, 0.97 * top), marker, color=style.MODEL_A, markersize=9)
    ax.text(0.1, 0.89 * top, f"Now {loss:.3f}", color=style.MODEL_A, weight="bold", **style.BACKED)
    baseline = f"Baseline {forecasts.baseline:.3f}"
    ax.text(0.1, 0.76 * top, baseline, color=style.MUTED, **style.BACKED)


def describe(audit: Audit) -> str:
    forecasts = audit.forecasts
    top = counted(int(audit.counts[-1]), "case")
    promise = (
        f"At boldness {number(audit.boldness)}, the highest bin ({top}) promises "
        f"{percent(audit.predicted[-1])} positives and holds {percent(audit.observed[-1])}."
    )
    if wrong := forecasts.certain_and_wrong:
        loss = f"infinite, as {counted(wrong, 'case is', 'cases are')} certain and wrong"
    else:
        loss = f"{audit.cross_entropy:.3f}"
    auc = decimal(forecasts.auc, 3)
    if math.isnan(forecasts.auc):
        auc += ", with only one class"
    return (
        f"{promise} The Brier score is {audit.brier:.3f} and log loss is {loss}. At any "
        f"boldness, accuracy is {forecasts.accuracy:.3f} and AUC is {auc}."
    )
