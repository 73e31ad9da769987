"""A matplotlib figure as a notebook output with alt text."""

import base64
import io
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from contextvars import ContextVar
from typing import Any

from matplotlib import font_manager
from matplotlib.backend_bases import RendererBase
from matplotlib.figure import Figure
from matplotlib.text import Text
from PIL import Image

from evalteach.live import style

Bundle = tuple[dict[str, Any], dict[str, Any]]

_DRAWING = ContextVar("drawing", default=False)
_DOTS_PER_INCH = 144
_SHOWN_PER_INCH = 90
_OTHER_SCRIPTS = ("Noto Sans", "Arial Unicode", "PingFang", "Microsoft YaHei", "Nirmala UI")


class Picture(Figure):
    """A figure that shows in a notebook without pyplot, with its sentence as alt text."""

    sentence = ""

    def draw(self, renderer: RendererBase) -> None:
        with nullcontext() if _DRAWING.get() else style.for_painting():
            super().draw(renderer)

    def _repr_mimebundle_(self, **_: Any) -> Bundle:
        return bundle(self, self.sentence)


@contextmanager
def _any_script() -> Iterator[None]:
    """Make no complaint about letters that matplotlib's font lacks.

    A browser draws the live picture, and finds such letters in fonts of its own.
    """
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from|Matplotlib currently does not")
        yield


@contextmanager
def drawing() -> Iterator[None]:
    """The conditions under which a demo is drawn. They are set up once, by the outermost call."""
    if _DRAWING.get():
        yield
        return
    with style.applied(), _any_script():
        token = _DRAWING.set(True)
        try:
            yield
        finally:
            _DRAWING.reset(token)


def borrow_fonts(figure: Figure) -> None:
    """Let text beyond the European scripts fall back on the fonts that this machine has."""
    foreign = [text for text in figure.findobj(Text) if _beyond_europe(text.get_text())]
    if foreign:
        installed = sorted(font_manager.get_font_names())
        spare = [name for name in installed if name.startswith(_OTHER_SCRIPTS)]
        for text in foreign:
            text.set_fontfamily([*text.get_fontfamily(), *spare])


def _beyond_europe(text: str) -> bool:
    return any("\u0700" <= letter < "\u1d00" or letter >= "\u2e80" for letter in text)


def png(figure: Figure, dpi: float) -> bytes:
    stream = io.BytesIO()
    quick = {"compress_level": 3}  # half the time of the default, for a twentieth more bytes
    with _any_script():
        figure.savefig(stream, format="png", dpi=dpi, metadata={"Software": None}, pil_kwargs=quick)
    return stream.getvalue()


def with_palette(original: Image.Image, quickly: bool = False) -> Image.Image:
    """The same picture in few colours: 128 that are refined, or `quickly` 256 that are not."""
    clear = original.convert("RGBA")
    # On white, dark letters can be read in a dark theme too.
    image = Image.alpha_composite(Image.new("RGBA", clear.size, "white"), clear).convert("RGB")
    colours, rounds = (256, 0) if quickly else (128, 1)
    return image.quantize(colours, Image.Quantize.MAXCOVERAGE, rounds, dither=Image.Dither.NONE)


def bundle(figure: Figure, sentence: str) -> Bundle:
    """The data and metadata of a notebook output: the picture, described by the sentence."""
    encoded = base64.b64encode(png(figure, _DOTS_PER_INCH)).decode()
    width = round(figure.get_figwidth() * _SHOWN_PER_INCH)
    return (
        {"text/plain": sentence, "image/png": encoded},
        {"image/png": {"alt": sentence, "width": width}},
    )


def show(description: str) -> None:
    """Like `plt.show()`, with a description of the figure for readers who cannot see it."""
    from IPython.display import display
    from matplotlib import pyplot  # noqa: TID251

    if not pyplot.get_fignums():
        raise ValueError("There is no figure to show. Draw one first, in the same cell.")
    figure = pyplot.gcf()
    data, metadata = bundle(figure, description)
    pyplot.close(figure)
    display(data, metadata=metadata, raw=True)
