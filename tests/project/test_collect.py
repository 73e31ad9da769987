"""A class's claims, from notebooks that were really run."""

import csv
import json

import pytest
from nbformat.v4 import new_code_cell, new_notebook, new_output
from PIL import Image

from evalteach import cli
from evalteach.course import files, refresh

LESSON = files.lesson_folder() / "25_project.ipynb"


def hand_in(path, *claims):
    """The lesson, with deployments that were run in the order given and stand in the opposite."""
    notebook = files.read(LESSON)
    for run, (student, seed, outcome) in enumerate(claims, 100):
        numbers = {"estimate": 0.8, "low": 0.75, "high": 0.85, "outcome": outcome, "baseline": 0.6}
        noted = {"evalteach": {"claim": {"student": student, "seed": seed, **numbers}}}
        output = new_output("display_data", {"text/plain": ""}, metadata=noted)
        notebook.cells.insert(0, new_code_cell("", execution_count=run, outputs=[output]))
    path.write_text(json.dumps(notebook))


def collect(folder):
    table, picture = folder / "claims.csv", folder / "claims.png"
    return cli.main(["collect", str(folder), "--claims", str(table), "--picture", str(picture)])


def table(folder):
    with (folder / "claims.csv").open(encoding="utf-8-sig", newline="") as file:
        return [(row["student"], row["seed"], row["held"]) for row in csv.DictReader(file)]


def test_each_claim_is_listed_and_each_students_last_one_counts(tmp_path, capsys):
    hand_in(tmp_path / "a.ipynb", ("s1", "0", 0.7), ("s1", "heron", 0.8))
    hand_in(tmp_path / "a-Copy1.ipynb", ("s1", "0", 0.6))
    hand_in(tmp_path / "b.ipynb", ("=1+1", "$x^$", 0.9))
    hand_in(tmp_path / "c.ipynb", ("s3", "0", float("nan")))
    hand_in(tmp_path / "untouched.ipynb")
    assert collect(tmp_path) == collect(tmp_path) == 0
    said = capsys.readouterr().out
    assert "1 of 2 claims held" in said
    assert "no deployment of their own: untouched.ipynb\n" in said
    assert "c.ipynb: it is not a notebook, or is damaged" in said
    assert table(tmp_path)[1:] == [
        ("s1", "0", "no"),
        ("s1", "heron", "yes"),
        ("'=1+1", "$x^$", "no"),
    ]
    with Image.open(tmp_path / "claims.png") as picture:
        assert picture.width > 1000


def test_a_notebook_that_was_downloaded_twice_makes_one_claim(tmp_path, capsys):
    hand_in(tmp_path / "a.ipynb", ("s1", "0", 0.8))
    (tmp_path / "a (1).ipynb").write_bytes((tmp_path / "a.ipynb").read_bytes())
    hand_in(tmp_path / "a (2).ipynb", ("s2", "0", 0.6))
    assert collect(tmp_path) == 0
    assert "1 of 2 claims held" in capsys.readouterr().out


def test_a_seed_is_drawn_as_text_and_a_teachers_picture_is_kept(tmp_path, capsys):
    hand_in(tmp_path / "a.ipynb", ("s1", "$x^$", 0.8))
    (tmp_path / "claims.png").write_text("mine")
    assert collect(tmp_path) == 1
    assert "was kept" in capsys.readouterr().err
    assert (tmp_path / "claims.png").read_text() == "mine"


def test_the_lessons_own_deployments_are_nobodys_claim(tmp_path, capsys):
    hand_in(tmp_path / "untouched.ipynb")
    assert collect(tmp_path) == 1
    assert "no notebook holds" in capsys.readouterr().err


@pytest.mark.slow
def test_a_deployment_in_a_kernel_is_found(tmp_path):
    source = (
        "from evalteach import Project\n"
        "result = Project(7).deploy(lambda t: t.lead_time, estimate=.7, low=.5, high=.9, seed='A')"
    )
    path = tmp_path / "mine.ipynb"
    path.write_bytes(files.as_bytes(new_notebook(cells=[new_code_cell(source)])))
    refresh.refresh(path)
    assert collect(tmp_path) == 0
    assert table(tmp_path) == [("7", "a", "yes")]
