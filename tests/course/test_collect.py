"""Reading a class's saved notebooks."""

import csv
import io
import json
import sys
import zipfile

import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from evalteach import cli
from evalteach.course import answers, files, handins, run
from evalteach.exercises import lesson_03

LESSON = files.lessons()[3]


def hand_in(path, **given):
    """Lesson 3, as it is saved after these answers have been typed in and run."""
    notebook = files.read(LESSON)
    for cell in notebook.cells:
        for name, answer in given.items():
            if f"exercises.{name}.check(" in cell.source:
                cell.source = f"exercises.{name}.check({answer!r})"
                cell.outputs[0].data = {"text/plain": repr(getattr(lesson_03, name).check(answer))}
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(files.as_bytes(notebook))


@pytest.fixture
def collect(tmp_path, capsys):
    def run():
        assert cli.main(["collect", str(tmp_path), "--csv", str(tmp_path / "out.csv")]) == 0
        with (tmp_path / "out.csv").open(encoding="utf-8-sig", newline="") as file:
            return capsys.readouterr().out, list(csv.DictReader(file))

    return run


def test_it_counts_the_right_answers_and_ranks_the_mistakes(tmp_path, collect):
    for k, answer in enumerate("abbc"):
        hand_in(tmp_path / f"student {k}" / "renamed.ipynb", what_p_says=answer, plan_a_test=500)
    said, rows = collect()
    said = " ".join(said.split())
    a, b = (lesson_03.what_p_says.mistakes[option] for option in "ab")
    assert f"what_p_says: 1 of 4 right (3 known mistake) 2 {b} 1 {a} To go over it" in said
    assert f"{a} To go over it: evalteach present p_value " in said
    assert "evalteach present power " in said.partition("plan_a_test")[2]
    assert len(rows) == 4 * sum(".check(" in cell.source for cell in files.read(LESSON).cells)
    assert next(row for row in rows if row["exercise"] == "what_p_says") == {
        "file": "student 0/renamed.ipynb",
        "lesson": LESSON.stem,
        "exercise": "what_p_says",
        "outcome": "known mistake",
        "mistake": a,
        "answer": "a",
        "sentence": "",
    }


def test_students_text_stays_text_and_their_code_is_never_run(tmp_path, collect):
    hand_in(tmp_path / "=1+1.ipynb", what_p_says='=SUM(1)\n"é", \x1b[2J', plan_a_test=-5)
    source = f"open({str(tmp_path / 'ran')!r}, 'w')\nexercises.mine.check(f)"
    failed = new_output("error", ename="NameError", evalue="f", traceback=[])
    cells = [new_code_cell(source, outputs=[failed]), new_code_cell("exercises.unrun.check(1)")]
    (tmp_path / "code.ipynb").write_bytes(files.as_bytes(new_notebook(cells=cells)))
    rows = {row["exercise"]: row for row in collect()[1]}
    assert rows["what_p_says"]["file"] == "'=1+1.ipynb"
    assert rows["what_p_says"]["answer"] == '\'=SUM(1)\n"é",  [2J'
    assert rows["plan_a_test"]["answer"] == "-5"
    assert (rows["mine"]["outcome"], rows["mine"]["answer"]) == ("raised", source)
    assert rows["unrun"]["outcome"] == "not run"
    assert not (tmp_path / "ran").exists()


def test_it_lists_what_it_could_not_read_and_goes_on(tmp_path, collect):
    hand_in(tmp_path / "good.ipynb")
    broken = {
        "empty": b"",
        "cut": LESSON.read_bytes()[:999],
        "list": b"[]",
        "odd": b'{"cells": [1]}',
    }
    for name, content in broken.items():
        (tmp_path / f"{name}.ipynb").write_bytes(content)
    said, rows = collect()
    assert all(f"{name}.ipynb: it is not a notebook" in said for name in broken)
    assert {row["file"] for row in rows} == {"good.ipynb"}
    assert {row["outcome"] for row in rows} <= {"not attempted", "not run"}


def test_it_does_not_write_over_another_file(tmp_path, capsys):
    hand_in(path := tmp_path / "work.ipynb")
    before = path.read_bytes()
    assert cli.main(["collect", str(tmp_path), "--csv", str(path)]) == 1
    assert "holds something else" in capsys.readouterr().err
    assert path.read_bytes() == before


def test_a_verdict_is_read_from_its_metadata_wherever_the_check_stood(tmp_path, collect):
    def verdict(name, outcome, answer):
        about = {"exercise": name, "outcome": outcome, "mistake": "", "answer": answer}
        return new_output(
            "display_data", {"text/plain": "Any words"}, metadata={"evalteach": about}
        )

    outputs = [verdict("a", "wrong", "1"), verdict("b", "right", "2"), verdict("a", "right", "3")]
    cell = new_code_cell("a.check('edited since')\nprint('done')", outputs=outputs)
    (tmp_path / "a.ipynb").write_bytes(files.as_bytes(new_notebook(cells=[cell])))
    rows = [(row["exercise"], row["outcome"], row["answer"]) for row in collect()[1]]
    assert rows == [("a", "right", "3"), ("b", "right", "2")]


