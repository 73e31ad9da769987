"""The values beside the baseline, and the gaps beside zero, at the width of a printed page."""

import math
from collections.abc import Hashable
from typing import Any

import matplotlib as mpl
from matplotlib.axes import Axes
from matplotlib.text import Text
from matplotlib.ticker import MaxNLocator

from evalteach.live import lettering, style
from evalteach.live.render.picture import Picture, borrow_fonts, drawing
from evalteach.report.inputs import Names
from evalteach.report.output import conclusion
from evalteach.report.output.formats import Numbers, capital, name
from evalteach.report.results import Findings, ranked, shown_pairs
from evalteach.stats import Interval
from evalteach.wording import number, series

MANY_MODELS, MOST_MODELS = 12, 30
MOST_PAIRS = 6
WIDTH, FONT_SIZE = 5.5, 8  # inches, points
WIDEST_NAME = 115  # points
PIXELS_ON_SCREEN = 720
INCHES_A_MODEL, INCHES_A_PAIR, INCHES_A_PANEL = 0.17, 0.32, 0.72
COLOURS = (style.MODEL_A, style.MODEL_B, style.MODEL_C)
Labels = dict[Hashable, str]


class Plate(Picture):
    """A figure for print. Many publishers refuse the Type 3 fonts that matplotlib would embed."""

    def savefig(self, *args: Any, **options: Any) -> None:
        with mpl.rc_context({"pdf.fonttype": 42, "ps.fonttype": 42}):
            super().savefig(*args, **options)

    def _repr_mimebundle_(self, **_: Any) -> Any:
        data, metadata = super()._repr_mimebundle_()
        metadata["image/png"]["width"] = PIXELS_ON_SCREEN
        return data, metadata


def draw(found: Findings) -> Picture:
    say, models = Numbers(found, minus="−"), ranked(found)[:MOST_MODELS]
    pairs = shown_pairs(found, MOST_PAIRS)[:MOST_MODELS]
    heights = [INCHES_A_MODEL * (len(models) + 1.5)]
    if pairs:
        heights.append(INCHES_A_PAIR * len(pairs))
    names = lettering.told_apart([name(model) for model in found.models], _short)
    short = dict(zip(found.models, names, strict=True))
    with drawing():
        figure = Plate(figsize=(WIDTH, sum(heights) + INCHES_A_PANEL * len(heights)))
        axes = figure.subplots(len(heights), squeeze=False, height_ratios=heights)[:, 0]
        _values(axes[0], found, say, models, short)
        if pairs:
            _gaps(axes[1], found, say, pairs, short)
        for text in figure.findobj(Text):
            text.set_fontsize(FONT_SIZE)
        borrow_fonts(figure)
        # Ticks are made when first drawn, and must be made while our style is in force.
        figure.draw_without_rendering()
    figure.sentence = _described(found, models, pairs)
    return figure


def _values(ax: Axes, found: Findings, say: Numbers, models: list[Hashable], short: Labels) -> None:
    scale, labels, given = 100 if say.percent else 1, [], list(found.models)
    crowded = len(models) > MANY_MODELS
    for row, model in enumerate(models):
        value = found.models[model].value
        look = given.index(model) if len(given) <= len(COLOURS) else 0
        # Many models spread the axis, and then a dot would hide its interval.
        marker = "|" if crowded else style.MARKERS[look]
        _interval(ax, row, value, scale, color=COLOURS[look], marker=marker)
        ends = "no interval" if value.reason else say.ends(value)
        labels.append(say.value(value.estimate) + ("" if crowded else f" ({ends})"))
    _label_rows(ax, [short[model] for model in models], labels, headroom=1.2)
    if found.baseline is not None and math.isfinite(found.baseline):
        _baseline(ax, scale * found.baseline, f"Baseline {say.value(found.baseline)}")
    low, high = ax.get_xlim()
    spare, measure = 0.02 * (high - low), found.measure
    ax.set_xlim(
        max(low, scale * measure.lowest - spare), min(high, scale * measure.highest + spare)
    )
    if say.percent:
        ax.xaxis.set_major_formatter(lambda x, _: f"{number(x)}%")
    ax.set_xlabel(f"{capital(_short(say.noun))}, with {say.interval}")
    some = len(models) < len(found.models)
    which = f"The best {len(models)} of {len(found.models)}" if some else "Each model"
    ax.set_title(f"{which} ({conclusion.direction(found).lower()[:-1]})")


