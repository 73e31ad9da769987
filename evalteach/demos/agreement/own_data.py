"""The two tables and the ruler for ratings of your own."""

from functools import partial

import numpy as np
from numpy.random import Generator

from evalteach.demos.agreement.numbers import WEIGHTS, Agreement, Codes, compare
from evalteach.demos.agreement.picture import describe, draw, panels
from evalteach.live import Choice, Demo, Guess, Place, Switch, lettering
from evalteach.live.controls import Control
from evalteach.stats import inputs
from evalteach.stats.inputs import Coded, Labels

MOST_LABELS = 2000
MOST_LINES = 10
LABEL_ROOM = 80  # in points


def adapt(a: Labels, b: Labels, *, order: Labels = None) -> Demo:
    """The agreement and Cohen's kappa of your own two raters, beside what chance would give.

    `a` and `b` hold each rater's label for the same cases. If the labels lie on a scale, list them
    from one end to the other in `order`, and the demo will offer weights. The tables have ten
    lines, so labels may share one; the scores use them all.
    """
    coded = inputs.labels(a=a, b=b) if order is None else inputs.ordered("order", order, a=a, b=b)
    if len(coded.classes) > MOST_LABELS:
        raise ValueError(
            f"a and b have {len(coded.classes):,} different labels, and the demo takes at most "
            f"{MOST_LABELS:,}. Check that neither is a column of ids. If they are labels, "
            "stats.cohen_kappa will take them all."
        )
    line_of, names = _commonest(coded) if order is None else _bands(coded)
    first, second = coded.codes
    # Sorting first makes the shuffle the same whatever the order of the caller's rows.
    dealt = np.sort(first), np.random.default_rng(0).permutation(np.sort(second))
    offered = WEIGHTS[:1] if order is None else WEIGHTS
    views = {
        (weights, shuffled): compare(one, other, weights, line_of)
        for weights in offered
        for shuffled, (one, other) in {False: (first, second), True: dealt}.items()
    }

    def compute(_: Generator, *, shuffled: bool, weights: str = "none") -> Agreement:
        return views[weights, shuffled]

    controls: dict[str, Control] = {"shuffled": Switch("Shuffle B's labels")}
    presets: dict[str, dict[str, object]] = {"As rated": {}, "B shuffled": {"shuffled": True}}
    if order is not None:
        controls = {"weights": Choice("Weights", WEIGHTS, "none"), **controls}
        presets["Part marks"] = {"weights": "quadratic"}
    return Demo(
        "Your two raters, and what chance would do",
        controls,
        compute,
        partial(panels, names=names),
        draw,
        describe,
        presets=presets,
        question="Suppose that these raters used each label as often as they did, but never looked "
        "at the cases. On what share of the cases would they agree, on average?",
        guess=Guess(lambda result: result.chance.agreement, unit="%", place=Place(2, "y")),
        random=False,
    )


def _commonest(coded: Coded) -> tuple[Codes, list[str]]:
    """Each label's line of the table, and the lines' names. The rarest share the last line."""
    used = np.bincount(np.concatenate(coded.codes))
    by_use = np.argsort(-used, kind="stable")
    kept = np.sort(by_use if len(used) <= MOST_LINES else by_use[: MOST_LINES - 1])
    return lettering.table_lines(coded.classes, kept, LABEL_ROOM, "{:,}".format)


def _bands(coded: Coded) -> tuple[Codes, list[str]]:
    """The same for an ordered scale, where neighbours share a line if there are too many."""
    labels = [str(label) for label in coded.classes]
    per_line = -(-len(labels) // MOST_LINES)
    bands = [labels[start : start + per_line] for start in range(0, len(labels), per_line)]
    ends = list(dict.fromkeys(end for band in bands for end in (band[0], band[-1])))
    shorten = partial(lettering.fitted, room=LABEL_ROOM if per_line == 1 else LABEL_ROOM / 2)
    short = dict(zip(ends, lettering.told_apart(ends, shorten), strict=True))
    names = [" to ".join(short[end] for end in band[:1] + band[1:][-1:]) for band in bands]
    return np.arange(len(labels)) // per_line, names
