"""What `draw` does is either in the frame or refused."""

import io
import re
from dataclasses import replace
from xml.etree import ElementTree

import pytest
from PIL import Image

from evalteach.live.render import frames, picture
from tests.live.artists import KINDS, demo_of, one_square
from tests.live.toy import AWKWARD_TEXT, toy
from tests.pictures import frame

CHANGES = {
    "limits": lambda ax: ax.set_xlim(0, 5),
    "ticks": lambda ax: ax.set_xticks([0.3]),
    "tick labels": lambda ax: ax.set_yticks([0, 1], ["no", "yes"]),
    "tick size": lambda ax: ax.tick_params(labelsize=20),
    "a title on the left": lambda ax: ax.set_title("Left", loc="left"),
    "a title over all": lambda ax: ax.figure.suptitle("All"),
    "a grid": lambda ax: ax.grid(True),
    "a background": lambda ax: ax.set_facecolor("red"),
    "a spine": lambda ax: ax.spines["left"].set_visible(False),
    "no axis": lambda ax: ax.set_axis_off(),
    "a new panel": lambda ax: ax.twinx(),
}


@pytest.mark.parametrize("change", CHANGES)
def test_a_change_to_the_panels_is_refused_and_leaves_nothing_behind(change):
    before = frame(toy)
    clumsy = replace(toy, draw=lambda _, ax: (ax.text(0.5, 0.5, "left over"), CHANGES[change](ax)))
    for show in (frame, lambda demo: demo.figure()):
        with pytest.raises(ValueError, match="set those in panels"):
            show(clumsy)
    assert frame(toy) == before


@pytest.mark.parametrize(
    ("panels", "draw", "message"),
    [
        (one_square, lambda ax: ax.plot([0, 1], agg_filter=print), "Line2D that has an agg_filter"),
        (one_square, lambda ax: ax.pcolormesh([[0, 1]] * 2, shading="gouraud"), "QuadMesh with"),
        (
            lambda figure: [figure.add_subplot(projection="3d")],
            lambda ax: ax.scatter(0.5, 0.5, 0.5),
            "Axes3D",
        ),
    ],
)
def test_an_artist_that_cannot_be_drawn_is_named(panels, draw, message):
    with pytest.raises(ValueError, match=message):
        demo_of(panels, draw).widget()


@pytest.mark.parametrize("name", ["fill_between", "contours", "a colour cycle", "an inset"])
def test_a_frame_has_its_marks_and_the_next_is_the_same(name):
    first = frame(KINDS[name])
    assert "<path" in first
    assert frame(KINDS[name]) == first


def test_a_log_axis_shows_no_tex():
    assert "mathdefault" not in frames.backdrop(KINDS["log axes"])
    (ax,) = KINDS["log axes"].figure().axes
    assert all(label.get_parse_math() for label in ax.get_yticklabels())


def test_fewer_colours_leave_a_transparent_background_light():
    stream = io.BytesIO()
    Image.new("RGBA", (4, 4), (0, 0, 0, 0)).save(stream, "png")
    assert picture.with_palette(Image.open(stream)).convert("L").getextrema() == (255, 255)


def test_setting_a_part_to_what_it_was_is_allowed():
    def draw(result, ax):
        ax.set(xlim=(0, 1), xlabel="Across")
        toy.draw(result, ax)

    assert frame(replace(toy, draw=draw)) == frame(toy)


def test_words_on_the_figure_are_marks_too():
    assert ">Margin<" in frame(replace(toy, draw=lambda _, ax: ax.figure.text(0, 0, "Margin")))
    assert ">Margin<" not in frame(toy)


@pytest.mark.parametrize("words", AWKWARD_TEXT)
def test_typed_text_stays_text(words):
    drawn = ElementTree.fromstring(f"<div>{frame(toy(words=words))}</div>")
    assert [text.text for text in drawn.iter("text")] == [words]
    assert toy(words=words)._repr_mimebundle_()[0]["image/png"]


def test_no_id_or_style_rule_can_leak_into_the_page():
    layers = [frames.backdrop(toy), frames.marks(toy, toy.result())]
    ids = [name for layer in layers for name in re.findall(r' id="([^"]+)"', layer)]
    assert len(ids) >= 2
    assert all(name.startswith("\x01") for name in ids)
    for layer in layers:
        assert "<style" not in layer
        assert all(f' id="{name}"' in layer for name in re.findall(r"url\(#([^)]+)\)", layer))
