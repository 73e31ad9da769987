"""What JupyterLab shows, a page and a slide show. The rest gets a placeholder and a line."""

import re
from dataclasses import replace

import pytest
from bs4 import BeautifulSoup
from nbformat.v4 import new_code_cell as code
from nbformat.v4 import new_markdown_cell as text
from nbformat.v4 import new_output

from evalteach import cli, demos
from evalteach.course import embedding, files, render
from evalteach.course.model import Course
from tests.course import teacher

PRIVATE = text("A note", metadata={"tags": ["remove-cell"]})


@pytest.fixture
def shown(tmp_path):
    """The last cell's HTML, and the lines about the lesson, whose first cell is private."""

    def of(*cells):
        teacher.save(tmp_path / "1_a.ipynb", PRIVATE, *cells)
        course = Course.read(tmp_path)
        lesson = course.lessons[0]
        cell = lesson.notebook.cells[-1]
        html = render.prose(files.prose(cell), course, cell, lesson=lesson)
        html += render.outputs(cell, course)
        return BeautifulSoup(html, "html.parser"), [
            *render.problems(course, lesson, lesson.notebook)
        ]

    return of


def showing(data):
    return code("x", outputs=[new_output("display_data", {"text/plain": "<object>"} | data)])


@pytest.mark.parametrize("name", ["align", "align*", "aligned", "eqnarray", "gather", "split"])
@pytest.mark.parametrize("fence", ["", "$$"])
def test_equations_stand_in_rows(shown, name, fence):
    mark = "" if name == "gather" else "&"
    body = f"a {mark}= b \\label{{one}} \\\\\nc {mark}= d"
    html, said = shown(text(f"So\n{fence}\\begin{{{name}}}\n{body}\n\\end{{{name}}}{fence}"))
    assert ([row.get_text() for row in html.select("mtr")], said) == (["a=b", "c=d"], [])


def test_a_formula_uses_the_commands_defined_above_it(shown, tmp_path):
    first = r"$\newcommand{\R}{\mathbb R} \newcommand{\half}[1]{\frac{#1}{2}} \def\k{1}$"
    second = r"$$\renewcommand{\k}{3} \DeclareMathOperator*{\best}{argmax}$$"
    html, said = shown(text(first), text(second), text(r"$\best_x \half{\k} \R \mathbb{1}$"))
    assert (html.math.get_text(), said) == ("argmaxx32ℝ𝟙", [])


@pytest.mark.parametrize("typed", ["$x_1_2$", r"$\nosuch <b>$"])
def test_a_formula_that_cannot_be_read_stays_as_typed_and_is_named(shown, tmp_path, typed):
    (tmp_path / "slides").mkdir()
    (tmp_path / "slides/1_a.md").write_text(f"## One\n\n## Two\n\n{typed}")
    html, (in_cell, in_deck) = shown(text(typed))
    assert html.get_text().strip() == typed
    assert "1_a.ipynb, cell 2: the formula" in in_cell
    assert "slides/1_a.md, at '## Two': the formula" in in_deck


@pytest.mark.parametrize("typed", ["It costs $5 in plan_a_b, or $6.", "$300,000 or $150", "$5-$10"])
def test_prices_stay_as_typed_and_are_named(shown, typed):
    html, (line,) = shown(text(f"{typed} and $2x$"))
    assert (html.get_text().strip(), html.math.get_text()) == (f"{typed} and 2x", "2x")
    assert "cell 2: JupyterLab takes two prices" in line


def test_a_formula_in_a_table_or_in_html(shown):
    html, said = shown(text("|a|b|c|d|\n|-|-|-|-|\n|$P(a|b)$|$|x|$|$5|$6|"))
    assert ([td.get_text() for td in html.select("td")], said) == (
        ["P(a|b)", "|x|", "$5", "$6"],
        [],
    )
    html, said = shown(text('<div title="$t$">$a<1$ $$b$$ <code>$c$</code> $5 or $6</div>'))
    assert ([math.get_text() for math in html.select("math")], said) == (["a<1", "b"], [])


