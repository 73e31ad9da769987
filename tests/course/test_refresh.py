import base64
import io

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output
from PIL import Image

from evalteach import cli
from evalteach.course import refresh, render, run
from evalteach.course.model import Course
from evalteach.course.reopening import GUESSES
from tests.course import teacher


def write(path, *sources):
    nbformat.write(new_notebook(cells=[new_code_cell(source) for source in sources]), path)


@pytest.mark.slow
def test_it_stores_the_picture_not_the_widget_and_then_changes_no_byte(tmp_path, capsys):
    path = tmp_path / "lesson.ipynb"
    figure = "import matplotlib.pyplot as plt\nplt.plot([1, 2])\nshow('A rising line.')"
    write(path, "from evalteach import demos, show\ndemos.variability", figure)
    ids = [cell.id for cell in nbformat.read(path, 4).cells]
    assert cli.main(["refresh", str(path)]) == 0
    first = path.read_bytes()
    assert cli.main(["refresh", str(path)]) == 0
    assert path.read_bytes() == first
    assert capsys.readouterr().out == f"{path}: updated\n{path}: unchanged\n"
    cells = nbformat.read(path, 4).cells
    assert [cell.id for cell in cells] == ids
    for cell in cells:
        assert [output.data.keys() for output in cell.outputs] == [{"text/plain", "image/png"}]


@pytest.mark.slow
def test_a_notebook_that_fails_is_left_alone(tmp_path, capsys):
    path = tmp_path / "lesson.ipynb"
    write(path, "1 / 0")
    before = path.read_bytes()
    assert cli.main(["refresh", str(path)]) == 1
    assert "ZeroDivisionError" in capsys.readouterr().err
    assert path.read_bytes() == before


STILL = f"Before ![](attachment:{refresh.STILL}) after."


@pytest.mark.slow
def test_a_still_and_its_alt_text_follow_the_demo(tmp_path):
    module, path = tmp_path / "mine.py", tmp_path / "1_a.ipynb"
    module.write_text(teacher.MODULE.replace("that is", "[$2 or $3] is"))
    code = map(new_code_cell, ["import mine", " ", "mine.doubling.ask()"])
    teacher.save(path, *code, new_markdown_cell(STILL), new_code_cell("1"))

    def refreshed():
        assert cli.main(["refresh", str(path)]) == 0
        return nbformat.read(path, 4).cells

    first, content = refreshed(), path.read_bytes()
    assert len(first) == 5
    html = render.prose(first[3].source, Course.read(tmp_path), first[3])
    assert 'alt="Twice [$2 or $3] is 4."' in html  # uncovered, at the settings of the question
    assert 'src="data:image/png;base64,' in html
    refreshed()
    assert path.read_bytes() == content
    module.write_text(teacher.MODULE.replace("2 * x", "30 * x"))
    changed = refreshed()[3]
    assert changed.source == STILL.replace("[]", "[Twice that is 60.]")
    assert changed.attachments != first[3].attachments


@pytest.mark.slow
def test_a_still_with_no_demo_above_it_is_named(tmp_path, capsys):
    teacher.save(path := tmp_path / "a.ipynb", new_code_cell("1"), new_markdown_cell(STILL))
    before = path.read_bytes()
    assert cli.main(["refresh", str(path)]) == 1
    assert "a.ipynb, cell 2" in capsys.readouterr().err
    assert path.read_bytes() == before


def test_a_file_that_is_no_notebook_is_named(tmp_path, capsys):
    (tmp_path / "notes.txt").write_text("notes")
    assert cli.main(["refresh", str(tmp_path / "notes.txt")]) == 1
    assert "notes.txt is not a notebook" in capsys.readouterr().err


def test_a_cell_that_is_saved_while_it_runs_is_kept(tmp_path, monkeypatch, capsys):
    write(path := tmp_path / "a.ipynb", "1")

    def saved_meanwhile(notebook, _):
        notebook.cells[0].execution_count = 1
        write(path, "1", "'new cell'")

    monkeypatch.setattr(run, "execute", saved_meanwhile)
    assert cli.main(["refresh", str(path)]) == 1
    assert "changed meanwhile" in capsys.readouterr().err
    assert len(nbformat.read(path, 4).cells) == 2


def test_a_transparent_background_stays_transparent():
    Image.new("RGBA", (4, 4), (0, 0, 0, 0)).save(stream := io.BytesIO(), "png")
    shown = new_output("display_data", {"image/png": base64.b64encode(stream.getvalue()).decode()})
    run.compress_pictures(new_notebook(cells=[new_code_cell("picture", outputs=[shown])]))
    stored = Image.open(io.BytesIO(base64.b64decode(shown.data["image/png"])))
    assert stored.convert("RGBA").getpixel((0, 0))[3] == 0


def test_an_authors_guess_and_a_checks_progress_are_not_stored():
    cell = new_code_cell("slow", outputs=[new_output("display_data", {})])
    run.tidy(notebook := new_notebook(cells=[cell], metadata={GUESSES: {"a demo": "mine"}}))
    assert GUESSES not in notebook.metadata
    assert notebook.cells[0].outputs == []
