"""Names that we use although their libraries do not promise them. A failure says what to mend."""

import inspect
import io
from unittest.mock import patch

import pytest
from ipywidgets import Widget
from matplotlib.axes import Axes
from matplotlib.backends.backend_svg import RendererSVG
from matplotlib.figure import Figure
from nbconvert.filters.markdown_mistune import IPythonRenderer

from evalteach.course import render


@pytest.mark.parametrize("name", ["_update_line_limits", "_update_patch_limits"])
def test_matplotlib_measures_a_new_mark_where_frames_skips_it(name):
    with patch.object(Axes, name, create=True) as measure:
        ax = Figure().subplots()
        ax.plot([0, 1])
        ax.fill([0, 1, 1], [0, 0, 1])
    assert measure.called, (
        f"matplotlib no longer calls Axes.{name}, which live/render/frames.py turns off. "
        "Pictures stay right, but take longer: use the new name there, or drop the line."
    )


def test_matplotlib_keeps_its_colour_cycles_where_frames_rewinds_them():
    assert {"_get_lines", "_get_patches_for_fill"} <= vars(Figure().subplots()).keys(), (
        "Axes keep their colour cycles under new names. Mend CYCLE_OF in live/render/reuse.py."
    )


def test_the_svg_renderer_can_clip_our_markers():
    assert hasattr(RendererSVG, "_get_clip_attrs"), "Mend draw_markers in live/render/svg.py."


@pytest.mark.parametrize("name", ["_clipd", "_make_id", "_make_flip_transform"])
def test_the_svg_renderer_has_what_ours_makes_quicker(name):
    assert hasattr(RendererSVG(10, 10, io.StringIO()), name), f"Mend {name} in live/render/svg.py."


def test_the_svg_renderer_has_the_writer_that_stamps_markers():
    writer = getattr(RendererSVG(10, 10, io.StringIO()), "writer", None)
    missing = [name for name in ("start", "end", "element") if not hasattr(writer, name)]
    assert not missing, (
        f"RendererSVG.writer no longer has {missing}. Mend draw_markers in live/render/svg.py, "
        "or delete it: matplotlib's own draws the same, in ten times the bytes."
    )


def test_ipywidgets_has_the_method_by_which_our_tests_play_the_browser():
    assert hasattr(Widget, "_handle_msg"), (
        "ipywidgets' Widget lost _handle_msg. Only tests/live/test_widget.py calls it."
    )


def test_nbconvert_has_every_method_that_our_markdown_replaces():
    for name, ours in inspect.getmembers(render._Markdown, inspect.isfunction):
        if name in ("__init__", "_formula"):
            continue
        theirs = getattr(IPythonRenderer, name, None)
        assert theirs, f"nbconvert's IPythonRenderer lost {name}, which course/render.py replaces."
        counts = {len(inspect.signature(method).parameters) for method in (ours, theirs)}
        assert len(counts) == 1, f"nbconvert's {name} and course/render.py's have parted."
