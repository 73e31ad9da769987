"""A page's frames, made with marks that are used again, are exactly the live ones."""

from dataclasses import replace
from itertools import product

import numpy as np
import pytest
from matplotlib.axes import Axes

from evalteach import demos
from evalteach.live import marks
from evalteach.live.render import frames
from tests.live.artists import MARKS, X, Y
from tests.live.toy import safe_toy


def assert_same_frames(scenes):
    fresh = [frames.marks(scene, scene.result()) for scene in scenes]
    with frames.many(scenes[0]):
        assert [frames.marks(scene, scene.result()) for scene in scenes * 2] == fresh * 2


def drawing(draw):
    """The same marks with the switch off, on and off."""
    scene = replace(safe_toy, draw=lambda result, ax: draw(ax, result["loud"]))
    return [scene(loud=loud) for loud in (False, True, False)]


def after(draw):
    return lambda ax, on: (on and draw(ax), draw(ax))


CHANGED = {
    "a colour set later": lambda ax, on: ax.text(0, 0, "a").set_color("red" if on else "blue"),
    "a size set once": lambda ax, on: (label := ax.text(0, 0, "a"), on and label.set_fontsize(30)),
    "a label's box": lambda ax, on: (
        label := ax.text(0, 0, "a", bbox={}),
        on and label.get_bbox_patch().set_color("red"),
    ),
    "a mark taken away": lambda ax, on: (line := ax.plot(X, color="k")[0], on and line.remove()),
    "the next colour": after(lambda ax: ax.plot(X, Y)),
    "a whole round of colours": lambda ax, on: (on and ax.plot(X), ax.plot(X, np.eye(12, 4))),
    "markers after markers": lambda ax, on: (on and ax.plot(X, "sk"), ax.plot(X, Y, "or")),
    "a mark twice": after(lambda ax: ax.plot(X, Y, "o", color="red", alpha=0.5)),
    "another transform": lambda ax, on: ax.text(0, 0, "a", transform=ax.transAxes.frozen()),
    "letters as shapes": lambda ax, on: [ax.text(0, y, "a", family="serif") for y in (on, 0.5)],
    "stairs in the next colour": after(lambda ax: ax.stairs(Y)),
    "boxes of another height": lambda ax, on: marks.boxes(ax, X, 0, 0.1, Y / (1 + on), color="k"),
    "boxes recoloured": lambda ax, on: marks.boxes(ax, 0, 0, 1, 1).set_color("br"[on]),
    "boxes with no area": lambda ax, on: marks.boxes(ax, 0, 0, 1, int(on)),
    "the same bytes as other numbers": lambda ax, on: ax.plot(Y.view(int) if on else Y, "k"),
    "the same numbers in another shape": lambda ax, on: ax.plot(X.reshape(-1, 1 + on), "k"),
    "a clip of its own": lambda ax, on: ax.plot(X, Y, "k", clip_on=bool(on)),
    "hatching": lambda ax, on: [ax.fill_between(X, y, hatch="/", color="k") for y in (on, 0.5)],
}


@pytest.mark.parametrize("name", CHANGED)
def test_a_mark_that_may_differ_is_not_taken_for_the_same(name):
    assert_same_frames(drawing(CHANGED[name]))


def test_a_mark_that_comes_again_is_made_once(monkeypatch):
    made, text = [], Axes.text
    monkeypatch.setattr(Axes, "text", lambda *args: made.append(args) or text(*args))
    with frames.many(safe_toy):
        for n in (1, 5, 10):
            frames.marks(safe_toy, safe_toy(n=n).result())
    assert len(made) == 1


@pytest.mark.slow
def test_every_kind_of_mark():
    for draw in MARKS.values():
        assert_same_frames(drawing(lambda ax, _, draw=draw: draw(ax))[:1])


@pytest.mark.slow
@pytest.mark.parametrize("name", ["base_rate", "calibration", "p_value", "roc_threshold", "judge"])
def test_the_demos_with_the_most_frames(name):
    demo = demos.ALL[name]
    moments = product(demo.presets.values(), [0, 1] if demo.random else [0])
    assert_same_frames([demo(**settings, seed=seed) for settings, seed in moments])