def checked(source, outcome="right", **more):
    about = {"exercise": "q", "outcome": outcome, "mistake": "", "answer": "4"} | more
    shown = new_output("display_data", {"text/plain": ""}, metadata={"evalteach": about})
    return new_code_cell(source, outputs=[shown], execution_count=1)


def saved(*cells, title="# Mine", edition="new"):
    about = {"evalteach": {"edition": edition}}
    return files.as_bytes(new_notebook(cells=[new_markdown_cell(title), *cells], metadata=about))


def zipped(members):
    with zipfile.ZipFile(stream := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return stream.getvalue()


def test_a_zip_as_moodle_or_canvas_make_it_counts_each_student_once(tmp_path, capsys):
    right, blank = saved(checked("q.check(4)")), saved(checked("q.check(...)", "not attempted"))
    members = {
        "Zoë 李_17_assignsubmission_file/A.IPYNB": saved(checked("q.check(4)"), edition="old"),
        "B_18_assignsubmission_file/work.zip": zipped({"a.ipynb": right, "__MACOSX/._a.ipynb": ""}),
        "c_LATE_19_501_1_a.ipynb": blank,
        "c_LATE_19_502_1_a.earlier.ipynb": right,
        "d_20_503_1_a.ipynb": blank,
        "e_21_504_1_a.zip": b"cut short",
        "f_22_505_1_a.pdf": b"",
    }
    (tmp_path / "class.zip").write_bytes(zipped(members))
    assert cli.main(["collect", str(tmp_path / "class.zip")]) == 0
    said, _, unread = capsys.readouterr().out.partition("Not read")
    assert "4 notebooks, of 2 editions" in said
    assert "q: 3 of 4 right (1 not attempted)" in said
    assert [line.split()[0][0] for line in unread.splitlines()[1:]] == ["e", "f"]


@pytest.mark.parametrize(
    ("first", "second", "is_same_file", "students"),
    [
        ("a", "a (1)", True, 1),
        ("a", "a(2)", True, 1),
        ("a (1)", "a (2)", True, 1),
        ("c_19_501_a", "c_19_502_a (1)", True, 1),
        ("B_18_assignsubmission_file/a", "B_18_assignsubmission_file/a (1)", False, 1),
        ("a (1)", "a (1)-Copy1", False, 1),
        ("a", "a (1)", False, 2),
        ("week 1/a", "week 1/a (1)", False, 2),
        ("lab_3_1001_a", "lab_3_1002_a (1)", False, 2),
        ("lab_3_1001_a", "lab_3_1002_a (1)", True, 2),
        ("lab_3_1001_a", "lab_3_1002_a-Copy1", False, 2),
        ("lab_03_1001_a", "lab_03_1002_a.earlier", False, 2),
        ("A_17_assignsubmission_file/a", "B_18_assignsubmission_file/a (1)", True, 2),
        ("a", "b (1)", True, 2),
    ],
)
def test_a_second_download_is_one_student_only_with_evidence(
    tmp_path, collect, first, second, is_same_file, students
):
    blank, right = saved(checked("q.check(...)", "not attempted")), saved(checked("q.check(4)"))
    for name, content in {first: right if is_same_file else blank, second: right}.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / f"{name}.ipynb").write_bytes(content)
    said, rows = collect()
    outcomes = {row["file"].removesuffix(".ipynb"): row["outcome"] for row in rows}
    apart = {first: "right" if is_same_file else "not attempted", second: "right"}
    assert outcomes == ({first: "right"} if students == 1 else apart)
    assert (f"{second}.ipynb counts as the same student as {first}" in said) == (students == 1)
    is_doubtful = students == 2 and second == f"{first} (1)"
    assert ("counts as another student" in said) == is_doubtful


def test_a_student_s_number_in_a_name_is_not_taken_for_a_file_s(tmp_path, collect):
    blank, right = saved(checked("q.check(...)", "not attempted")), saved(checked("q.check(4)"))
    handed_in = {"1001_a": blank, "1002_a": blank, "1002_a-Copy1": right, "1003_a.earlier": right}
    for name, content in handed_in.items():
        (tmp_path / f"ml_2027_{name}.ipynb").write_bytes(content)
    outcomes = {row["file"].split("_")[2]: row["outcome"] for row in collect()[1]}
    assert outcomes == {"1001": "not attempted", "1002": "right", "1003": "right"}


@pytest.mark.parametrize(
    "content", [b" " * 2000, bytes(range(256)) * 3], ids=["unpacked", "packed"]
)
def test_a_zip_past_the_limit_is_refused(tmp_path, capsys, monkeypatch, content):
    monkeypatch.setattr(handins, "LARGEST_ZIP", 800)
    (tmp_path / "class.zip").write_bytes(zipped({"a" * 300: content, "b.ipynb": ""}))
    assert cli.main(["collect", str(tmp_path / "class.zip")]) == 1
    assert "packed or unpacked" in capsys.readouterr().err


