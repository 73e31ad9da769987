"""The player in a web page, with a frame stored for every combination of its controls."""

import base64
import gzip
import json
import math
import re
from collections.abc import Callable, Sequence
from html import escape
from itertools import product
from typing import Any

from evalteach.live import player
from evalteach.live.controls import Slider
from evalteach.live.player.board import Board, Position, Stops, all_stops, named_values
from evalteach.live.render import frames, svg
from evalteach.live.scene import Scene

Frames = dict[str, dict[Position, dict[str, Any]]]  # by the seed and stops, and then by position

_SCRIPT = player.script("grid") + (
    'for (const holder of document.querySelectorAll(".evalteach-stored")) '
    "new View(storedPlayer(holder), holder, { again: true });"
)
SAMPLES = 3
MOST_FRAMES = 1_800  # half a minute's drawing; only stops that are named take a page beyond it
LIMIT = 45_000
# Frames differ in a few of their elements, so each element is stored once.
_STARTS = ("<path ", "<text ", "<polyline ", "<image ", '"sentence"', '"places"')
_PACKED = re.compile(r'<script type="application/octet-stream">[^<]*</script>')


def document(scene: Scene) -> str:
    """A whole page that holds one demo."""
    title = scene.question if scene.covered else scene.title
    return (
        '<!DOCTYPE html><html lang="en"><head><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f'<link rel="icon" href="data:,"><title>{escape(title)}</title><style>{player.CSS}'
        "main { max-width: 58rem; margin: auto }</style></head><body>"
        f'<main>{embed(scene)}</main><script type="module">{_SCRIPT}</script></body></html>'
    )


def embed(scene: Scene, most_bytes: int = 3_800_000, known: Frames | None = None) -> str:
    """The HTML of one demo, with fewer stops if need be. It needs the player's CSS and grid.

    A frame that is not `known` is drawn, and added there.
    """
    stops = offered(scene)
    if (count := _count(scene, stops)) > LIMIT:
        raise ValueError(
            f"A page for {scene.title!r} would need {count:,} frames, and the limit is {LIMIT:,}. "
            "Give the demo fewer controls, options or presets."
        )
    whole = Board(scene, stops)
    grid = ({} if known is None else known).setdefault(repr((scene.seed, stops)), {})

    def drawn(position: Position) -> dict[str, Any]:
        if position not in grid:
            grid[position] = whole.frame_or_error(position)
            if "error" in grid[position]:
                grid[position]["at"] = repr(whole.at(position))
        return grid[position]

    with frames.many(scene):
        while len(html := _html(Board(scene, stops), whole.stops, drawn)) > most_bytes:
            fewer = offered(scene, int(0.95 * _count(scene, stops) * most_bytes / len(html)))
            if fewer == stops:
                raise ValueError(
                    f"A page for {scene.title!r} would take {len(html) / 1e6:.1f} MB with the "
                    f"fewest stops, and the limit is {most_bytes / 1e6:.1f}. Draw fewer marks, or "
                    "keep fewer stops."
                )
            stops = fewer
    return html


def without_frames(html: str) -> tuple[str, list[str]]:
    """HTML that may hold demos, and apart from it their frames, which are most of its bytes."""
    return _PACKED.sub("", html), _PACKED.findall(html)


def thumbnail(scene: Scene) -> str:
    """The opening picture as an SVG file. It has no words, since they would give the answer."""
    layers = frames.backdrop(scene) + frames.marks(scene, scene.result())
    return (
        '<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" '
        f'viewBox="0 0 {svg.WIDTH} {svg.HEIGHT}" stroke-linejoin="round">'
        f"<style>text {{ display: none }}</style>{layers.replace(svg.OWNER, '')}</svg>"
    )


def offered(scene: Scene, most_frames: int = MOST_FRAMES) -> Stops:
    """The stops of each control on a page. Free text becomes a choice of the presets' texts."""
    every = all_stops(scene)
    stops = {name: list(every.get(name) or named_values(scene, name)) for name in scene.controls}
    sliders = {name: each for name, each in scene.controls.items() if isinstance(each, Slider)}
    # The lead slider, and any that can be dragged, stay three times as fine as the others.
    weight = {n: 3 if k == 0 or each.drag else 1 for k, (n, each) in enumerate(sliders.items())}
    named = {name: set(named_values(scene, name)) for name in sliders}
    while _count(scene, stops) > most_frames:
        thinnable = [name for name in sliders if set(stops[name][1:-1]) - named[name]]
        if not thinnable:
            break
        name = max(thinnable, key=lambda name: len(stops[name]) / weight[name])
        stops[name].remove(_least_missed(stops[name], every[name], named[name]))
    return stops


def _least_missed(stops: Sequence[Any], every: Sequence[Any], named: set[Any]) -> Any:
    """The inner stop whose neighbours are closest together."""
    place = {stop: k for k, stop in enumerate(every)}
    gaps = {
        stop: place[after] - place[before]
        for before, stop, after in zip(stops, stops[1:], stops[2:], strict=False)
        if stop not in named
    }
    return min(gaps, key=gaps.__getitem__)


def _samples(scene: Scene) -> int:
    return SAMPLES if scene.random else 1


def _count(scene: Scene, stops: Stops) -> int:
    return _samples(scene) * math.prod(map(len, stops.values()))


def _html(board: Board, whole: Stops, drawn: Callable[..., Any]) -> str:
    """`drawn` gives frames by their position among the `whole` stops, of which these are some."""
    scene = board.scene
    kept = {name: [whole[name].index(stop) for stop in board.stops[name]] for name in whole}
    numbers: dict[str, int] = {}
    grid = []
    # The first control changes fastest, because demos cache what it does not affect.
    for sample, *places in product(range(_samples(scene)), *reversed(kept.values())):
        frame = drawn((sample, *reversed(places)))
        along = {
            name: [[ruler[k] for k in kept[name]] for ruler in rulers]
            for name, rulers in frame.get("places", {}).items()
        }
        parts = _pieces(json.dumps({**frame, "places": along}))
        grid.append([numbers.setdefault(part, len(numbers)) for part in parts])
    stored = json.dumps({"pieces": list(numbers), "frames": grid}, separators=(",", ":"))
    packed = base64.b64encode(gzip.compress(stored.encode(), 6, mtime=0)).decode()
    spec = board.spec() | {"samples": _samples(scene), "note": _note(board)}
    safe = json.dumps(spec).replace("<", "\\u003c")
    return (
        f'<div class="evalteach-stored"><noscript>{escape(scene.summary())}</noscript>'
        f'<script type="application/json">{safe}</script>'
        f'<script type="application/octet-stream">{packed}</script></div>'
    )


def _pieces(frame: str) -> list[str]:
    """JSON has no line breaks of its own."""
    for start in _STARTS:
        frame = frame.replace(start, f"\n{start}")
    return frame.split("\n")


def _note(board: Board) -> str:
    """What the notebook can do that this page cannot."""
    every = all_stops(board.scene)
    if board.stops.keys() - every.keys():
        return "This page offers a choice of texts. In the notebook you can type your own."
    if any(len(board.stops[name]) < len(stops) for name, stops in every.items()):
        return "In the notebook, the sliders have finer steps."
    return ""
