"""What a stated probability costs on average, under three losses, and which reward honesty."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.random import Generator
from numpy.typing import NDArray

from evalteach.live import Demo, Guess, Place, Slider, marks, steps, style
from evalteach.wording import decimal, setting

Floats = NDArray[np.float64]

CURVE = np.array([0.002, 0.005, 0.01, *steps(0.02, 0.98, 0.02), 0.99, 0.995, 0.998])
HEADROOM = 1.42  # for the words above the curves
HEAVIEST = 20  # the width, in points, of an outcome that is certain
ROD: dict[str, Any] = {
    "color": style.MUTED,
    "linewidth": 1.5,
    "markersize": 8,
    "markerfacecolor": style.MODEL_A,
    "markeredgecolor": "white",
    "zorder": 3,
}


@dataclass(frozen=True)
class Loss:
    name: str
    cost: Callable[[int, Floats], Floats]  # of stating q when the outcome is y
    top: int = 1


def _surprise(y: int, q: Floats) -> Floats:
    with np.errstate(divide="ignore"):
        return 0 - np.log(q if y else 1 - q)


LOSSES = (
    Loss("Absolute loss", lambda y, q: abs(y - q)),
    Loss("Squared loss", lambda y, q: (y - q) ** 2),
    Loss("Log loss", _surprise, top=3),
)


@dataclass(frozen=True)
class Bill:
    """One loss, for one true chance of rain and one stated probability."""

    loss: Loss
    if_rain: float
    if_dry: float
    expected: float
    curve: Floats  # the expected loss at each point of CURVE
    best: float | None  # the statement that costs the least, unless all cost the same
    least: float


@dataclass(frozen=True)
class Forecast:
    stated: float
    chance: float
    bills: tuple[Bill, ...]


def _bill(loss: Loss, stated: float, chance: float) -> Bill:
    def expected(q: Floats) -> Floats:
        return chance * loss.cost(1, q) + (1 - chance) * loss.cost(0, q)

    candidates = np.union1d(np.arange(1001) / 1000, chance)
    costs = expected(candidates)
    q = np.array(stated)
    return Bill(
        loss,
        if_rain=float(loss.cost(1, q)),
        if_dry=float(loss.cost(0, q)),
        expected=float(expected(q)),
        curve=expected(CURVE),
        best=float(candidates[costs.argmin()]) if np.ptp(costs) > 1e-12 else None,
        least=float(costs.min()),
    )


def compute(rng: Generator, *, stated: float, chance: float) -> Forecast:
    return Forecast(stated, chance, tuple(_bill(loss, stated, chance) for loss in LOSSES))


def panels(figure: Figure) -> list[Axes]:
    axes = list(figure.subplots(1, len(LOSSES)))
    for ax, loss in zip(axes, LOSSES, strict=True):
        ax.set(xlim=(-0.11, 1.11), ylim=(-0.07 * loss.top, HEADROOM * loss.top), title=loss.name)
        ax.set(xticks=[0, 0.5, 1], yticks=range(loss.top + 1), xlabel="You say", ylabel="Loss")
        ax.spines["left"].set_bounds(0, loss.top)
        marks.percent_axis(ax.xaxis)
        for y, colour in [(1, style.POSITIVE), (0, style.NEGATIVE)]:
            ax.plot(CURVE, _within(loss.cost(y, CURVE), loss), color=colour, linewidth=1.2)
        ax.text(0.14, 1.07 * loss.top, "If rain", color=style.POSITIVE, ha="center")
        ax.text(0.86, 1.07 * loss.top, "If dry", color=style.NEGATIVE, ha="center")
    key = "Thick: average loss.   ★ Its lowest point.   Dashed: the true chance."
    figure.supxlabel(key, fontsize=style.FONT_SIZE, color=style.MUTED)
    return axes


def _within(costs: Floats, loss: Loss) -> Floats:
    return np.where(costs <= loss.top, costs, np.nan)


def draw(forecast: Forecast, *axes: Axes) -> None:
    q, chance = forecast.stated, forecast.chance
    for ax, bill in zip(axes, forecast.bills, strict=True):
        top = bill.loss.top
        ax.plot([chance, chance], [-0.07 * top, top], **style.TRUTH)
        ax.plot(CURVE, _within(bill.curve, bill.loss), color=style.MODEL_A, linewidth=3)
        # The two outcomes hang on a rod, each as large as it is likely. It balances at the mean.
        rain, dry, mean = np.minimum([bill.if_rain, bill.if_dry, bill.expected], top)
        pivot = "o" if bill.expected <= top else "^"  # an arrowhead stands for "off the chart"
        ax.plot([q] * 3, [rain, mean, dry], marker=pivot, markevery=[1], **ROD)
        for height, weight, shape, colour in [
            (rain, chance, "o" if bill.if_rain <= top else "^", style.POSITIVE),
            (dry, 1 - chance, "s" if bill.if_dry <= top else "^", style.NEGATIVE),
        ]:
            size = HEAVIEST * math.sqrt(weight) * (0.89 if shape == "s" else 1)  # equal areas
            ax.plot(q, height, shape, color=colour, markersize=size, alpha=0.8)
        _draw_best(ax, bill, chance)


def _draw_best(ax: Axes, bill: Bill, chance: float) -> None:
    honest = bill.best is not None and abs(bill.best - chance) < 0.001
    colour, top = style.INK if honest else style.ALERT, bill.loss.top
    if bill.best is not None:
        ax.plot(bill.best, bill.least, "*", color=colour, markersize=22, mec="white", zorder=4)
    ax.text(0.5, 1.31 * top, f"★ Best: say {_best(bill)}", ha="center", color=colour, weight="bold")
    paid = f"You pay: {decimal(bill.expected, 3)}"
    ax.text(0.5, 1.2 * top, paid, ha="center", color=style.MODEL_A)


def _best(bill: Bill) -> str:
    return "anything" if bill.best is None else setting(bill.best)


def describe(forecast: Forecast) -> str:
    absolute, squared, log = forecast.bills
    return (
        f"It rains on {setting(forecast.chance)} of such days and you say "
        f"{setting(forecast.stated)}. Absolute loss is {decimal(absolute.expected, 3)}, and is "
        f"least if you say {_best(absolute)}. Squared loss is {decimal(squared.expected, 3)} and "
        f"log loss is {decimal(log.expected, 3)}; both are least if you say {_best(squared)}."
    )


demo = Demo(
    "Which losses reward an honest forecast?",
    {
        "stated": Slider("You say", steps(0, 1, 0.05), 0.9, ".0%", drag=Place(range(len(LOSSES)))),
        "chance": Slider("True chance of rain", steps(0.05, 0.95, 0.05), 0.7, ".0%"),
    },
    compute,
    panels,
    draw,
    describe,
    presets={
        "Tell the truth": {"stated": 0.7},
        "Exaggerate": {},
        "Claim certainty": {"stated": 1},
        "Rain is rare": {"stated": 0.1, "chance": 0.1},
    },
    question="It rains on 70% of days like today. You state a probability of rain, and pay its "
    "distance from the outcome: 1 for rain, 0 for none. Which probability makes you pay least on "
    "average?",
    guess=Guess(
        lambda forecast: forecast.bills[0].best,
        settings={"stated": 1},
        unit="%",
        place=Place(0),
        bands=(0.4, 0.6, 0.85),
    ),
    random=False,
)