def _baseline(ax: Axes, place: float, words: str) -> None:
    """A line if it is near. A distant one would squeeze the intervals out of sight."""
    low, high = ax.get_xlim()
    if low - (high - low) / 2 <= place <= high + (high - low) / 2:
        (line,) = ax.plot([place, place], [ax.get_ylim()[0], -0.6], **style.BASELINE)
        line.set_linewidth(1.2)
    else:
        words = f"← {words}" if place < low else f"{words} →"
    low, high = ax.get_xlim()
    share = min(max((place - low) / (high - low), 0.01), 0.99)
    side = "left" if share < 1 / 3 else "right" if share > 2 / 3 else "center"
    where = ax.get_yaxis_transform()
    ax.text(share, -1.1, words, transform=where, ha=side, va="center", color=style.MUTED)


def _gaps(ax: Axes, found: Findings, say: Numbers, pairs: list[Names], short: Labels) -> None:
    labels, scale = [], 100 if say.percent else 1
    for row, names in enumerate(pairs):
        pair = found.pairs[names]
        look = {"marker": "D", "markerfacecolor": style.INK if pair.significant else "white"}
        _interval(ax, row, pair.difference, scale, color=style.INK, **look)
        labels.append(f"{say.gap(pair.difference.estimate)} ({say.pvalue(pair.pvalue)})")
    ax.axvline(0, color=style.MUTED, linewidth=0.8, zorder=1)
    _label_rows(ax, [f"{short[b]}\nminus {short[a]}" for a, b in pairs], labels)
    ax.set_xlabel(f"Gap{' in points' if say.percent else ''}, with {say.interval}")
    which = "Each pair" if len(pairs) == len(found.pairs) else "Nearest rivals"
    if found.plan.reference is not None:
        which = "From the reference"
    ax.set_title(f"{which} (filled if significant)")


def _interval(ax: Axes, row: int, interval: Interval, scale: float, **look: Any) -> None:
    ends = [scale * interval.low, scale * interval.high]
    ax.plot(ends, [row, row], color=look["color"], linewidth=1.5, solid_capstyle="butt")
    if math.isfinite(interval.estimate):
        ax.plot(
            scale * interval.estimate, row, markersize=6 if look["marker"] == "|" else 4, **look
        )


def _label_rows(ax: Axes, names: list[str], values: list[str], headroom: float = 0) -> None:
    """Names down the left, and numbers down the right."""
    ax.set_yticks(range(len(names)), names)
    ax.set_ylim(len(names) - 0.4, -0.5 - headroom)
    right = ax.secondary_yaxis("right")
    right.set_yticks(range(len(names)), values)
    for side in (ax, right):
        side.tick_params(labelsize=FONT_SIZE)
        side.tick_params(axis="y", length=0, pad=5)
        side.spines[["left", "right"]].set_visible(False)
    ax.grid(axis="y", linewidth=0.5)
    longest = max(len(number(float(f"{end:.3g}"))) for end in ax.get_xlim())
    ax.xaxis.set_major_locator(MaxNLocator(4 if longest < 7 else 2, steps=[1, 2, 5, 10]))
    ax.xaxis.set_major_formatter(lambda x, _: number(x))


def _short(whole: str) -> str:
    """A name too long for the margin loses its middle, since versions differ at their ends."""
    words, kept = whole, min(len(whole) // 2, 30)
    while lettering.width(words) * FONT_SIZE / style.FONT_SIZE > WIDEST_NAME:
        words, kept = f"{whole[:kept]}…{whole[-kept:]}", kept - 1
    return words


def _described(found: Findings, models: list[Hashable], pairs: list[Names]) -> str:
    say = Numbers(found)
    values = [f"{name(m)} {say.value(found.models[m].value.estimate)}" for m in models]
    sentences = [
        f"{conclusion.title(found)[:-1]}: {series(values)}.",
        conclusion.baseline(found, say),
    ]
    if pairs:
        significant = sum(found.pairs[names].significant for names in pairs)
        sentences.append(f"Significant gaps: {significant} of the {len(pairs)} shown.")
    return " ".join(filter(None, sentences))
