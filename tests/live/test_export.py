from dataclasses import replace
from itertools import pairwise

import matplotlib as mpl
import pytest
from PIL import Image, ImageSequence

from evalteach.live import Slider, Switch
from evalteach.live.player import page
from evalteach.live.render import picture
from tests.live.toy import safe_toy

FINE = replace(
    safe_toy,
    controls={"n": Slider("Points", range(8, 51), 10, keep=[21])},
    compute=lambda rng, n: safe_toy.compute(rng, **{**safe_toy.settings, "n": n}),
    presets={"Odd": {"n": 33}},
)


def test_a_page_keeps_the_ends_and_every_named_stop_and_spreads_the_rest():
    assert page.offered(FINE(n=9), most_frames=0)["n"] == [8, 9, 21, 33, 50]
    stops = page.offered(FINE, most_frames=3 * 12)["n"]
    assert len(stops) == 12
    assert max(b - a for a, b in pairwise(stops)) <= 8


def test_a_page_gives_up_stops_to_stay_small_and_says_so():
    whole = page.embed(FINE)
    small = page.embed(FINE, most_bytes=len(whole) - 1000)
    assert len(small) <= len(whole) - 1000
    assert "finer steps" in small
    assert "finer steps" not in whole


def test_known_frames_are_used_again_only_for_the_same_sample_and_stops():
    calls, known = [], {}
    counted = replace(FINE, describe=lambda result: calls.append(1) or FINE.describe(result))
    first, drawn = page.embed(counted, known=known), len(calls)
    assert page.embed(counted, known=known) == first
    assert len(calls) == drawn + 2  # the opening frame, and its sentence for a page with no scripts
    for other in (counted(seed=1), counted(n=9)):
        assert page.embed(other, known=known) == page.embed(other)


def test_a_page_that_cannot_be_made_is_refused():
    with pytest.raises(ValueError, match="with the fewest stops"):
        page.embed(replace(FINE, random=False), most_bytes=100)
    switches = {f"s{k}": Switch("On") for k in range(20)}
    with pytest.raises(ValueError, match="3,145,728 frames, and the limit"):
        page.embed(replace(FINE, controls=switches, presets={}))


def test_a_figure_keeps_its_colours_and_ticks_under_other_settings():
    figure = replace(safe_toy, draw=lambda _, ax: ax.plot([0, 1], color="C3")).figure()
    with picture.drawing():
        ours = picture.png(figure, 40)
    with mpl.style.context("default"), mpl.rc_context({"font.size": 40}):
        assert picture.png(figure, 40) == ours


def test_a_still_states_its_settings(tmp_path):
    safe_toy(n=5, loud=True).save(tmp_path / "toy.svg")
    assert "Points: 5  ·  Shape: o  ·  Loud: on" in (tmp_path / "toy.svg").read_text("utf-8")


@pytest.mark.slow
def test_an_animation_starts_at_the_chosen_settings(tmp_path):
    frames = {}
    for n in (1, 10):
        safe_toy(n=n).save(tmp_path / "toy.gif")
        with Image.open(tmp_path / "toy.gif") as animation:
            frames[n] = [
                each.convert("RGB").tobytes() for each in ImageSequence.Iterator(animation)
            ]
    assert frames[10][0] == frames[1][2] != frames[1][0]


def test_an_animation_goes_there_and_back(tmp_path):
    safe_toy.save(tmp_path / "toy.GIF")
    with Image.open(tmp_path / "toy.GIF") as animation:
        assert animation.n_frames == 4 + 2


@pytest.mark.parametrize(("name", "start"), [("a.pdf", b"%PDF"), ("a.png", b"\x89PNG")])
def test_still_pictures(tmp_path, name, start):
    safe_toy.save(str(tmp_path / name))
    assert (tmp_path / name).read_bytes().startswith(start)
    safe_toy.figure().savefig(tmp_path / name)
    assert (tmp_path / name).read_bytes().startswith(start)


def test_an_unknown_format_is_refused_and_nothing_is_written(tmp_path):
    with pytest.raises(ValueError, match=r"\.html, \.gif"):
        safe_toy.save(tmp_path / "toy.mp4")
    assert list(tmp_path.iterdir()) == []
