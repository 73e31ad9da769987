"""Where to cut a demo's picture so that it wraps on a phone, as a line of text would."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase
from matplotlib.figure import Figure
from matplotlib.legend import Legend
from matplotlib.transforms import Bbox

WIDEST = 450  # points, which on a screen of 390 pixels gives labels of over 10


class _Ink(NamedTuple):
    """Something that no cut may pass through."""

    box: Bbox
    artist: Artist


def parts(figure: Figure, renderer: RendererBase) -> list[list[float]]:
    """Each part's left, top, width and height, in reading order.

    If any part would still be too wide, the picture has to scroll anyway, and it stays whole.
    """
    ink = _measured([part for part in figure.get_children() if part is not figure.patch], renderer)
    whole = Bbox(figure.bbox.get_points())
    boxes = _cut(whole, ink, renderer)
    if any(box.width > WIDEST for box in boxes):
        boxes = [whole]
    sides = [(box.x0, whole.y1 - box.y1, box.width, box.height) for box in boxes]
    return np.round(sides, 1).tolist()


def _measured(artists: list[Artist], renderer: RendererBase) -> list[_Ink]:
    boxes = [(each.get_tightbbox(renderer), each) for each in artists if each.get_visible()]
    return [_Ink(box, each) for box, each in boxes if box and box.width > 0]


def _cut(room: Bbox, ink: list[_Ink], renderer: RendererBase) -> list[Bbox]:
    ink = [each for each in ink if room.overlaps(each.box)]
    # Around a panel, later frames may have marks where this one has none.
    if ink and not any(each.artist.axes for each in ink):
        inked = Bbox.union([each.box for each in ink]).padded(8)
        room = Bbox.intersection(room, inked) or room
    if room.width <= WIDEST:
        return [room]
    if gutters := [gutter for gutter in _gutters(ink, 0) if not _borrows_labels(gutter[1])]:
        x, _ = max(gutters, key=lambda gutter: _merit(room, *gutter))
        halves = [(room.x0, room.y0, x, room.y1), (x, room.y0, room.x1, room.y1)]
    elif gutters := list(_gutters(ink, 1)):
        y, _ = gutters[0]
        halves = [(room.x0, y, room.x1, room.y1), (room.x0, room.y0, room.x1, y)]
    else:
        finer = [piece for each in ink for piece in _pieces(each, renderer)]
        return _cut(room, finer, renderer) if len(finer) > len(ink) else [room]
    return [part for half in halves for part in _cut(Bbox.from_extents(*half), ink, renderer)]


def _gutters(ink: list[_Ink], axis: int) -> Iterator[tuple[float, Artist]]:
    """Each clear line across this axis, with the artist that comes after it."""
    reach = None
    for box, artist in sorted(ink, key=lambda each: each.box.min[axis]):
        if reach is not None and box.min[axis] > reach:
            yield (box.min[axis] + reach) / 2, artist
        reach = max(reach or 0, box.max[axis])


def _borrows_labels(artist: Artist) -> bool:
    """With `sharey`, only the first panel says what its heights or rows are."""
    if not isinstance(artist, Axes) or artist.get_yticklabels():
        return False
    return any(ax.get_yticklabels() for ax in artist.get_shared_y_axes().get_siblings(artist))


def _merit(room: Bbox, x: float, after: Artist) -> tuple[bool, bool, float]:
    """A panel with no label of its own up its side may need its neighbour's."""
    wider = max(x - room.x0, room.x1 - x)
    return wider <= WIDEST, isinstance(after, Axes) and bool(after.get_ylabel()), -wider


def _pieces(ink: _Ink, renderer: RendererBase) -> list[_Ink]:
    """A wide legend can be cut between its entries, and a wide bare panel between its marks."""
    artist = ink.artist
    if ink.box.width > WIDEST and isinstance(artist, Legend):
        entries = zip(artist.legend_handles, artist.get_texts(), strict=False)
        return [
            _Ink(Bbox.union([each.get_window_extent(renderer) for each in (key, words)]), words)
            for key, words in entries
            if key
        ]
    if ink.box.width > WIDEST and isinstance(artist, Axes) and not artist.axison:
        marks = [*artist.texts, *artist.lines, *artist.patches, *artist.collections, *artist.images]
        return _measured(marks, renderer)
    return [ink]
