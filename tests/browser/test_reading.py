"""What a reader does on the site: answers, comes back, reads a lab, and prints."""

import re
import shutil
import subprocess

import pytest
from axe_playwright_python.sync_playwright import Axe
from nbformat.v4 import new_code_cell as code
from nbformat.v4 import new_markdown_cell as text
from playwright.sync_api import expect

from evalteach import cli
from tests.course import teacher

MODULE = """
from dataclasses import replace

from evalteach.exercises import Choice, Fault, Lab, World, Worlds

doubling = replace(doubling, random=True)
pick = Choice(answer="b", clue="Count.", why="Two is even.", mistakes={"a": "One is odd."})

def mean(values):
    return sum(values) / len(values)

def trial(function, rng):
    if function([1, 3]) != 2:
        raise Fault(max)

def simulate(function, rng):
    return World(truth=2, estimate=function([1, 3]))

worlds = Worlds(simulate, name="samples", quantity="Mean", count=3)
lab = Lab(answer=mean, trial=trial, flawed=max, symptom="It is too high.", worlds=worlds,
          clue="Use every value.", why="It averages.", report="The mean was twenty.")
stub = replace(lab, flawed=None)
"""
MAP = """| First part | The question |\n|:--|:--|\n| [Twice](1_twice.ipynb) | What is double? |"""
ROUTES = "- **Quick** (lessons 1-2): the gist.\n- **Long** (lessons 1-9): the rest."
LONG_LINE = f"words = {'1 + ' * 60}987654"


def lesson(question="**1.** Half of eight?"):
    return [
        text("# Twice\n\nAn opening case."),
        code("import numpy as np\n\nimport mine\n\nrng = np.random.default_rng(0)"),
        text("## Predict"),
        code("mine.doubling.ask()"),
        text("<details><summary>What the demo showed</summary>\n\nIt doubled.\n\n</details>"),
        text(f"| Call | For |\n|--|--|\n| `{'long_name_' * 6}` | Sums |"),
        code(LONG_LINE),
        code("print('A sentence. ' * 30)"),
        code("print('column  ' * 30)"),
        text(f"## Exercises\n\n{question}"),
        code("mine.half.check(...)"),
        text('**2.** Which is even?\n\n- `"a"`: the number one\n- `"b"`: the number *two*'),
        code("mine.pick.check(...)"),
        text("## Lab\n\nA story."),
        code("def centre(values):\n    return max(values)\n\n\nmine.lab.check(centre)"),
        code("mine.lab.replay(centre)"),
        code("print('real', centre([10, 30]), rng.integers(100))"),
        text("Report it.\n\n*Your sentence:*"),
        text("## Going further"),
        code("print('later', centre([10, 30]), rng.integers(100))"),
    ]


def build(course, site):
    assert cli.main(["site", str(site), "--course", str(course)]) == 0


@pytest.fixture(scope="module")
def site(browser, tmp_path_factory):
    (course := tmp_path_factory.mktemp("reading") / "course").mkdir()
    (course / "mine.py").write_text(teacher.MODULE + MODULE)
    teacher.save(course / "0_start.ipynb", text("# Start\n\nOn sums."), text(ROUTES), text(MAP))
    teacher.save(course / "1_twice.ipynb", *lesson())
    teacher.save(
        course / "2_stub.ipynb",
        text("# Stub"),
        code("import mine"),
        code("def centre(values):\n    ...\n\n\nmine.stub.check(centre)"),
        code("print('real', centre([10, 30]))"),
        text("*Your sentence:*"),
    )
    build(course, course.with_name("site"))
    return course.with_name("site")


def visit(page, site, name="1_twice"):
    page.goto((site / f"{name}.html").as_uri())


def answer_everything(page):
    page.get_by_label("Your guess").fill("5")
    page.get_by_role("button", name="Reveal").click()
    page.get_by_role("textbox", name="Your answer").fill("4")
    page.keyboard.press("Enter")
    page.get_by_role("radio", name="(a) the number one").check()
    page.get_by_role("button", name="Check").last.click()
    page.get_by_label("Your sentence").fill("It was <b>20</b>.")


