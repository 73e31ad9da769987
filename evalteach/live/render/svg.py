"""matplotlib's SVG renderer, made quick, brief and safe to put inside a web page."""

import io
import re
from collections.abc import Iterable
from contextlib import nullcontext
from copy import copy
from functools import lru_cache
from typing import Any, NamedTuple
from zlib import crc32

import matplotlib as mpl
import numpy as np
from matplotlib.artist import Artist
from matplotlib.backend_bases import RendererBase
from matplotlib.backends.backend_svg import RendererSVG
from matplotlib.font_manager import FontProperties
from matplotlib.textpath import TextToPath
from matplotlib.transforms import Affine2D

from evalteach.live import style

WIDTH, HEIGHT = (round(72 * inches, 1) for inches in style.DEMO_SIZE)

# Stands before every id until the player swaps it for a prefix that no other picture has.
OWNER = "\x01"
_GAP = "\x00"
_TEXT = re.compile(r"(?<=>)([^<]+)(?=</text>)")
_UNPRINTABLE = re.compile(r"[\x00-\x1f]")
_UNWANTED = re.compile(
    r"""<!--.*?--> | transform="rotate\(-?0 [^"]*"|; font-family: 'DejaVu Sans'"""
)
# A hundredth of a point is plenty for a length, even a hairline's. Factors keep their digits.
_FACTOR = re.compile(r"(matrix\(.*?\)|scale\(.*?\)|opacity: [\d.]+)")
_LENGTH = re.compile(r"(\.\d\d)\d+")
_AS_ZEROS = str.maketrans("123456789", "0" * 9)
_SHORTER = [
    (" L ", "L"),
    (" M ", "M"),
    (" C ", "C"),
    (" z", "z"),
    ("> <", "><"),
    (": ", ":"),
    ("; ", ";"),
    (' id="', f' id="{OWNER}'),
    ("url(#", f"url(#{OWNER}"),
    ('href="#', f'href="#{OWNER}'),
]


@lru_cache(maxsize=4096)
def _measure(text: str, font: FontProperties, ismath: Any) -> tuple[float, float, float]:
    return TextToPath().get_text_width_height_descent(text, font, ismath)


class Rendered(NamedTuple):
    """One artist's elements, and what they need of a renderer if they are to be used again."""

    elements: str
    stamps: range
    clips: dict[Any, Any]


