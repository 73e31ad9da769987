"""One look for the whole course: each colour has one meaning.

The hues come from the palettes of Okabe and Ito and of Paul Tol, which were chosen with colour
blindness in mind. Always back a colour with a shape, a line style or a label.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from threading import RLock
from typing import Any

import matplotlib as mpl
import matplotlib.style
from cycler import cycler

MODEL_A = "#0072b2"  # also the only model, where there is one
MODEL_B = "#c77700"
MODEL_C = "#117733"
POSITIVE = "#aa3377"
NEGATIVE = "#2a9485"
TRAIN = "#6b8299"
VALIDATION = "#8a8a1f"
TEST = "#332288"
ALERT = "#cc3311"  # where to look: mistakes, false alarms, the tail of a distribution
INK = "#222222"
MUTED = "#666666"
FAINT = "#dddddd"

# Keyword arguments for a line: `ax.axvline(0.8, **style.TRUTH)`.
TRUTH: dict[str, Any] = {"color": INK, "linestyle": "--", "linewidth": 1.5}
BASELINE: dict[str, Any] = {"color": MUTED, "linestyle": ":", "linewidth": 2}
# Keyword arguments for a label that has to lie over other marks.
BACKED: dict[str, Any] = {"bbox": {"facecolor": "white", "alpha": 0.85, "linewidth": 0, "pad": 1.5}}

# For classes, clusters and features that have no meaning of their own.
CATEGORIES = ("#4477aa", "#ee6677", "#228833", "#b59f22", "#3aa6cc", "#aa4499", "#777777")
MARKERS = ("o", "s", "^", "D", "v", "P", "X")

# At this size and font, a picture 980 pixels wide has letters of 19.2 pixels: 2.5% of the
# height of a 1024x768 projector.
DEMO_SIZE = (8.5, 4.4)
FONT = "DejaVu Sans"
FONT_SIZE = 12

_COURSE: dict[Any, Any] = {
    "figure.figsize": (8.5, 3.6),
    "figure.facecolor": "white",  # opaque, so that a picture reads in a dark theme too
    "figure.constrained_layout.use": True,
    "figure.constrained_layout.h_pad": 0.08,
    "figure.constrained_layout.w_pad": 0.08,
    "font.family": [FONT],
    "font.size": FONT_SIZE,
    "text.color": INK,
    "axes.facecolor": "white",
    "axes.titlesize": FONT_SIZE,
    "axes.titleweight": "bold",
    "axes.labelcolor": INK,
    "axes.edgecolor": MUTED,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "axes.prop_cycle": cycler(color=[MODEL_A, MODEL_B, MODEL_C, MUTED]),
    "xtick.color": MUTED,
    "ytick.color": MUTED,
    "xtick.labelcolor": INK,
    "ytick.labelcolor": INK,
    "grid.color": FAINT,
    "lines.linewidth": 2,
    "legend.frameon": False,
}
_DEMO: dict[str, Any] = {
    "text.parse_math": False,  # a label such as "$5 to $9" is text
    "svg.fonttype": "none",
    "svg.hashsalt": "evalteach",
}
# JupyterLab may run a slider's callback in one thread while a cell runs in another.
_DRAWING = RLock()


def use() -> None:
    """Give the figures that you draw from now on the look of the course."""
    mpl.rcParams.update(_COURSE)


@contextmanager
def applied() -> Iterator[None]:
    """Draw a demo the same way whatever the user's own matplotlib settings are."""
    with _DRAWING:
        # Validating every setting again would take a tenth of a frame.
        changes: dict[Any, Any] = {k: v for k, v in _for_demos() if mpl.rcParams[k] is not v}
        with mpl.rc_context(changes):
            yield


@contextmanager
def for_painting() -> Iterator[None]:
    """What matplotlib looks up only as it saves a figure: colours like "C0", and room for ticks."""
    late: dict[Any, Any] = {name: _COURSE[name] for name in ("axes.prop_cycle", "font.size")}
    with _DRAWING, mpl.rc_context(late):
        yield


@cache
def _for_demos() -> list[tuple[Any, Any]]:
    with mpl.style.context(["default", _COURSE, _DEMO]):
        # Reading the backend would load pyplot.
        return [(key, mpl.rcParams[key]) for key in mpl.rcParams if key != "backend"]
