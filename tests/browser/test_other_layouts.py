"""Pages of lessons that are not laid out as ours are."""

import shutil
import subprocess

import pytest
from nbformat.v4 import new_code_cell as code
from nbformat.v4 import new_markdown_cell as text
from playwright.sync_api import expect

from tests.browser.test_reading import MODULE, build, needs_poppler, printed, visit
from tests.course import teacher

BARE = 'bare = Choice(answer="c", clue="Count.", why="Three.")\n'
OPTIONS = '- `"c"`: three\n- `"a"`: one\n- `"b"`: two'
WIDE = """import pandas as pd
pd.DataFrame(
    [[1_000_000.125 + 100 * row + k for k in range(18)] for row in range(4)],
    index=pd.MultiIndex.from_product([["north", "south"], ["old", "new"]]),
    columns=pd.MultiIndex.from_product([["before", "after"], list("abcdefghi")]),
).map("{:.3f}".format)"""
PRINTED = """print("All the scores of the two models, as they were measured.")
for name, base in [("first", 2_000_000.5), ("second", 3_000_000.5)]:
    print(f"{name:8}", *(f"{base + k:11}" for k in range(24)))"""
FORMULA = "$$" + " + ".join(f"x_{{{k}}}" for k in range(700, 730)) + "$$"
FIGURES = """import matplotlib.pyplot as plt
for _ in range(3):
    plt.subplots()"""


def spread_question(cases):
    return text("# Spread"), text(f"Take {cases}."), text("Halve it."), code("import mine")


@pytest.fixture(scope="module")
def site(browser, tmp_path_factory):
    (course := tmp_path_factory.mktemp("layouts") / "course").mkdir()
    (course / "mine.py").write_text(teacher.MODULE + MODULE + BARE)
    box, check = text("**Your answer:**"), code("mine.half.check(...)")
    teacher.save(course / "1_spread.ipynb", *spread_question("eight"), check)
    teacher.save(
        course / "2_mixed.ipynb",
        code("import mine"),
        *(text(words) for words in ["## Recall", box.source, "## Precision", box.source]),
        *(text("Why?\n\n*Your answer:*") for _ in range(2)),
        text(f"Which is largest?\n\n{OPTIONS}"),
        code("mine.bare.check(...)"),
        text("And of (a) one, (b) two and (c) three?"),
        code("mine.bare.check(...)"),
        text("Halve the sum, twice."),
        code(
            "import mine\nscores = [3, 5]\nmy = (\n    1234\n)\n"
            "mine.half.check(my)\nmine.half.check(...)"
        ),
    )
    teacher.save(
        course / "3_stub.ipynb",
        code("import mine"),
        code("def centre(values):\n    raise NotImplementedError\n\n\nmine.stub.check(centre)"),
        code("print(f'real {centre([10, 30]):.2f}')"),
        text("*Your sentence:*"),
    )
    teacher.save(
        course / "4_paper.ipynb", text("# Wide"), code(WIDE), text("## Tall"), code(FIGURES)
    )
    teacher.save(
        course / "5_long.ipynb", text(f"# Long\n\n{FORMULA}\n\nOr {FORMULA[1:-1]}"), code(PRINTED)
    )
    teacher.save(
        course / "6_why.ipynb",
        *map(text, ["# Why?", "Say.\n\n*Your answer:*", "## And?", "Say.\n\n*Your answer:*"]),
    )
    build(course, course.with_name("site"))
    return course.with_name("site")


def test_each_box_keeps_its_own_answer(page, site):
    visit(page, site, "2_mixed")
    boxes = page.get_by_role("textbox").all()
    answers = ["first", "second", "third", "fourth", "(C)", "4", "16"]
    for box, answer in zip(boxes, answers, strict=True):
        box.fill(answer)
    for box in boxes[4:]:
        box.press("Enter")
    page.reload()
    for box, answer in zip(boxes, answers, strict=True):
        expect(box).to_have_value(answer)
    verdicts = page.locator(".exercise [role=status]")
    expect(verdicts).to_contain_text(["", "Three.", "Eight over two.", "That is double."])


def test_every_listed_option_has_a_button(page, site):
    visit(page, site, "2_mixed")
    expect(page.locator("fieldset label")).to_have_text(["(c) three", "(a) one", "(b) two"])
    for option, verdict in [("(a)", "Not right yet."), ("(c)", "Right.")]:
        page.get_by_role("radio", name=option).check()
        page.get_by_role("button", name="Check").first.click()
        expect(page.locator(".exercise [role=status]").first).to_contain_text(verdict)