class Renderer(RendererSVG):
    def __init__(self) -> None:
        self._stream = io.StringIO()
        super().__init__(WIDTH, HEIGHT, self._stream, image_dpi=144, metadata=_NO_METADATA)
        self._stream.seek(0)  # the document's head is not wanted
        self._clipd: dict[Any, Any]
        self.stamps, self._artist = 0, ""

    def paint(self, artist: Artist) -> Rendered:
        for part in artist.findobj(lambda part: part.get_agg_filter() is not None):
            raise ValueError(f"A demo cannot draw a {type(part).__name__} that has an agg_filter.")
        first, earlier, self._clipd = self.stamps, self._clipd, {}
        artist.draw(self)
        clips, self._clipd = self._clipd, earlier | self._clipd
        return Rendered(self.take(), range(first, self.stamps), clips)

    def take(self) -> str:
        """What has been written since the last time."""
        written = self._stream.getvalue()[: self._stream.tell()]
        self._stream.seek(0)
        self._stream.truncate()
        return _tidy(written)

    def _make_id(self, type: str, content: Any) -> str:
        """Every mark on a panel has the same clip, whose name is slow to work out."""
        is_box = type == "p" and len(content) == 4
        return _box_name(content) if is_box else super()._make_id(type, content)  # type: ignore[misc]

    def _make_flip_transform(self, transform: Any) -> Any:
        return transform + _FLIP

    def open_group(self, s: str, gid: str | None = None) -> None:
        """Nothing refers to the groups, so they are left out. An error may need the name."""
        self._artist = s

    def close_group(self, s: str) -> None:
        """See `open_group`."""

    def get_text_width_height_descent(
        self, s: str, prop: FontProperties, ismath: Any
    ) -> tuple[float, float, float]:
        """matplotlib remembers these for one renderer only, and each frame has a new one."""
        if prop.get_family() == [style.FONT] and not ismath:
            s = s.translate(_AS_ZEROS)  # in this font every digit takes the same room
        return _measure(s, prop.copy(), ismath)

    def draw_text(
        self,
        gc: Any,
        x: float,
        y: float,
        s: str,
        prop: FontProperties,
        angle: float,
        ismath: Any = False,
        mtext: Any = None,
    ) -> None:
        """Maths and other fonts are sent as shapes, since the browser may lack their letters."""
        plain = not ismath and prop.get_family() == [style.FONT]
        with nullcontext() if plain else mpl.rc_context({"svg.fonttype": "path"}):
            super().draw_text(gc, x, y, s, prop, angle, ismath, mtext)

    def draw_path(self, gc: Any, path: Any, transform: Any, rgbFace: Any = None) -> None:
        """Hatching is painted apart, or it would be faded by the face's alpha and its own."""
        if not gc.get_hatch():
            return super().draw_path(gc, path, transform, rgbFace)
        face, hatching = copy(gc), copy(gc)
        face.set_hatch(None)
        hatching.set_alpha(None)
        hatching.set_linewidth(0)
        super().draw_path(face, path, transform, rgbFace)
        super().draw_path(hatching, path, transform)

    def draw_path_collection(self, gc: Any, *arguments: Any, **options: Any) -> None:
        """The base class sends each hatched shape through `draw_path`."""
        painter = RendererBase if gc.get_hatch() else RendererSVG
        painter.draw_path_collection(self, gc, *arguments, **options)

    def draw_quad_mesh(self, *arguments: Any, **options: Any) -> None:
        """With smoothed edges, the background would show between the cells."""
        self.writer.start("g", style="shape-rendering:crispEdges")
        super().draw_quad_mesh(*arguments, **options)
        self.writer.end("g")

    def draw_gouraud_triangles(self, *_: Any, **__: Any) -> None:
        """matplotlib's SVG for these comes out in other colours."""
        raise ValueError(f"A demo cannot draw a {self._artist} with Gouraud shading.")

    def draw_markers(
        self,
        gc: Any,
        marker_path: Any,
        marker_trans: Any,
        path: Any,
        trans: Any,
        rgbFace: Any = None,
    ) -> None:
        """Stamp one shape along an unseen line: 11 bytes a point, where matplotlib needs 100."""
        points = trans.transform(path.vertices)
        if len(points) == 1:  # such as the one shape of a `fill_between`, which is placed at (0, 0)
            shift = Affine2D().translate(*points[0])
            self.draw_path(gc, marker_path, marker_trans + shift, rgbFace)
            return
        points = points[np.isfinite(points).all(axis=1)]
        if (panel := gc.get_clip_rectangle()) is not None:
            reach = abs(marker_trans.transform(marker_path.vertices)).max(initial=0)
            seen = panel.padded(reach + gc.get_linewidth())
            points = points[((points >= seen.min) & (points <= seen.max)).all(axis=1)]
        if not len(points):
            return
        self.stamps += 1
        name = f"s{self.stamps}"
        unclipped = self.new_gc()
        unclipped.copy_properties(gc)
        unclipped.set_clip_rectangle(None)
        unclipped.set_clip_path(None)
        self.writer.start("marker", id=name, markerUnits="userSpaceOnUse", overflow="visible")
        self.draw_path(unclipped, marker_path, marker_trans + _TO_ORIGIN, rgbFace)
        self.writer.end("marker")
        places = [f"{x:.1f},{HEIGHT - y:.1f}" for x, y in points.tolist()]
        # Browsers ignore a line of one point, so the last is given twice and the end left bare.
        self.writer.element(
            "polyline",
            points=" ".join([*places, places[-1]]),
            style=f"fill:none;marker:url(#{name});marker-end:none",
            **self._get_clip_attrs(gc),  # type: ignore[attr-defined]
        )


@lru_cache(maxsize=1024)
def _box_name(box: tuple[float, ...]) -> str:
    return f"p{crc32(np.array(box).tobytes()):x}"


_FLIP = Affine2D().scale(1, -1).translate(0, HEIGHT)
_NO_METADATA = dict.fromkeys(["Date", "Creator", "Format", "Type"])
_TO_ORIGIN = Affine2D().translate(0, HEIGHT)  # `draw_path` counts down from the top


def render(artists: Iterable[Artist], kept: dict[Artist, Rendered | None] | None = None) -> str:
    """The SVG elements that draw these artists, whose figure has 72 dots an inch.

    An artist in `kept` is rendered only if nothing is kept for it yet, and the result is put there.
    """
    renderer, kept = Renderer(), kept or {}
    elements = []
    for artist in artists:
        known = kept.get(artist)
        if known and (not known.stamps or known.stamps.start == renderer.stamps):
            renderer.stamps += len(known.stamps)
            renderer._clipd |= known.clips
        else:
            known = renderer.paint(artist)
            # Letters as shapes, hatching and odd clips are defined by the first that has them.
            is_whole = "<use" not in known.elements and "fill:url" not in known.elements
            if artist in kept and is_whole and all(len(clip) == 4 for clip in known.clips):
                kept[artist] = known
        elements.append(known.elements)
    renderer.finalize()
    return "".join(elements) + renderer.take().removesuffix("</svg>")


def _tidy(written: str) -> str:
    pieces = _TEXT.split(written) if "</text>" in written else [written]
    markup = _GAP.join(pieces[::2])  # the words stay out of it: they may look like markup
    between = _FACTOR.split(_UNWANTED.sub("", " ".join(markup.split())))
    between[::2] = ["".join(_LENGTH.split(each)) for each in between[::2]]
    markup = "".join(between)
    for long, short in _SHORTER:
        markup = markup.replace(long, short)
    pieces[::2] = markup.strip().split(_GAP)
    pieces[1::2] = [_UNPRINTABLE.sub(" ", words) for words in pieces[1::2]]
    return "".join(pieces)
