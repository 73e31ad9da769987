"""A phone shows all of a teacher's picture, in parts that are narrow enough to be read."""

from dataclasses import replace

import pytest

from evalteach.live.render import frames, svg, wrapping
from tests.live.artists import MARKS
from tests.live.toy import safe_toy
from tests.pictures import cut_on_a_phone, drawn_words


def pair(figure):
    return figure.subplots(1, 2)


def with_a_legend(figure):
    left, _ = pair(figure)
    for k in range(5):
        left.plot([0, 1], label=f"Model {k}")
    figure.legend(loc="outside lower center", ncols=5)


LAYOUTS = {
    "two panels": (pair, 2),
    "three panels": (lambda figure: figure.subplots(1, 3), 2),
    "a grid": (lambda figure: figure.subplots(2, 2), 2),
    "a title over both": (lambda figure: (pair(figure), figure.suptitle("Both of them")), 3),
    "a wide legend": (with_a_legend, 4),
    "twin axes": (lambda figure: pair(figure)[0].twinx(), 2),
    "a colour bar": (lambda figure: figure.colorbar(pair(figure)[1].imshow([[0, 1]])), 2),
    "subfigures": (lambda figure: [each.subplots() for each in figure.subfigures(1, 2)], 2),
    "words off the page": (lambda figure: (pair(figure), figure.text(3, 0.5, " ")), 2),
    "shared labels": (lambda figure: figure.subplots(1, 2, sharey=True), 1),
    "one panel": (lambda figure: figure.subplots(), 1),
    "a wide panel over two": (lambda figure: figure.subplot_mosaic("aa;bc"), 1),
    "nothing but a bare panel": (lambda figure: figure.subplots().set_axis_off(), 1),
}


@pytest.mark.parametrize("name", LAYOUTS)
def test_a_layout_is_cut_between_its_words_or_left_whole(name):
    lay_out, count = LAYOUTS[name]

    def panels(figure):
        lay_out(figure)
        return figure.axes[:1]

    scene = replace(safe_toy, panels=panels, draw=lambda _, ax: ax.text(0.5, 0.5, "A mark"))
    parts, figure = frames.parts(scene, None), scene.figure()
    assert len(parts) == count
    assert cut_on_a_phone(figure, drawn_words(figure), parts) == []
    if count == 1:
        assert parts == [[0, 0, svg.WIDTH, svg.HEIGHT]]
    else:
        assert all(0 < width <= wrapping.WIDEST for _, _, width, _ in parts)


def test_a_cut_is_best_before_a_panel_with_a_label():
    def panels(figure):
        axes = figure.subplots(1, 3, width_ratios=[3, 3, 4])
        axes[1].set_ylabel("For this panel and the next")
        return axes[1:2]

    scene = replace(safe_toy, panels=panels)
    first, second = frames.parts(scene, scene.result())
    assert first[2] < svg.WIDTH / 3 < second[2]


@pytest.mark.slow
def test_every_kind_of_mark_can_be_measured_and_leaves_nothing_behind():
    for name, draw in MARKS.items():
        scene = replace(safe_toy, draw=lambda _, ax, draw=draw: draw(ax))
        before = frames.marks(scene, None)
        assert frames.parts(scene, None) == [[0, 0, svg.WIDTH, svg.HEIGHT]], name
        assert frames.marks(scene, None) == before, name