def test_an_answer_gets_no_verdict_that_was_not_its_own(tmp_path, collect):
    function = {"cell": "q.check(f)", "answer": "def f():\n    return 1"}
    shipped = new_output("display_data", {"text/plain": "Not attempted yet. Put your answer"})
    cases = {
        "comment": [checked("q.check( 4 )  # sure", cell="q.check(4)")],
        "edited": [checked("q.check(5)", cell="q.check(4)")],
        "function": [new_code_cell("def f():\n    return 1"), checked("q.check(f)", **function)],
        "rewritten": [new_code_cell("def f():\n    return 2"), checked("q.check(f)", **function)],
        "typed": [new_code_cell("q.check(4)", outputs=[shipped], execution_count=1)],
    }
    for name, cells in cases.items():
        (tmp_path / f"{name}.ipynb").write_bytes(saved(*cells))
    rows = collect()[1]
    edited = "edited since its check"
    assert [row["outcome"] for row in rows] == ["right", edited, "right", edited, "not run"]
    assert rows[1]["answer"] == "5"


@pytest.mark.slow
def test_a_real_check_records_its_cell(tmp_path, collect, monkeypatch):
    monkeypatch.setattr(run, "tidy", lambda _: None)
    source = "from evalteach.exercises import Number\nq = Number(answer=4, clue='', why='')\n"
    notebook = new_notebook(cells=[new_code_cell(f"{source}q.check(4)\nprint('done')")])
    run.execute(notebook, tmp_path / "a.ipynb")
    (tmp_path / "a.ipynb").write_bytes(files.as_bytes(notebook))
    notebook.cells[0].source = notebook.cells[0].source.replace("check(4)", "check(3)")
    (tmp_path / "b.ipynb").write_bytes(files.as_bytes(notebook))
    assert [row["outcome"] for row in collect()[1]] == ["right", "edited since its check"]


def test_a_teachers_lesson_keeps_its_title_and_its_sentences(tmp_path, collect):
    cells = [
        new_code_cell("from evalteach.exercises import lesson_03 as exercises"),
        checked("q.check(4)"),
        new_markdown_cell("Say what you found.\n\n*Your sentence:* = B wins,\n\nby 3 points."),
    ]
    (tmp_path / "a.ipynb").write_bytes(saved(*cells, title="# 3. Our ward's tests"))
    (row,) = collect()[1]
    assert (row["lesson"], row["sentence"]) == ("3. Our ward's tests", "'= B wins,\n\nby 3 points.")


def test_its_own_table_is_replaced_until_the_teacher_edits_it(tmp_path, collect):
    for count in (1, 2):
        (tmp_path / f"{count}.ipynb").write_bytes(saved(checked("q.check(4)")))
        said, rows = collect()
        assert (len(rows), "Not read" in said) == (count, False)
    table = tmp_path / "out.csv"
    table.write_bytes(edited := table.read_bytes().replace(b"right", b"copied", 1))
    assert cli.main(["collect", str(tmp_path), "--csv", str(table)]) == 1
    assert table.read_bytes() == edited


def test_a_terminal_that_lacks_a_letter_and_one_endless_word_stop_nothing(tmp_path, monkeypatch):
    word = "-" + "1" * 10**6 + "x"
    cell = checked(f"{word}\nq.check(4)", "known mistake", mistake=word, answer=word)
    (tmp_path / "a.ipynb").write_bytes(saved(cell, new_markdown_cell(word), title="# 李"))
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(terminal := io.BytesIO(), "cp1252"))
    assert cli.main(["collect", str(tmp_path), "--csv", str(tmp_path / "out.csv")]) == 0
    assert b"1 known mistake" in terminal.getvalue()
    assert "李" in (tmp_path / "out.csv").read_text("utf-8")


@pytest.mark.parametrize("path", files.lessons()[1:-1], ids=lambda path: path.stem)
def test_a_lesson_that_is_handed_in_untouched_claims_nothing(path):
    found = answers.of(handins.HandIn("renamed.ipynb", json.loads(path.read_bytes())))
    claimed = {(each.lesson, answers.is_attempt(each.outcome), each.sentence) for each in found}
    assert claimed == {(path.stem, False, "")}


@pytest.mark.parametrize(
    ("below", "sentence"),
    [("B wins.", "B wins."), ("## Next", ""), ("Next: [Two](2_b.ipynb)", "")],
)
def test_a_sentence_may_be_in_a_new_cell(tmp_path, collect, below, sentence):
    cells = [checked("q.check(4)"), *map(new_markdown_cell, ["*Your sentence:*", below])]
    (tmp_path / "a.ipynb").write_bytes(saved(*cells))
    assert [row["sentence"] for row in collect()[1]] == [sentence]


def test_a_name_added_to_the_title_makes_no_other_lesson(tmp_path, collect):
    for k, (title, edition) in enumerate([("Lab 1", "x"), ("Lab 1 (s17)", "x"), ("Lab 10", "y")]):
        content = saved(checked("q.check(4)"), title=f"# {title}", edition=edition)
        (tmp_path / f"{k}.ipynb").write_bytes(content)
    assert [row["lesson"] for row in collect()[1]] == ["Lab 1", "Lab 1", "Lab 10"]
