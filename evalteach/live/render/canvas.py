"""A demo's panels, laid out once and then frozen, and the marks that `draw` adds to them."""

import re
from collections.abc import Callable, Iterable
from typing import Any

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.text import Text

from evalteach.live import style
from evalteach.live.render import svg
from evalteach.live.render.picture import Picture
from evalteach.live.scene import Panels

_MATPLOTLIBS_NUMBER = re.compile(r"\$\\mathdefault\{[^$]*\}\$")


def _typeset_numbers(texts: Iterable[Text]) -> None:
    """A demo's text is not parsed as maths, but matplotlib writes powers of ten in that way."""
    for text in texts:
        if _MATPLOTLIBS_NUMBER.fullmatch(text.get_text()):
            text.set_parse_math(True)


class Canvas:
    def __init__(self, panels: Panels, dpi: float) -> None:
        self.panels = panels
        self.figure = Picture(figsize=style.DEMO_SIZE, dpi=dpi)
        axes = panels(self.figure)
        if isinstance(axes, Axes) or axes is None:
            raise TypeError(f"panels must return a list of the axes to draw on, not {axes!r}.")
        self.axes = list(axes)
        self.every_axes = self.figure.findobj(Axes)  # with insets, which `figure.axes` leaves out
        if any(ax.name == "3d" for ax in self.every_axes):
            raise ValueError("A demo cannot draw an Axes3D. Use flat axes, such as for contours.")
        self._typeset_ticks()
        if engine := self.figure.get_layout_engine():
            engine.execute(self.figure)
        self.figure.set_layout_engine("none")
        for ax in self.every_axes:
            ax.set_autoscale_on(False)
            ax.apply_aspect()
        self._typeset_ticks()  # the layout may have made room for more
        self._bare_outline = self._outline()

    def mark(self, draw: Callable[..., None], result: Any) -> list[Artist]:
        """Call `draw`, and return what it added, in the order in which to paint it."""
        known = set(self._parts())
        aspects = {ax: ax.get_aspect() for ax in self.every_axes}
        for part in known:
            part.stale = False
        draw(result, *self.axes)
        for ax, aspect in aspects.items():
            ax.set_aspect(aspect)  # `imshow` would reshape its panel
        parts = self._parts()
        marks = [part for part in parts if part not in known]
        touched = len(parts) - len(marks) != len(known) or any(part.stale for part in known)
        if self._outline() != self._bare_outline or (touched and self._looks_different(marks)):
            raise ValueError(
                "draw changed the limits, ticks, title or another part of a panel. The panels are "
                "drawn only once: set those in panels, and write words that change with ax.text."
            )
        _typeset_numbers(text for mark in marks for text in mark.findobj(Text))
        return marks

    def _typeset_ticks(self) -> None:
        for axis in self.figure.findobj(Axis):
            axis.get_offset_text().set_parse_math(True)
            axis.get_ticklabels(which="both")  # which writes them
        _typeset_numbers(self.figure.findobj(Text))

    def _parts(self) -> list[Artist]:
        axes = sorted(self.every_axes, key=Artist.get_zorder)
        return [
            part
            for holder in [*axes, self.figure]
            for part in sorted(holder.get_children(), key=Artist.get_zorder)
            if not isinstance(part, Axes)
        ]

    def _outline(self) -> list[Any]:
        """What can change without matplotlib marking any part as stale."""
        figure, axes = self.figure, self.every_axes
        return [
            (figure.get_suptitle(), figure.get_supxlabel(), figure.get_supylabel()),
            len(figure.axes),
            *((ax.viewLim.get_points().tolist(), ax.axison, ax.get_frame_on()) for ax in axes),
        ]

    def _looks_different(self, marks: list[Artist]) -> bool:
        """Slow, but sure: a part may have been set to what it was already."""
        shown = [mark for mark in marks if mark.get_visible()]
        for mark in shown:
            mark.set_visible(False)
        fresh = Canvas(self.panels, self.figure.dpi)
        different = svg.render([self.figure]) != svg.render([fresh.figure])
        for mark in shown:
            mark.set_visible(True)
        return different
