"""Sheets, their key and Moodle's pool, read back as a marker and as Moodle would read them."""

import re
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pytest
from bs4 import BeautifulSoup

from evalteach import questions, writing
from evalteach.cli import main
from evalteach.course import quiz
from tests.questions import solvers

AWKWARD = 'a < b & <b>c</b> ]]> &amp; {{ x }} "é"'


def run(path, *options):
    return main(["quiz", str(path), *map(str, options)])


def page(path):
    return BeautifulSoup(path.read_text(encoding="utf-8"), "html.parser")


def paragraphs(element):
    return [p.text for p in BeautifulSoup(element.findtext("text"), "html.parser")("p")]


def moodle_mark(question, number):
    """Moodle gives the mark of the first answer whose tolerance holds the number."""
    for answer in question.iter("answer"):
        reach = float(answer.findtext("tolerance")) + 1e-12
        if abs(number - float(answer.findtext("text"))) <= reach:
            return int(answer.get("fraction"))
    return 0


def test_each_sheet_solved_from_its_text_agrees_with_its_key(tmp_path):
    assert run(tmp_path / "exam.html", "--variants", 2, "--seed", 5) == 0
    sheets, keys = page(tmp_path / "exam.html")(class_="sheet"), page(tmp_path / "exam.key.html")
    assert len(sheets) == 2
    for number, (sheet, key) in enumerate(zip(sheets, keys(class_="answers"), strict=True), 1):
        assert (sheet.h1.text, key.h2.text) == (f"exam: sheet {number}", f"Sheet {number}")
        for name, asked, line in zip(
            questions.ALL, sheet(class_="question"), key("li"), strict=True
        ):
            text = "\n".join(p.text for p in asked("p")[:-1])
            found = getattr(solvers, name)(text)
            if isinstance(found, str):
                assert re.search(found, re.search(rf"{re.escape(line.text)} (.*)", text)[1])
            else:
                answer, _, tolerance = line.text.partition(" ± ")
                assert abs(found - float(answer)) <= float(tolerance or 0)


def test_moodle_marks_as_python_does(tmp_path):
    assert run(tmp_path / "pool.xml", "--variants", 2, "--seed", 5) == 0
    elements, categories = iter(ElementTree.parse(tmp_path / "pool.xml").getroot()), set()
    for question in questions.ALL.values():
        categories.add(next(elements).findtext("category/text"))
        for variant in (1, 2):
            element, drawn = next(elements), quiz._draw(question, 5, variant)
            assert element.findtext("name/text")
            assert paragraphs(element.find("questiontext")) == drawn.paragraphs
            assert all(paragraphs(each.find("feedback")) for each in element.iter("answer"))
            if drawn.choices:
                marks = {paragraphs(a)[0]: a.get("fraction") for a in element.iter("answer")}
                assert element.get("type") == "multichoice"
                assert marks == {
                    w: "100" if drawn.check(k) else "0" for k, w in drawn.choices.items()
                }
                continue
            assert element.get("type") == "numerical"
            steps = np.arange(-3, 3.5, 0.5) * 10.0**-drawn.decimals
            for number in [*(drawn.answer + steps), *drawn.mistakes, round(drawn.answer, 2)]:
                assert (moodle_mark(element, number) == 100) == bool(drawn.check(number))
    assert len(categories - {None}) == len(questions.ALL)
    assert next(elements, None) is None


def test_only_the_key_has_the_seed_and_it_draws_the_same_sheets_again(tmp_path, capsys):
    def sheets(folder, *options):
        assert run(tmp_path / folder / "exam.html", *options) == 0
        return [each.text for each in page(tmp_path / folder / "exam.html")(class_="sheet")]

    first = sheets("first", "--lessons", "3-4, 8", "--variants", 2)
    *options, seed = page(tmp_path / "first/exam.key.html").code.text.split()
    assert int(seed) > 2**64
    assert seed not in (tmp_path / "first/exam.html").read_text("utf-8") + capsys.readouterr().out
    assert sheets("again", *options, seed) == first
    assert sheets("more", *options, seed, "--variants", 3)[:2] == first
    assert sheets("other", *options[:-1]) != first


@pytest.mark.parametrize(
    ("name", "taken"), [("a.html", "a.html"), ("a.html", "a.key.html"), ("a.xml", "a.xml")]
)
def test_nothing_is_written_if_a_name_is_taken(tmp_path, capsys, name, taken):
    (tmp_path / taken).write_text("mine")
    assert run(tmp_path / name) == 1
    assert taken in capsys.readouterr().err
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {taken: "mine"}


def test_no_key_is_left_if_the_sheets_name_is_taken_meanwhile(tmp_path, monkeypatch):
    def create(path, content, real=writing.create):
        (tmp_path / "a.html").write_text("mine")
        return real(path, content)

    monkeypatch.setattr(writing, "create", create)
    assert run(tmp_path / "a.html", "--lessons", 1) == 1
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"a.html": "mine"}


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("a.pdf", ".html"),
        ("a.html --variants 0", "from 1 to"),
        ("a.xml --variants 1001", "from 1 to"),
        ("a.html --seed -1", "0 or more"),
        ("a.html --lessons 18", "has none"),
    ],
)
def test_bad_options_are_explained(tmp_path, capsys, words, message):
    name, *options = words.split()
    assert run(tmp_path / name, *options) == 1
    assert message in capsys.readouterr().err
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("lessons", "named"), [("1,18", ["18."]), ("17-19, 24-26", ["18, 25 and 26."]), ("1-2", [])]
)
def test_lessons_without_questions_are_named(tmp_path, capsys, lessons, named):
    assert run(tmp_path / "a.html", "--lessons", lessons, "--variants", 1) == 0
    assert re.findall("left out: (.*)", capsys.readouterr().out) == named


def test_text_stays_text(tmp_path, monkeypatch):
    plain = questions.ALL["untouched_cases"]
    awkward = replace(plain, make=lambda rng: replace(plain.make(rng), text=AWKWARD, why=AWKWARD))
    monkeypatch.setattr(questions, "ALL", {plain.name: awkward})
    assert run(tmp_path / "Q&amp;A.html") == run(tmp_path / "pool.xml") == 0
    sheets = page(tmp_path / "Q&amp;A.html")
    assert (sheets.title.text, sheets.find(class_="question").p.text) == ("Q&amp;A", AWKWARD)
    assert AWKWARD in page(tmp_path / "Q&amp;A.key.html").text
    pool = ElementTree.parse(tmp_path / "pool.xml")
    for field in ("questiontext", "generalfeedback"):
        assert paragraphs(pool.find(f"question/{field}")) == [AWKWARD]
    assert AWKWARD in BeautifulSoup(awkward.draw(0)._repr_html_(), "html.parser").text