def test_a_space_in_an_operators_name_is_a_space(shown):
    html, _ = shown(text(r"$\DeclareMathOperator*{\argmin}{arg\,min} \argmin$"))
    assert html.math.get_text().split() == ["arg", "min"]


def test_an_equations_number_stands_apart(shown):
    assert shown(text(r"$$x \tag{1}$$"))[0].select_one("mspace + mtext").get_text() == "(1)"


def test_words_in_a_formula_stay_words(shown):
    assert shown(text(r"$\text{a<b>c}$"))[0].mtext.get_text() == "a<b>c"


def test_attachments_and_links_in_markdown_and_in_html(shown):
    source = (
        '## A heading\n\n![](attachment:a%20b.png) <img src="attachment:a b.png" width=9> '
        '![Lost](attachment:gone.png) <a href="./1_a.ipynb#A-heading">up</a> [marks](marks.csv)'
    )
    html, said = shown(text(source, attachments={"a b.png": {"image/png": "AA=="}}))
    assert [image["src"] for image in html.select("img")] == ["data:image/png;base64,AA=="] * 2
    assert [link["href"] for link in html.select("[href]")] == [f"./1_a.html#{html.h2['id']}"]
    assert html.select_one(".missing").get_text() == "Lost"
    assert ["gone.png" in said[0], "marks.csv" in said[1]] == [True, True]


@pytest.mark.parametrize(
    ("data", "part"),
    [
        ({"text/latex": r"$\displaystyle \frac{1}{2}$"}, "mfrac"),
        ({"image/gif": "AA=="}, "img"),
        ({"application/vnd.plotly.v1+json": {}, "image/png": "AA=="}, "img"),
        ({"text/html": "<b>Pipeline</b><script>fold()</script>"}, "b"),
        ({"application/vnd.plotly.v1+json": {}}, ".missing"),
        ({"text/html": "<style>p {}</style><div></div><script>draw()</script>"}, ".missing"),
    ],
)
def test_an_output_is_shown_or_named(shown, data, part):
    html, said = shown(showing(data))
    assert html.select(part)
    assert ["1_a.ipynb, cell 2" in line for line in said] == ([True] if part == ".missing" else [])


FAILING = """from dataclasses import replace
replace(mine.doubling, describe=lambda twice: str(1 / (int(twice) - 6)))"""


@pytest.mark.slow
def test_widgets_errors_and_prints_through_a_kernel(tmp_path, capsys):
    course = teacher.course(tmp_path / "course")
    (course / "2_half.ipynb").unlink()
    cells = [
        PRIVATE,
        code("import ipywidgets, mine\nipywidgets.interact(lambda x: print(x), x=3);"),
        code("1 / 0", metadata={"tags": ["raises-exception"]}),
        code("print(1)\ndisplay(2)\nprint(3, flush=True)\nprint(4)"),
        code("mine.doubling.widget()"),
        code(FAILING),
    ]
    teacher.save(path := course / "1_twice.ipynb", *cells)
    site = ["site", str(tmp_path / "site"), "--course", str(course)]
    assert cli.main(["refresh", str(path)]) == cli.main(site) == 0
    assert [out.get("text") for out in files.read(path).cells[3].outputs] == ["1\n", None, "3\n4\n"]
    said = capsys.readouterr().out
    assert "1_twice.ipynb, cell 2: an interactive output" in said
    assert re.search(r"cell 6: the demo fails in 1 of its frames.*=3, seed=0.*ZeroDivision", said)
    for name in ("1_twice.html", "1_twice.slides.html"):
        page = (tmp_path / "site" / name).read_text("utf-8")
        assert "ZeroDivisionError: division by zero" in page
        assert "Twice that is 2." in page
    teacher.save(path, PRIVATE, text("Words"), code("1 / 0"))
    assert cli.main(site) == 1
    assert "1_twice.ipynb did not run, at cell 3" in capsys.readouterr().err


def test_only_our_own_demos_share_their_frames():
    assert embedding._known_frames(demos.power.ask()) is embedding._known_frames(demos.power(n=400))
    theirs = replace(demos.power, describe=str)
    assert embedding._known_frames(theirs) is not embedding._known_frames(theirs)
