"""Cuts of a course, and corrections that reach a student's copy."""

import re

import pytest
from nbformat.v4 import new_markdown_cell

from evalteach import cli, writing
from evalteach.course import contents, files
from tests.course import teacher

LESSONS = files.lessons()


def start(folder, *options):
    return cli.main(["start", str(folder), "--no-launch", *map(str, options)])


def prose(path):
    return "\n".join(c.source for c in files.read(path).cells if c.cell_type == "markdown")


def work_in(path, words="My notes"):
    notebook = files.read(path)
    notebook.cells[-1].source += f"\n{words}"
    path.write_bytes(files.as_bytes(notebook))
    return path.read_bytes()


def test_a_cut_has_links_and_a_map_that_fit_it_and_stays_cut(tmp_path):
    assert start(tmp_path, "--lessons", "1-5, 8,9") == start(tmp_path) == 0
    copies = files.lessons(tmp_path)
    assert [files.number(path.name) for path in copies] == [0, 1, 2, 3, 4, 5, 8, 9, 99]
    for path in copies:
        targets = re.findall(r"\]\((?!https://|attachment:)([^)]+)\)", prose(path))
        assert [target for target in targets if not (tmp_path / target).exists()] == []
    assert f"Next: [8. Cross-validation]({LESSONS[8].name})" in prose(copies[5])
    assert prose(copies[-1]).endswith("[Course map](00_start_here.ipynb)")
    map_ = prose(copies[0])
    assert len(re.findall(r"^\| \[", map_, re.M)) == 8
    assert ("short route" in map_, "## Routes" in map_) == (False, False)
    assert "Part IV" not in (tmp_path / files.START_PAGE).read_text("utf-8")  # nor on a slide


@pytest.mark.parametrize(
    "route", contents.routes_in(prose(LESSONS[0])), ids=lambda route: route.name
)
def test_a_route_needs_no_other_lesson_and_is_offered(tmp_path, capsys, route):
    start(tmp_path, "--lessons", ",".join(map(str, route.numbers)))
    assert "leaves out" not in capsys.readouterr().out
    assert route.source.strip() in prose(tmp_path / files.START_PAGE)


def test_a_cut_drops_the_routes_that_it_lacks_and_keeps_a_teachers_other_words(tmp_path):
    kept = ["- **Short** (lessons 1\N{EN DASH}2): a.", "- **Free** (lessons of your choice): b."]
    routes = "\n".join([*kept, "- **Long** (lessons 1\N{EN DASH}3): c."])
    words = "The exam is on [one](1_a.ipynb), [two](2_a.ipynb) and [three](3_a.ipynb)."
    table = "| Part | The question |\n|--|--|\n| [A](1_a.ipynb) | Why? |"
    (course := tmp_path / "course").mkdir()
    teacher.save(course / "0_a.ipynb", *map(new_markdown_cell, [routes, words, table]))
    for number in "123":
        teacher.save(course / f"{number}_a.ipynb", new_markdown_cell("# A"))
    assert start(tmp_path / "out", "--course", str(course), "--lessons", "1\N{EN DASH}2") == 0
    cells = files.read(tmp_path / "out/0_a.ipynb").cells
    assert cells[0].source.splitlines() == kept
    assert cells[1].source == "The exam is on [one](1_a.ipynb), [two](2_a.ipynb) and three."


def test_a_cut_says_which_needed_lessons_it_lacks(tmp_path, capsys):
    start(tmp_path, "--lessons", "3")
    (line,) = (line for line in capsys.readouterr().out.splitlines() if "needs" in line)
    assert line.startswith("03_hypothesis_testing needs 01_what_to_evaluate, 02_test_set_var")


@pytest.mark.parametrize(
    ("numbers", "message"),
    [("1-98", "no lesson 98"), ("5-1", "not '5-1'"), ("two", "not 'two'"), ("", "not ''")],
)
def test_a_wrong_cut_writes_nothing(tmp_path, capsys, numbers, message):
    assert start(tmp_path / "new", "--lessons", numbers) == 1
    assert message in capsys.readouterr().err
    assert not (tmp_path / "new").exists()


def test_work_is_told_from_age_and_an_update_keeps_the_students_file(tmp_path, capsys):
    course, mine = teacher.course(tmp_path / "course"), tmp_path / "mine"
    start(mine, "--course", course)
    work = {name: work_in(mine / name) for name in ("1_twice.ipynb", "2_half.ipynb")}
    for earlier in ("2_half.earlier.ipynb", "2_half.earlier-2.ipynb"):
        work_in(course / "2_half.ipynb")  # the teacher's correction
        capsys.readouterr()
        start(mine)
        said = capsys.readouterr().out
        assert "Kept your own version of: 1_twice.ipynb." in said
        assert "since changed: 2_half.ipynb." in said
        before = (mine / "2_half.ipynb").read_bytes()
        start(mine, "--update")
        assert (mine / earlier).read_bytes() == before
        assert prose(mine / "2_half.ipynb") == prose(course / "2_half.ipynb")
        assert files.read(mine / "2_half.ipynb").cells == files.read(course / "2_half.ipynb").cells
    assert (mine / "2_half.earlier.ipynb").read_bytes() == work["2_half.ipynb"]
    assert (mine / "1_twice.ipynb").read_bytes() == work["1_twice.ipynb"]
    assert [path.name for path in files.lessons(mine)] == list(work)


