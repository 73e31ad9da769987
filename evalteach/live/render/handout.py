"""A demo for a slide or a paper, with its settings written over it: a still or an animation."""

import io
import textwrap
from typing import Any

import numpy as np
from matplotlib.lines import Line2D
from matplotlib.transforms import Bbox
from PIL import Image

from evalteach.live import style
from evalteach.live.controls import Slider
from evalteach.live.render import picture, still
from evalteach.live.scene import Scene

_STOPS = 20
_LINE = 0.24  # inches
_SLIDER_ROOM = 0.45  # inches


def image(scene: Scene, kind: str) -> bytes:
    """A PNG, PDF or SVG file."""
    return _drawn(scene, kind, 200, _settings(scene))


def gif(scene: Scene) -> bytes:
    """The lead slider moving to each end and back to where it began, or the presets in turn."""
    lead = next((name for name, each in scene.controls.items() if isinstance(each, Slider)), None)
    views = _sweep(scene, lead) if lead else _presets(scene)
    captions = [_settings(view, lead) for _, view in views]
    last, rows = len(views) - 1, max(map(len, captions))
    drawn = [
        _drawn(view, "png", 90, lines + [""] * (rows - len(lines)), (words, k / max(last, 1)))
        for k, ((words, view), lines) in enumerate(zip(views, captions, strict=True))
    ]
    stills = [picture.with_palette(Image.open(io.BytesIO(png))) for png in drawn]
    start = [view.settings for _, view in views].index(scene.settings)
    loop = [*range(last + 1), *(range(last - 1, 0, -1) if lead else ())]
    order = loop[start:] + loop[:start]
    pauses = [1500 if not lead or k in (0, last) else 250 for k in order]
    stream = io.BytesIO()
    first, *rest = (stills[k] for k in order)
    first.save(
        stream, "gif", save_all=True, append_images=rest, duration=[1500, *pauses[1:]], loop=0
    )
    return stream.getvalue()


def _sweep(scene: Scene, lead: str) -> list[tuple[str, Scene]]:
    slider: Any = scene.controls[lead]
    places = np.linspace(0, len(slider.values) - 1, _STOPS).round().astype(int)
    stops = sorted({*(slider.values[place] for place in places), scene.settings[lead]})
    return [(f"{slider.label}: {slider.text(stop)}", scene(**{lead: stop})) for stop in stops]


def _presets(scene: Scene) -> list[tuple[str, Scene]]:
    opening = [] if scene.settings in scene.presets.values() else [("At the start", scene())]
    return [*opening, *((name, scene(**settings)) for name, settings in scene.presets.items())]


def _settings(scene: Scene, but: str | None = None) -> list[str]:
    shown = [
        f"{control.label}: {control.text(scene.settings[name])}"
        for name, control in scene.controls.items()
        if name != but and not scene.covered
    ]
    return textwrap.wrap("  ·  ".join(shown), 100)


def _drawn(
    scene: Scene, kind: str, dpi: int, lines: list[str], slider: tuple[str, float] | None = None
) -> bytes:
    stream = io.BytesIO()
    with picture.drawing():
        figure = still.figure(scene)
        width, height = figure.get_size_inches()
        top = height + _LINE * len(lines)
        for k, line in enumerate(lines):
            figure.text(0.02, (top - _LINE * (k + 0.55)) / height, line, va="center")
        if slider:
            (words, share), y = slider, (top + _SLIDER_ROOM / 2) / height
            figure.text(0.02, y, words, va="center", weight="bold")
            figure.add_artist(Line2D([0.45, 0.96], [y, y], color=style.FAINT, linewidth=5))
            figure.add_artist(Line2D([0.45 + 0.51 * share], [y], marker="o", ms=13))
            top += _SLIDER_ROOM
        picture.borrow_fonts(figure)
        figure.savefig(stream, format=kind, dpi=dpi, bbox_inches=Bbox.from_bounds(0, 0, width, top))
    return stream.getvalue()
