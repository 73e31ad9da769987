"""What every demo must do. A new entry in `demos.ALL` is covered without a change here."""

import math
import re
from itertools import product
from xml.etree import ElementTree

import pytest

from evalteach import demos
from evalteach.live import Slider, Text
from evalteach.live.player import page
from evalteach.live.player.board import Board, all_stops
from evalteach.live.render import frames, wrapping
from tests.pictures import cut_on_a_phone, drawn_words, faults, frame

LARGEST_FRAME = 60_000
LONGEST_SENTENCE = 300  # three lines on a projector


@pytest.fixture(params=list(demos.ALL))
def demo(request):
    return demos.ALL[request.param]


def ends(control):
    values = control.values
    return (values[0], values[-1]) if isinstance(control, Slider) else values


def moments(demo):
    """The default, each preset, and each control alone at each of its ends."""
    alone = [{name: end} for name, control in demo.controls.items() for end in ends(control)]
    shown = [demo(**settings) for settings in [{}, *demo.presets.values(), *alone]]
    return list({tuple(each.settings.values()): each for each in shown}.values())


def corners(demo):
    for values in product(*map(ends, demo.controls.values())):
        yield demo(**dict(zip(demo.controls, values, strict=True)))


def test_has_a_question_and_presets(demo):
    assert demo.question.endswith("?")
    assert 2 <= len(demo.presets) <= 5
    assert len({tuple(preset.values()) for preset in demo.presets.values()}) == len(demo.presets)


@pytest.mark.slow
def test_words_are_readable_at_the_default_presets_and_ends(demo):
    parts = frames.parts(demo, demo.result())
    for each in moments(demo):
        words = drawn_words(figure := each.figure())
        assert faults(figure, words) + cut_on_a_phone(figure, words, parts) == [], each


def test_it_wraps_on_a_phone_unless_one_panel_spans_it(demo):
    widest = max(width for _, _, width, _ in frames.parts(demo, demo.result()))
    spanned = (demos.bleu, demos.criteria, demos.variability_sources)
    assert (widest > wrapping.WIDEST) == (demo in spanned)


@pytest.mark.slow
def test_every_moment_and_corner_draws_and_says_something_sensible(demo):
    for each in [*moments(demo), *corners(demo)]:
        html = frame(each)
        words = " ".join(ElementTree.fromstring(f'<a xmlns:xlink="x">{html}</a>').itertext())
        assert not re.search(r"\b(nan|inf|None)\b|np\.", words), each
        assert 20 < len(each.summary()) <= LONGEST_SENTENCE, each
        assert len(html.encode()) <= LARGEST_FRAME, each


@pytest.mark.slow
def test_a_slider_takes_values_between_its_stops(demo):
    for name, control in demo.controls.items():
        if isinstance(control, Slider):
            between = (control.values[-2] + control.values[-1]) / 2
            between = int(between) if control.whole else between
            assert demo(**{name: between}).settings[name] == between
            assert "<svg" in frame(demo(**{name: between}))


@pytest.mark.slow
def test_the_seed_alone_decides_the_sample(demo):
    first = frame(demo(seed=1))
    assert (frame(demo) != first) == demo.random
    assert frame(demo(seed=1)) == first


@pytest.mark.slow
def test_each_control_changes_the_picture_or_the_sentence(demo):
    for name, control in demo.controls.items():
        assert len({frame(demo(**{name: end})) for end in ends(control)}) > 1, name


@pytest.mark.slow
def test_axes_with_a_scale_are_labelled(demo):
    for ax in demo.figure().axes:
        for axis in (ax.xaxis, ax.yaxis):
            ticks = [label.get_text() for label in axis.get_ticklabels()] if ax.axison else []
            if axis.get_visible() and any(re.fullmatch(r"[\d.,%+−-]+", tick) for tick in ticks):
                assert axis.get_label_text(), f"{axis.axis_name} axis of {ax.get_title()!r}"


def test_the_widget_reaches_each_preset_and_resets(demo):
    widget = demo.widget()
    for name, settings in demo.presets.items():
        widget.buttons[name].click()
        assert {key: part.value for key, part in widget.inputs.items()} == settings
    widget.buttons["Reset"].click()
    assert widget.demo.settings == demo.settings


def test_it_asks_before_it_tells(demo):
    asked = demo.ask()
    data, metadata = asked._repr_mimebundle_()
    assert data["text/plain"] == metadata["image/png"]["alt"] == demo.question
    assert asked.figure().axes == []
    assert faults(asked.figure()) == []
    assert demo.guess.options or demo.guess.worded(asked.result()) not in demo.question
    assert asked.settings in [demo.settings, *demo.presets.values()]  # a button leads back to it


@pytest.mark.slow
def test_a_grip_moves_one_way_as_its_slider_does(demo):
    board = Board(demo, all_stops(demo))
    for settings in demo.presets.values():
        for name, panels in board.frame(board.position(settings))["places"].items():
            for places in panels:
                assert sorted(places) in (places, places[::-1]), name
                assert sum(0 <= place <= 1 for place in set(places)) >= 2, name


def test_a_page_has_no_dead_control_and_not_too_many_frames(demo):
    stops = page.offered(demo)
    samples = page.SAMPLES if demo.random else 1
    assert samples * math.prod(map(len, stops.values())) <= 3000  # or the site takes too long
    assert all(len(stops[name]) > 1 or isinstance(demo.controls[name], Text) for name in stops)
