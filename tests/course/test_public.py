"""Nothing leaves a teacher's folder unless the course needs it."""

import base64
import re

import pytest
from nbformat.v4 import new_code_cell as code
from nbformat.v4 import new_markdown_cell as text
from nbformat.v4 import new_output

from evalteach import cli
from evalteach.course import markdown
from tests.course.teacher import save

SECRET = "SECRET"
PUBLIC = {
    "data/scores.csv": "1,2",
    "data/more/rows.csv": "3,4",
    "data/survey (2024).csv": "5",
    "data/answers.csv": "named by the lesson",
    "data/benchmarks.csv": "6",
    "helper.py": "from tools.sums import total",
    "tools/__init__.py": "",
    "tools/sums.py": "from . import deep\ntotal = 3",
    "tools/deep.py": "",
    "timed.py": "",
    "pictures/a plot.png": "a picture",
    "pictures/tag.png": "another",
    "pictures/drawn.png": "a third",
}
PRIVATE = [
    "grades.csv",
    "01_a.html",
    "02_exam.ipynb.bak",
    "solutions/one.py",
    "marking.py",
    "tools/marks.py",
    "pictures/answer.png",
    "data/scores-Copy1.csv",
    "data/scores (1).csv",
    "data/untitled.txt",
    "data/Marks 2026.xlsx",
    "data/solutions/one.csv",
    "data/answer_key.csv",
    "data/.env",
    "data/~$marks.xlsx",
    "data/.ipynb_checkpoints/scores-checkpoint.csv",
]
DRAFTS = [
    "01_a_Solutions_v2",
    "01_a (conflicted copy 2026-01-02)",
    "01_a_corrigé",
    "01_a old",
    "02_b_DRAFT",
    "03_c_answers",
    "04 Answer Key (2026)",
    "05_e-sol",
    "Untitled",
    "01_a-Copy1",
    "01_a copy",
    "01_a_solutions",
    "2026 exam",
    "data/1",
    "gallery",
]


@pytest.fixture
def course(tmp_path):
    folder = tmp_path / "course"
    for name, content in (PUBLIC | dict.fromkeys(PRIVATE, SECRET)).items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(content)
    for name in DRAFTS:
        save(folder / f"{name}.ipynb", text(SECRET))
    (tmp_path / "outside.png").write_text(SECRET)
    save(tmp_path / "outside.ipynb", text(SECRET))
    (folder / "data/link.csv").symlink_to(folder / "grades.csv")
    (folder / "data/linked").symlink_to(folder / "solutions")
    (folder / "03_link.ipynb").symlink_to(tmp_path / "outside.ipynb")
    pasted = {"old.png": {"image/png": base64.b64encode(SECRET.encode()).decode()}}
    skipped = {"slideshow": {"slide_type": "skip"}, "evalteach": {"slide": SECRET}}
    save(
        folder / "01_a.ipynb",
        text(f"# {SECRET}", metadata={"slideshow": {"slide_type": "notes"}}),
        text('# A\n\n![plot](pictures/a%20plot.png) <img src="./pictures/tag.png">'),
        text(f"![](../outside.png) ![]({tmp_path}/outside.png) ![](grades.csv)"),
        text("`![](pictures/answer.png)`", attachments=pasted, metadata={"comment": SECRET}),
        text(f"<!-- {SECRET} -->\n\n> Quoted <!-- and\n> {SECRET} --> `<!-- example -->`"),
        text("Words on data/answers.csv", metadata=skipped),
        text(f"{SECRET} ![](pictures/answer.png)", metadata={"tags": ["remove-cell"]}),
        code("%%time\nimport timed\n# import marking\nname = 'pictures/drawn.png'"),
        code(f"answer = {SECRET!r}", metadata=tagged()),
        code("def mark():\n    import marking", metadata=tagged()),
        code("print(answer)", outputs=[new_output("stream", text=SECRET)], execution_count=1),
        code("import helper\nprint('total', helper.total)"),
        text("Brief", metadata={"evalteach": {"slide": f"## Brief <!-- {SECRET} -->"}}),
        text(SECRET, metadata={"nbgrader": {"solution": True}}),
        code(f"### BEGIN SOLUTION\n{SECRET!r}\n### END SOLUTION"),
        text(f"[//]: # ({SECRET})\n\n```\na\n```\n[comment]: <> (two\nlines, {SECRET})\nSeen"),
        text(f"> Said\n>\n> [//]: # ({SECRET})\n\n- [//]:#({SECRET})\n\n<!-- open\n\n{SECRET}"),
        widgets={"state": SECRET},
        evalteach_guesses={"a demo": SECRET},
    )
    return folder


def tagged():
    return {"tags": ["solution"]}


def everything_in(folder):
    """With what the pages hold in base64: their pictures and downloads."""
    held = b"".join(path.read_bytes() for path in folder.rglob("*") if path.is_file())
    packed = re.findall(rb'(?:base64,|"image/png": ")([\w+/=]+)', held)
    return held + b"".join(map(base64.b64decode, packed))