def test_a_teachers_corrected_module_reaches_the_student_too(tmp_path):
    course, mine = teacher.course(tmp_path / "course"), tmp_path / "mine"
    start(mine, "--course", course)
    (mine / "mine.py").write_text("edited")
    start(mine, "--update")
    assert (mine / "mine.py").read_text() == "edited"
    (course / "mine.py").write_text("corrected")
    start(mine, "--update")
    assert [(mine / n).read_text() for n in ("mine.py", "mine.earlier.py")] == [
        "corrected",
        "edited",
    ]


def test_a_copy_still_opens_when_its_course_has_gone(tmp_path, capsys):
    course = teacher.course(tmp_path / "course")
    start(tmp_path / "mine", "--course", course)
    course.rename(tmp_path / "moved")
    assert start(tmp_path / "mine") == 0
    assert "no longer at" in capsys.readouterr().out
    assert start(tmp_path / "other", "--course", course) == 1
    assert "is not a course" in capsys.readouterr().err


def test_copies_cannot_go_inside_their_course(tmp_path, capsys):
    course = teacher.course(tmp_path / "course")
    assert start(course / "copies", "--course", course) == 1
    assert "inside the course" in capsys.readouterr().err


def test_a_wider_cut_calls_nothing_older_and_renews_the_untouched_map(tmp_path, capsys):
    start(tmp_path, "--lessons", "1-2")
    work = work_in(tmp_path / LESSONS[2].name)
    start(tmp_path, "--lessons", "1-4", "--update")
    assert list(tmp_path.glob("*earlier*")) == []
    assert (tmp_path / LESSONS[2].name).read_bytes() == work
    assert LESSONS[4].name in prose(tmp_path / files.START_PAGE)


def test_a_lesson_of_ones_own_is_on_the_map_and_among_the_links(tmp_path):
    course, mine = tmp_path / "course", tmp_path / "mine"
    start(course, "--lessons", "1")
    teacher.save(course / "2 my (own).ipynb", new_markdown_cell("# Odds [and] ends | 2"))
    start(mine, "--course", course)
    link = r"[Odds \[and\] ends \| 2](2%20my%20%28own%29.ipynb)"
    assert f"| {link} |" in prose(mine / files.START_PAGE)
    assert prose(mine / LESSONS[1].name).endswith(f"Next: {link}")
    assert prose(mine / LESSONS[1].name).count("[Course map]") == 1
    assert f"]({LESSONS[1].name}) · [Course map]" in prose(mine / "2 my (own).ipynb")
    start(tmp_path / "again", "--course", mine, "--lessons", "1")
    assert all("own%29" not in prose(path) for path in files.lessons(tmp_path / "again"))


@pytest.mark.usefixtures("no_kernel")
def test_a_lesson_that_is_edited_and_refreshed_is_not_older(tmp_path):
    start(tmp_path, "--lessons", "1")
    work_in(tmp_path / files.GUIDE)
    assert cli.main(["refresh", str(tmp_path / files.GUIDE)]) == 0
    start(tmp_path, "--update")
    assert "My notes" in prose(tmp_path / files.GUIDE)


@pytest.mark.parametrize("failing", ["2_half.ipynb", "2_half.earlier.ipynb"])
def test_an_update_that_fails_says_so_and_changes_nothing(tmp_path, capsys, monkeypatch, failing):
    course, mine = teacher.course(tmp_path / "course"), tmp_path / "mine"
    start(mine, "--course", course)
    work, put = work_in(mine / "2_half.ipynb"), writing._put
    work_in(course / "2_half.ipynb")

    def full_disk(path, *arguments):
        if path.name == failing:
            raise OSError(28, "No space left on device")
        return put(path, *arguments)

    monkeypatch.setattr(writing, "_put", full_disk)
    assert start(mine, "--update") == 1
    said = capsys.readouterr()
    assert "Updated" not in said.out
    assert "could not update 2_half.ipynb: No space" in said.err
    assert [path.read_bytes() for path in mine.glob("2_*")] == [work]


def test_a_file_that_leaves_the_course_is_named_and_stays_the_students(tmp_path, capsys):
    course, mine = teacher.course(tmp_path / "course"), tmp_path / "mine"
    start(mine, "--course", course)
    (course / "2_half.ipynb").unlink()
    start(mine, "--update")
    assert "keep or delete: 2_half.ipynb." in capsys.readouterr().out
    assert (mine / "2_half.ipynb").exists()


@pytest.mark.parametrize("record", ["", "[]", '{"version": 2}', '{"version": 99}'])
def test_a_record_that_cannot_be_read_is_named_and_kept(tmp_path, capsys, record):
    (tmp_path / ".evalteach.json").write_text(record)
    assert start(tmp_path) == 1
    assert ".evalteach.json" in capsys.readouterr().err
    assert [path.read_text() for path in tmp_path.iterdir()] == [record]
