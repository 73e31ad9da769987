"""Many marks as one artist. A patch for each bar or tile would make a slider crawl."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.patches import PathPatch
from matplotlib.path import Path
from matplotlib.ticker import NullLocator, PercentFormatter
from numpy.typing import ArrayLike

from evalteach.live.render.reuse import reusable

_RECTANGLE = [Path.MOVETO, Path.LINETO, Path.LINETO, Path.LINETO, Path.CLOSEPOLY]


@reusable
def boxes(
    ax: Axes, left: ArrayLike, bottom: ArrayLike, width: ArrayLike, height: ArrayLike, **look: Any
) -> Artist | None:
    """Rectangles of one look, such as bars or blocks. Those with no area are left out."""
    sides = np.array(np.broadcast_arrays(left, bottom, width, height), float).reshape(4, -1)
    x, y, w, h = sides[:, sides[2] * sides[3] != 0]
    if not len(x):
        return None
    corners = np.array([[x, y], [x + w, y], [x + w, y + h], [x, y + h], [x, y]])
    path = Path(corners.transpose(2, 0, 1).reshape(-1, 2), np.tile(_RECTANGLE, len(x)))
    return ax.add_artist(PathPatch(path, **{"linewidth": 0, **look}))


def segments(
    ax: Axes, x0: ArrayLike, y0: ArrayLike, x1: ArrayLike, y1: ArrayLike, **look: Any
) -> None:
    """Straight lines of one look, each from (x0, y0) to (x1, y1)."""
    ends = np.array(np.broadcast_arrays(x0, x1, np.nan, y0, y1, np.nan), float).reshape(2, 3, -1)
    ax.plot(ends[0].T.ravel(), ends[1].T.ravel(), **{"solid_capstyle": "butt", **look})


def percent_axis(*axes: Any) -> None:
    """Show shares as percentages: `percent_axis(ax.xaxis)`."""
    for axis in axes:
        axis.set_major_formatter(PercentFormatter(1, decimals=0))


def log_axis(axis: Any, ticks: Sequence[float]) -> None:
    """A logarithmic scale marked with plain numbers: `log_axis(ax.xaxis, [10, 100])`."""
    axis.axes.set(**{f"{axis.axis_name}scale": "log"})
    axis.set_ticks(ticks, [f"{tick:,g}" for tick in ticks])
    axis.set_minor_locator(NullLocator())


def spread(heights: ArrayLike, gap: float, low: float, high: float) -> list[float]:
    """Move labels the least that keeps them `gap` apart, in order, and from `low` to `high`.

    >>> spread([5, 5, 9], gap=2, low=0, high=10)
    [4.0, 6.0, 9.0]
    """
    wanted = np.asarray(heights, float)
    order = np.argsort(wanted, kind="stable")
    room = gap * np.arange(len(wanted))
    packed = wanted[order] - room
    upward, downward = np.maximum.accumulate(packed), np.minimum.accumulate(packed[::-1])[::-1]
    placed = np.clip((upward + downward) / 2, low, high - room[-1]) + room
    return placed[np.argsort(order)].tolist()