def test_the_data_in_a_checks_cell_is_shown_and_its_answer_is_not(page, site):
    visit(page, site, "2_mixed")
    expect(page.locator("main > pre")).to_have_text("scores = [3, 5]")


def test_a_slide_does_not_show_the_answer_in_a_check(site):
    assert "scores" in (slides := (site / "2_mixed.slides.html").read_text())
    assert ">1234<" not in slides.replace("\\u003c", "<").replace("\\u003e", ">")


def test_a_readers_words_outlast_their_question(page, site, tmp_path):
    home = shutil.copytree(site.parent, tmp_path / "home")
    visit(page, home / "site", "6_why")
    page.get_by_label("Your answer").first.fill(words := "It <b>leaks</b>.")
    page.get_by_label("Your answer").last.fill("It stays.")
    page.reload()
    expect(page.locator(".earlier")).to_be_hidden()
    cells = map(text, ["# Why?", "Tell.\n\n_Your answer:_", "## And?", "Say.\n\n*Your answer:*"])
    teacher.save(home / "course/6_why.ipynb", *cells)
    build(home / "course", home / "site")
    page.reload()
    expect(page.get_by_label("Your answer").first).to_have_value("")
    expect(page.get_by_label("Your answer").last).to_have_value("It stays.")
    expect(page.locator(".earlier p")).to_have_text(words)
    expect(page.locator(".earlier")).to_be_visible()


def test_an_edit_anywhere_in_a_question_asks_it_afresh(page, site, tmp_path):
    home = shutil.copytree(site.parent, tmp_path / "home")
    visit(page, home / "site", "1_spread")
    page.get_by_label("Your answer").press_sequentially("4\n")
    expect(verdict := page.locator(".exercise [role=status]")).to_contain_text("Right.")
    cells = *spread_question("two fours"), code("mine.half.check(...)")
    teacher.save(home / "course/1_spread.ipynb", *cells)
    build(home / "course", home / "site")
    page.reload()
    expect(page.get_by_label("Your answer")).to_have_value("")
    expect(verdict).to_be_empty()


def test_a_stub_may_fail_where_it_is_used(page, site):
    visit(page, site, "3_stub")
    expect(page.locator(".output")).to_have_text(["real 20.00"])


@needs_poppler
def test_an_answer_on_paper_is_headed_by_its_question(page, site, tmp_path):
    visit(page, site, "2_mixed")
    assert "Which is largest?" in printed(page, tmp_path / "a.pdf")[-1].partition("Answers")[2]


@needs_poppler
def test_a_wide_table_prints_each_number_whole_and_in_its_row(page, site, tmp_path):
    visit(page, site, "4_paper")
    printed(page, tmp_path / "a.pdf")
    lines = subprocess.check_output(["pdftotext", "-layout", tmp_path / "a.pdf", "-"], text=True)
    new = [word for line in lines.splitlines() if " new " in line for word in line.split()]
    wanted = [f"{1_000_000.125 + 100 * row + k:.3f}" for row in (1, 3) for k in range(18)]
    assert sorted(word for word in new if word[0] == "1") == wanted


@needs_poppler
def test_wide_columns_and_a_long_formula_print_whole(page, site, tmp_path):
    visit(page, site, "5_long")
    assert "".join(printed(page, tmp_path / "a.pdf")).count("729") == 2
    lines = subprocess.check_output(["pdftotext", "-layout", tmp_path / "a.pdf", "-"], text=True)
    rows = [line.split() for line in lines.splitlines()]
    second = [word for row in rows if row[:1] == ["second"] for word in row[1:]]
    assert second == [str(3_000_000.5 + k) for k in range(24)]


def test_a_full_slide_prints_all_its_figures(page, site):
    visit(page, site, "4_paper.slides")
    page.emulate_media(media="print")
    page.wait_for_function("""() => {
        dispatchEvent(new Event("beforeprint"));
        const figures = [...document.querySelectorAll(".evalteach-sheets img")];
        const bottom = (part) => part.getBoundingClientRect().bottom;
        return figures.length === 3 && figures.every((each) =>
            each.offsetHeight > 120 && bottom(each) <= bottom(each.closest("section")));
    }""")
