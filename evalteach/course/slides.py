"""A lesson's slides, from its file in slides/, or else from its cells and their slide types.

In the file each heading starts a slide, and a line `![](cell:TAG)` shows the cell with that tag.
Without a file, words that are meant only for a slide are Markdown in a cell's metadata, under
"evalteach" and "slide". They stand in place of the cell's own text or code, above its outputs.
"""

import re
from functools import partial
from typing import Any

from nbformat import NotebookNode, from_dict
from nbformat.v4 import new_markdown_cell

from evalteach.course import CourseError, files, markdown, python, render, run
from evalteach.course.model import Course, Lesson

Slide = dict[str, Any]
_FOLDED = re.compile(r"<details>\s*<summary>(.*?)</summary>(.*?)</details>", re.S)  # HTML
_CELL = re.compile(r"!\[.*\]\(cell:(.*?)\)")
_DEMO_NAME = re.compile(r"^(?:\w+\.)*?(\w+)(?:\.using|\.ask|\.widget)?(?:\(.*\))?\s*\Z", re.M)


def demo_name(cell: NotebookNode) -> str:
    """The name in `winner`, `mine.winner.ask()` or `winner(n=5)`, as the last line of a cell."""
    return name[1] if (name := _DEMO_NAME.search(cell.source)) else ""


def of_demo(name: str) -> Slide:
    return {"heading": f"Demo: {name}", "html": "", "demo": name}


def of(course: Course, lesson: Lesson, notebook: NotebookNode) -> list[Slide]:
    """From the lesson's notebook, with outputs. Each slide has a `heading` and `html`.

    A demo's slide also has the `lesson` and the `cell` that show it.
    """
    if (name := files.deck_file(lesson.name)) not in course.decks:
        return _of_cells(course, lesson, [*enumerate(notebook.cells)], render.unprinted(notebook))
    slides: list[Slide] = []
    for section in markdown.sections(course.decks[name]):
        try:
            slides += _of_section(course, lesson, notebook, section)
        except CourseError as error:
            raise CourseError(f"{name}, at {section.strip().splitlines()[0]!r}: {error}") from error
    return slides


def _of_section(course: Course, lesson: Lesson, notebook: NotebookNode, text: str) -> list[Slide]:
    """From one heading of a deck to the next. The cells that it names show no code."""
    cells: list[tuple[int, NotebookNode]] = []
    for part in markdown.split_before(_CELL.pattern, text):
        if named := _CELL.match(part):
            cells.append(_tagged(notebook, named[1]))
            part = part[named.end() :]
        if any("](cell:" in t.get("text", "") for t in markdown.flattened(markdown.blocks(part))):
            raise CourseError("give each ![](cell:TAG) a line of its own.")
        cells.append((-1, new_markdown_cell(part)))
    for name in markdown.pictures(text):
        if name and name not in course.files:
            raise CourseError(f"found no picture {name}. Give its path from the lessons' folder.")
    return _of_cells(course, lesson, cells, unprinted={place for place, _ in cells})


def _tagged(notebook: NotebookNode, tag: str) -> tuple[int, NotebookNode]:
    """The place of the one cell with this tag, and that cell without its own slide type."""
    found = [(k, cell) for k, cell in enumerate(notebook.cells) if tag.lower() in files.tags(cell)]
    if len(found) != 1:
        raise CourseError(f"one published cell must have the tag {tag!r}, and {len(found)} do.")
    place, cell = found[0]
    return place, from_dict({**cell, "metadata": {"tags": [*files.tags(cell) - {"notebook-only"}]}})


def _of_cells(
    course: Course, lesson: Lesson, cells: list[tuple[int, NotebookNode]], unprinted: set[int]
) -> list[Slide]:
    typed = any(files.slide_type(cell) not in ("", "skip") for _, cell in cells)
    slides: list[Slide] = []
    prose = partial(render.prose, links=False, lesson=lesson)  # a click would end the lecture
    heading, is_open = lesson.path.stem, False
    for place, cell in cells:
        words = _FOLDED.sub(r"## \1\n\2", files.slide_words(cell) or files.prose(cell))
        found = [each["text"] for each in markdown.headings(words) if each["attrs"]["level"] <= 4]
        heading = found[0] if found else heading
        kind = files.slide_type(cell) or ("slide" if found and not typed else "")
        if kind == "skip" or "notebook-only" in files.tags(cell):
            continue
        if run.shown(cell, "demo") is not None:
            stored = "".join(out.get("data", {}).get("text/html", "") for out in cell.outputs)
            name = f"Demo: {demo_name(cell) or markdown.plain(heading)}"  # its title may tell
            slides.append({"heading": name, "html": stored, "lesson": lesson.name, "cell": place})
            is_open = False
            continue
        html = prose(words, course, cell)
        is_form = run.shown(cell, "exercise") == "form"
        code = python.without_checks(cell.source) if is_form else cell.source
        if code and place not in unprinted and _shows_code(cell):
            html += render.coloured(code)
        html += render.outputs(cell, course, links=False, lesson=lesson)
        if not html.strip():
            is_open &= kind not in ("slide", "subslide")
        elif kind in ("slide", "subslide") or not is_open:
            above = "" if found else prose(f"## {heading}", course, cell)
            slides.append({"heading": markdown.plain(heading), "html": above + html})
            is_open = True
        elif kind == "fragment":
            slides.append({**slides[-1], "html": slides[-1]["html"] + html})
        else:
            slides[-1]["html"] += html
    return slides


def _shows_code(cell: NotebookNode) -> bool:
    """Not if words replace it, or it is folded, or it draws a picture."""
    if not files.code(cell).strip() or files.slide_words(cell) or render.is_folded(cell):
        return False
    return not any(
        kind.startswith("image/") for out in cell.outputs for kind in out.get("data", {})
    )
