"""A demo as two SVG layers: the panels, drawn once, and the marks, drawn on each move."""

import pickle
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache, partial
from typing import Any

import numpy as np
from matplotlib.artist import Artist

from evalteach.live.controls import Place
from evalteach.live.render import picture, svg, wrapping
from evalteach.live.render.canvas import Canvas
from evalteach.live.render.reuse import CYCLE_OF, Memory
from evalteach.live.scene import Panels, Scene

# This file uses private names of matplotlib's: tests/test_borrowed_names.py says when they change.
_CYCLES = set(CYCLE_OF.values())


class _Stage(Canvas):
    """Panels on which marks are drawn, rendered and wiped. Nothing stays between frames."""

    def __init__(self, panels: Panels) -> None:
        super().__init__(panels, dpi=72)
        self.backdrop = svg.render([self.figure])
        for ax in self.every_axes:
            # The limits are fixed, and measuring each new mark would take a tenth of a frame.
            vars(ax).update(_update_line_limits=_skip, _update_patch_limits=_skip)
            # So is the panel's place, which matplotlib would work out again to clip each mark.
            vars(ax.patch)["get_transform"] = partial(_same, ax.patch.get_transform().frozen())
        self.cycles = {
            ax: pickle.dumps({name: vars(ax)[name] for name in _CYCLES}) for ax in self.every_axes
        }
        self.memory = Memory([])

    def rewind_cycles(self) -> None:
        """Give each frame its colours from where `panels` left off."""
        for ax, cycles in self.cycles.items():
            vars(ax).update(pickle.loads(cycles))


def _skip(_: Any) -> None:
    return None


def _same(value: Any) -> Any:
    return value


_kept = lru_cache(maxsize=32)(_Stage)


def _stage(scene: Scene) -> _Stage:
    with picture.drawing():
        return _kept(scene.panels)


def backdrop(scene: Scene) -> str:
    """The SVG elements of the lower layer: axes, ticks and titles."""
    return _stage(scene).backdrop


@contextmanager
def many(scene: Scene) -> Iterator[None]:
    """Within this, a demo's frames are the same, but quicker and at some cost in memory."""
    with picture.drawing():
        stage = _kept(scene.panels)
        stage.memory = Memory(stage.every_axes)
        try:
            yield
        finally:
            _kept.cache_clear()


def marks(scene: Scene, result: Any) -> str:
    """The SVG elements of the upper layer."""
    with _marked(scene, result) as (stage, added):
        return svg.render(added, stage.memory.rendered)


def parts(scene: Scene, result: Any) -> list[list[float]]:
    """The parts of the picture that a phone shows one under another."""
    with _marked(scene, result) as (stage, _):
        return wrapping.parts(stage.figure, svg.Renderer())


@contextmanager
def _marked(scene: Scene, result: Any) -> Iterator[tuple[_Stage, list[Artist]]]:
    """The stage with one frame's marks on it, which are wiped afterwards."""
    with picture.drawing():
        stage = _kept(scene.panels)
        stage.rewind_cycles()
        try:
            added = stage.mark(scene.draw, result)
            stage.memory.drop_changed()
            yield stage, added
        except BaseException:
            _kept.cache_clear()  # half a frame may be left on the stage
            raise
        for mark in added:
            # Contours take their labels with them.
            if not stage.memory.put_away(mark) and mark.figure:
                mark.remove()
        for ax in stage.every_axes:
            ax.containers.clear()


def rulers(scene: Scene, place: Place) -> list[dict[str, Any]]:
    """Each of a place's axes: its scale, and its panel's left, top, width and height as shares."""
    axes = _stage(scene).axes
    if not all(0 <= panel < len(axes) for panel in place.panels):
        raise ValueError(f"{place} names a panel outside 0 to {len(axes) - 1}.")
    found = []
    for ax in (axes[panel] for panel in place.panels):
        box, along = ax.get_position(), place.axis == "x"
        found.append(
            {
                "axis": place.axis,
                "box": np.round([box.x0, 1 - box.y1, box.width, box.height], 4).tolist(),
                "ends": list(map(float, ax.get_xlim() if along else ax.get_ylim())),
                "scale": ax.get_xscale() if along else ax.get_yscale(),
            }
        )
    return found


def positions(scene: Scene, result: Any, place: Place, values: Sequence[Any]) -> list[list[float]]:
    """How far along each of a place's axes these values lie, from 0 to 1 if they are on it."""
    if place.coordinate:
        values = [place.coordinate(result, value) for value in values]
    points, axes = np.column_stack([values, values]), _kept(scene.panels).axes
    shares = [(axes[k].transScale + axes[k].transLimits).transform(points) for k in place.panels]
    return np.clip(shares, -9, 9)[..., "xy".index(place.axis)].round(3).tolist()