@pytest.mark.parametrize("command", [["start", "--no-launch"], ["site"]], ids=lambda c: c[0])
def test_only_what_the_course_needs_is_published(course, tmp_path, capsys, command):
    out = tmp_path / "out"
    assert cli.main([*command, str(out), "--course", str(course)]) == 0
    assert SECRET.encode() not in everything_in(out)
    names = {path.relative_to(out).as_posix() for path in out.rglob("[!.]*") if path.is_file()}
    names = {name for name in names if not name.startswith(".")}
    pages = {"index.html", "01_a.html", "01_a.slides.html", "notebooks/01_a.ipynb"}
    assert names - PUBLIC.keys() == (pages if command == ["site"] else {"01_a.ipynb"})
    assert names >= PUBLIC.keys()
    said = capsys.readouterr().out
    for name in ["grades.csv", "solutions", "01_a-Copy1.ipynb", "marks.py", "1, 7, 9, 10", "data/"]:
        assert name in said
    if command == ["site"]:
        assert "it has no result, since it failed with NameError" in said
        page = (out / "01_a.html").read_text("utf-8")
        assert "total 3" in page
        assert "&lt;!-- example --&gt;" in page


@pytest.mark.parametrize("command", [["start", "--no-launch"], ["site"]], ids=lambda c: c[0])
def test_each_file_that_is_published_from_data_is_named(tmp_path, capsys, command):
    (course := tmp_path / "course/data/more").mkdir(parents=True)
    for name in ("notes.xlsx", "more/a.csv", "marks.csv"):
        (course.parent / name).write_text("1")
    save(tmp_path / "course/1_a.ipynb", text("# A"))
    assert cli.main([*command, str(tmp_path / "out"), "--course", str(tmp_path / "course")]) == 0
    assert "anything private: data/notes.xlsx and data/more/a.csv.\n" in capsys.readouterr().out


@pytest.mark.parametrize(
    "trial",
    [
        "q.check(...)",
        f"%%time\nq.check(\n  str('{SECRET}')  # try\n)",
        f'my = "{SECRET}"  # mine\nq.check(my)',
    ],
)
def test_a_teachers_trial_of_an_exercise_is_not_handed_out(tmp_path, trial):
    about = {"evalteach": {"outcome": "right", "answer": SECRET}}
    tried = new_output("display_data", {"text/plain": f"Right. {SECRET}"}, metadata=about)
    (course := tmp_path / "course").mkdir()
    save(
        course / "1_a.ipynb",
        code(trial, outputs=[tried, new_output("stream", text="kept")]),
    )
    assert cli.main(["start", str(tmp_path / "out"), "--no-launch", "--course", str(course)]) == 0
    assert SECRET.encode() not in everything_in(tmp_path / "out")
    assert b"kept" in everything_in(tmp_path / "out")


@pytest.mark.parametrize(
    "words",
    ["```\n[//]: # (an example)\n```", "[top]: #top (a link)", "[//]: # (open\n\nSeen (so)"],
)
def test_what_only_resembles_a_comment_stays(words):
    assert markdown.without_comments(words) == words


@pytest.mark.parametrize("command", [["start", "--no-launch"], ["site"]], ids=lambda c: c[0])
def test_an_output_that_is_tagged_for_removal_stays_behind(tmp_path, command):
    (folder := tmp_path / "course").mkdir()
    cell = code("print(6789 * 9876)", metadata={"tags": ["remove-output"]}, execution_count=1)
    cell.outputs = [new_output("stream", text=(product := str(6789 * 9876)))]
    save(folder / "1_grading_answers_by_rule.ipynb", cell)
    assert cli.main([*command, str(tmp_path / "out"), "--course", str(folder)]) == 0
    assert b"6789 * 9876" in everything_in(tmp_path / "out")
    assert product.encode() not in everything_in(tmp_path / "out")


def test_lessons_that_share_a_number_are_named(tmp_path, capsys):
    (course := tmp_path / "course").mkdir()
    for name in ("1_a", "1_b", "2_resolution"):
        save(course / f"{name}.ipynb", text("Words"))
    assert cli.main(["start", str(tmp_path / "out"), "--no-launch", "--course", str(course)]) == 0
    assert "all published: 1_a.ipynb, 1_b.ipynb." in capsys.readouterr().out
    assert (tmp_path / "out/2_resolution.ipynb").exists()


def test_a_file_that_a_lesson_needs_and_that_stays_behind_is_named_with_its_cell(tmp_path, capsys):
    (course := tmp_path / "course" / "data").mkdir(parents=True)
    for name in ("data/a.csv", "a.csv", "b c.pdf", "d.csv"):
        (course.parent / name).write_text("1")
    cells = [code("open('data/a.csv')"), text("[Notes](./b%20c.pdf)"), code("open('d.csv')")]
    save(course.parent / "1_a.ipynb", *cells)
    cli.main(["start", str(tmp_path / "out"), "--no-launch", "--course", str(course.parent)])
    found = re.findall(r"cell (\d), mentions (.*), which", capsys.readouterr().out)
    assert found == [("2", "b c.pdf"), ("3", "d.csv")]