def expect_answers(page):
    expect(page.locator(".evalteach-verdict")).to_contain_text("Your guess: 5")
    expect(page.locator(".exercise [role=status]")).to_contain_text(["Right.", "One is odd."])
    expect(page.get_by_label("Your sentence")).to_have_value("It was <b>20</b>.")


def test_answers_are_kept_counted_and_cleared(page, site):
    visit(page, site, "index")
    expect(page.locator(".routes h3")).to_have_text(["Quick"])
    expect(page.locator(".cards li").first).to_contain_text("What is double?")
    page.wait_for_function("document.querySelector('.thumbnail img').naturalWidth > 0")
    page.locator(".cards li").first.click()
    answer_everything(page)
    page.reload()
    expect_answers(page)
    page.go_back()
    expect(page.locator(".cards li").first).to_contain_text("3 of 5 done")
    assert Axe().run(page).response["violations"] == []
    page.get_by_role("link", name="Continue: Twice").click()
    expect_answers(page)
    page.locator(".home").click()
    page.once("dialog", lambda question: question.accept())
    page.get_by_role("button", name="Clear all my answers").click()
    expect(page.locator(".cards li").first).not_to_contain_text("done")
    page.go_back()
    expect(page.get_by_role("button", name="Reveal")).to_be_visible()
    expect(page.get_by_role("textbox", name="Your answer")).to_have_value("")
    expect(page.get_by_label("Your sentence")).to_have_value("")


def test_a_verdict_goes_with_its_answer_or_its_question(page, site, tmp_path):
    home = shutil.copytree(site.parent, tmp_path / "home")
    visit(page, home / "site")
    answer_everything(page)
    page.get_by_role("radio", name="(b) the number two").check()
    verdicts = page.locator(".exercise [role=status]")
    expect(verdicts.last).to_be_empty()
    teacher.save(home / "course/1_twice.ipynb", *lesson("**1.** A third of twelve?"))
    build(home / "course", home / "site")
    page.reload()
    expect(page.get_by_role("radio", name="(b) the number two")).to_be_checked()
    expect(page.get_by_role("textbox", name="Your answer")).to_have_value("")
    expect(verdicts).to_have_text(["", ""])
    visit(page, site)  # another course in the same browser
    expect(page.get_by_role("button", name="Reveal")).to_be_visible()


def test_a_page_works_without_storage(page, site):
    page.add_init_script("Object.defineProperty(window, 'localStorage', { get() { throw 0 } })")
    visit(page, site)
    answer_everything(page)
    expect_answers(page)
    expect(page.locator("[data-task] .kept")).to_contain_text("not letting")


def test_a_page_can_be_read_and_answered_before_its_frames_arrive(page, site, tmp_path):
    whole = (site / "1_twice.html").read_text("utf-8")
    beginning = whole.partition('<script type="application/octet-stream">')[0]
    (tmp_path / "1_twice.html").write_text(beginning, "utf-8")
    visit(page, tmp_path)
    answer_everything(page)
    expect_answers(page)
    expect(page.locator(".evalteach-sentence")).to_have_text("Twice that is 4.")


def test_a_demo_holds_its_place_before_the_script_arrives(page, site, tmp_path):
    whole = (site / "1_twice.html").read_text("utf-8")
    (tmp_path / "1_twice.html").write_text(whole.partition("<footer>")[0], "utf-8")
    visit(page, tmp_path)
    waiting = "getComputedStyle(document.querySelector('.evalteach-stored'), '::before').content"
    page.wait_for_function(f"{waiting}.includes('loading')")
    visit(page, site)
    page.wait_for_function(f"{waiting} === 'none'")


def test_a_lab_shows_its_flaw_and_folds_its_repair(page, site):
    visit(page, site)
    expect(page.locator("p:has-text('by reading') + pre")).to_contain_text("def centre")
    # The generator's first two numbers are 85 and 63, as they are in the notebook.
    for words in ["It is too high.", "estimate averaged 3", "real 30 85", "later 30 63"]:
        expect(page.locator(".evalteach-note, .output").get_by_text(words)).to_be_visible()
    expect(page.get_by_text("real 20.0 85")).to_be_hidden()
    page.get_by_text("The repair, and what it gives").click()
    expect(page.get_by_text("real 20.0 85")).to_be_visible()
    expect(page.locator(".lab").get_by_role("img", name="estimate averaged 2")).to_be_visible()
    assert Axe().run(page).response["violations"] == []

    visit(page, site, "2_stub")
    page.get_by_text("The solution, and what it gives").click()
    expect(page.locator(".output")).to_have_text(["real 20.0"])
    expect(page.locator("main")).not_to_contain_text("Not attempted")


