"""Marks that come again in a later frame, which are then neither made nor rendered again.

A page holds thousands of frames, and most labels and lines in one are also in another.
"""

import io
import operator
import pickle
from collections.abc import Callable, Sequence
from functools import partial, wraps
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.text import Text
from matplotlib.transforms import Transform

from evalteach.live.render import svg

# This file uses private names of matplotlib's: tests/live/test_reuse.py says when they change.
CYCLE_OF = {
    "plot": "_get_lines",
    "stairs": "_get_lines",
    "fill": "_get_patches_for_fill",
    "fill_between": "_get_patches_for_fill",
}
_METHODS = ("text", "annotate", "axvline", "axhline", "axvspan", *CYCLE_OF)
_MOST_CALLS = 6_000  # about 50 MB


def reusable(make: Callable[..., Any]) -> Callable[..., Any]:
    """For a function that adds one mark to a panel and returns it, going by its arguments alone."""

    @wraps(make)
    def add(ax: Axes, /, *args: Any, **options: Any) -> Any:
        if memory := vars(ax).get("_memory"):
            return memory.call(ax, make.__qualname__, partial(make, ax), *args, **options)
        return make(ax, *args, **options)

    return add


class _Describer(pickle.Pickler):
    """Writes down a call's arguments. Of a figure's own objects, it takes only a panel's scales."""

    scales: set[int]

    def reducer_override(self, value: Any) -> Any:
        if type(value) is np.float64:  # numpy's own ways take several times as long
            return float, (float(value),)
        if type(value) is np.ndarray and value.dtype.kind in "biuf":
            return tuple, ((value.dtype.str, value.shape, value.tobytes()),)
        if not isinstance(value, Artist | Transform):
            return NotImplemented
        if id(value) not in self.scales:
            raise pickle.PicklingError
        return int, (id(value),)


class Memory:
    """From now on, a call that is repeated on these panels gives back the mark that it made."""

    def __init__(self, every_axes: Sequence[Axes]) -> None:
        self._resting: dict[bytes, tuple[Artist, bool, svg.Rendered]] = {}  # the oldest first
        self._lent: dict[Artist, tuple[bytes, bool, list[Any]]] = {}
        self.rendered: dict[Artist, svg.Rendered | None] = {}
        self._scales = {
            id(scale)
            for ax in every_axes
            for scale in (ax.transAxes, ax.get_xaxis_transform(), ax.get_yaxis_transform())
        }
        for ax in every_axes:
            vars(ax)["_memory"] = self
            for name in _METHODS:
                setattr(ax, name, partial(self.call, ax, name, getattr(ax, name)))

    def call(
        self, ax: Axes, name: str, method: Callable[..., Any], /, *args: Any, **options: Any
    ) -> Any:
        cycles = _cycles(ax, name)
        describer = _Describer(stream := io.BytesIO())
        describer.scales = self._scales
        try:
            describer.dump((id(ax), name, cycles, args, options))
        except (pickle.PicklingError, TypeError, AttributeError):
            return method(*args, **options)
        if (call := stream.getvalue()) in self._resting:
            mark, is_listed, self.rendered[mark] = self._resting.pop(call)
            vars(ax)["_children"].append(mark)
        else:
            made = method(*args, **options)
            is_listed = isinstance(made, list)
            if not made or (is_listed and len(made) != 1) or _cycles(ax, name) != cycles:
                return made
            mark = made[0] if is_listed else made
            self.rendered[mark] = None
        for part in _parts(mark):
            part.stale = False
        self._lent[mark] = call, is_listed, _state(mark)
        return [mark] if is_listed else mark

    def drop_changed(self) -> None:
        """`draw` may have gone on to change a mark, which its call then no longer describes."""
        for mark, (*_, before) in self._lent.items():
            now = _state(mark)
            if len(now) != len(before) or not all(map(operator.is_, now, before)):
                self.rendered.pop(mark, None)

    def put_away(self, mark: Artist) -> bool:
        """Take a mark off its panel, if it can be used again."""
        lent, rendered = self._lent.pop(mark, None), self.rendered.pop(mark, None)
        if not (lent and rendered):
            return False
        vars(mark.axes)["_children"].remove(mark)
        self._resting[lent[0]] = mark, lent[1], rendered
        if len(self._resting) > _MOST_CALLS:
            del self._resting[next(iter(self._resting))]
        return True


def _cycles(ax: Axes, name: str) -> bytes:
    """Where the panel's colours have got to. A call that takes the next one is always made anew."""
    return pickle.dumps(vars(ax)[CYCLE_OF[name]]) if name in CYCLE_OF else b""


def _parts(mark: Artist) -> list[Artist]:
    """A label's box and its arrow are artists too."""
    if not isinstance(mark, Text):
        return [mark]
    return [mark, *filter(None, [mark.get_bbox_patch(), vars(mark).get("arrow_patch")])]


def _state(mark: Artist) -> list[Any]:
    state: list[Any] = []
    for part in _parts(mark):
        state += vars(part).values()
    return state