def test_a_page_opens_on_its_question_and_has_contents(page, site):
    page.set_viewport_size({"width": 390, "height": 740})
    visit(page, site)
    expect(page.get_by_text("What is double?")).to_be_in_viewport()
    expect(page.get_by_text("import numpy")).to_be_hidden()
    page.get_by_text("Contents").click()
    page.get_by_role("link", name="Lab", exact=True).click()
    expect(page.get_by_role("heading", name="Lab", exact=True)).to_be_in_viewport()
    expect(page.get_by_role("link", name="Lab", exact=True)).to_be_hidden()


def test_sentences_and_tables_wrap_on_a_phone_and_code_does_not(page, site):
    page.set_viewport_size({"width": 390, "height": 740})
    visit(page, site)
    page.get_by_text("The repair, and what it gives").click()
    for words in ["987654", "sum(values)", "column column"]:
        expect(page.locator("pre", has_text=words)).to_have_css("white-space", "pre")
    expect(page.locator(".output", has_text="A sentence.")).to_have_css("white-space", "pre-wrap")
    expect(page.locator("pre:has-text('987654') + .cue")).to_be_visible()
    page.wait_for_function("document.querySelector('main table').offsetWidth < innerWidth")
    assert Axe().run(page).response["violations"] == []


def test_the_notebook_is_downloaded_from_a_disk_with_its_module(page, site):
    visit(page, site)
    with page.expect_download() as download:
        page.get_by_role("link", name="Download the notebook").click()
    assert download.value.suggested_filename == "1_twice.ipynb"
    assert "'mine.py'" in download.value.path().read_text("utf-8")


def test_a_demo_says_when_it_snaps_or_repeats(page, site):
    visit(page, site)
    page.get_by_role("button", name="Skip").click()
    page.locator(".evalteach-value").click()
    page.keyboard.type("70\n")
    expect(remark := page.locator(".evalteach-remark")).to_contain_text("nearest to 70 is 3")
    for words in ["", "", "This is the first sample again: this page holds 3."]:
        page.get_by_role("button", name="New sample").click()
        expect(remark).to_have_text(words)


def printed(page, path):
    """The words on each sheet."""
    page.pdf(path=path, prefer_css_page_size=True)
    return subprocess.check_output(["pdftotext", path, "-"], encoding="utf-8").split("\f")[:-1]


needs_poppler = pytest.mark.skipif(not shutil.which("pdftotext"), reason="no pdftotext on PATH")


@needs_poppler
def test_a_lesson_prints_as_a_handout(page, site, tmp_path):
    visit(page, site)
    page.get_by_label("Your sentence").fill("My own words.")
    page.get_by_label("Your guess").press_sequentially("4711\n")
    handout, _, answers = "".join(printed(page, tmp_path / "a.pdf")).partition("Answers")
    for words in ["What is twice 2?", "987654", "the number two", "real 30", "My own words."]:
        assert words in handout
    assert re.search("Your guess: 4,?711", handout)
    for words in ["Twice that is 4.", "It doubled.", "Eight over two.", "real 20.0", "was twenty"]:
        assert words in answers
        assert words not in handout
    assert not any(button in handout + answers for button in ["Check", "Reveal", "Slides"])


@needs_poppler
def test_a_deck_has_a_way_out_and_prints_a_slide_a_page(page, site, tmp_path):
    visit(page, site, "1_twice.slides")
    forward = page.get_by_role("button", name="Forward")
    for width, height in [(1280, 800), (390, 740)]:
        page.set_viewport_size({"width": width, "height": height})
        expect(forward).to_be_in_viewport(ratio=1)
    expect(forward).to_have_css("height", "44px")
    sheets = printed(page, tmp_path / "a.pdf")
    expect(page.get_by_label("Go to").locator("option")).to_have_count(len(sheets))
    assert sum("Twice that is 4." in sheet for sheet in sheets) == 1
    page.get_by_role("link", name="Leave").click()
    expect(page).to_have_url((site / "1_twice.html").as_uri())
