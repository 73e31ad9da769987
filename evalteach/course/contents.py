"""The map on the start page, and the links between lessons, made for the lessons at hand.

A part of the map is a cell that holds a table: the part's name and "The question" at its head, and
a row for each lesson. Only the parts and the questions are read from it. The rest is generated.
A route is an item of a list there, of the form `- **Its name** (lessons 1-5, 8): some words.`
"""

import re
from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass
from urllib.parse import quote

from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell

from evalteach import ranges
from evalteach.course import files, markdown

Titles = Mapping[str, str]  # from the name of each lesson's file, in order, to its title
_QUESTION = "The question"
_MAP = "Course map"
_ROUTE = re.compile(r"^- \*\*(.+?)\*\* \(lessons ([^)\n]+)\): (.*)\n?", re.M)


@dataclass(frozen=True)
class Part:
    name: str
    questions: Mapping[str, str]  # by the name of each lesson's file
    heading: str = ""  # above the table, where the part is a slide's words

    def table(self, titles: Titles) -> str:
        """As Markdown, or nothing if the course has none of its lessons."""
        rows = [
            f"| {_link(titles[name], name)} | {question} |"
            for name, question in self.questions.items()
            if name in titles
        ]
        head = [f"{self.heading}| {self.name} | {_QUESTION} |", "|:--|:--|"]
        return "\n".join(head + rows) if rows else ""


@dataclass(frozen=True)
class Route:
    name: str
    numbers: list[int]
    words: str
    source: str


def routes_in(text: str) -> list[Route]:
    routes = []
    for item in _ROUTE.finditer(text):
        with suppress(ValueError):  # other words in the brackets make it an ordinary item
            numbers = [number for span in ranges.parse(item[2]) for number in span]
            routes.append(Route(item[1], numbers, item[3], item[0]))
    return routes


def part_in(text: str) -> Part | None:
    """The part of the map that this Markdown is, if it is one."""
    match markdown.blocks(text):
        case [{"type": "table"} as table]:
            heading = ""
        case [{"type": "heading"} as above, {"type": "table"} as table]:
            heading = f"{'#' * above['attrs']['level']} {above['text']}\n\n"
        case _:
            return None
    head, body = table["children"]
    names, *rows = ([cell["text"] for cell in row["children"]] for row in [head, *body["children"]])
    if names[1:] != [_QUESTION] or any(len(markdown.links(row[0])) != 1 for row in rows):
        return None
    return Part(names[0], {markdown.links(row[0])[0].notebook: row[1] for row in rows}, heading)


def write_map(start_page: NotebookNode, titles: Titles) -> bool:
    """Put every lesson on the map, and no other. Return False if the page has no map."""
    cells = start_page.cells
    parts = {k: part for k, cell in enumerate(cells) if (part := part_in(files.prose(cell)))}
    if not parts:
        return False
    for place, cell in enumerate(cells):
        if place in parts:
            cell.source = parts[place].table(titles)
        if on_slide := part_in(files.slide_words(cell)):
            cell.metadata.evalteach.slide = on_slide.table(titles)
        for route in routes_in(files.prose(cell)):
            if not set(map(files.number, titles)).issuperset(route.numbers):
                rest = cell.source.replace(route.source, "").rstrip()
                cell.source = rest if routes_in(rest) else ""  # the heading goes with the last one
    mapped = {name for part in parts.values() for name in part.questions}
    new = {name: "" for name in titles if name not in mapped and files.number(name) != 0}
    if new:
        table, kind = Part("More lessons", new).table(titles), files.slide_type(cells[max(parts)])
        cells.insert(max(parts) + 1, _new_cell(start_page, "more-lessons", table, kind))
    start_page.cells = [cell for cell in cells if cell.source or cell.cell_type != "markdown"]
    return True


def write_navigation(notebook: NotebookNode, name: str, titles: Titles, has_map: bool) -> None:
    """Link a lesson to its neighbours, if it had such links or the course has a map."""
    start_page = next((other for other in titles if files.number(other) == 0), None)
    links = {
        word: f"{word}: {_link(titles[other], other)}"
        for word, other in neighbours(name, titles)
        if other != start_page
    }
    if start_page and start_page != name:
        links["Map"] = _link(_MAP, start_page)
    line = " · ".join(links[word] for word in ("Previous", "Map", "Next") if word in links)
    for cell in reversed(notebook.cells):
        for block in markdown.blocks(files.prose(cell)):
            if _is_navigation(block):
                cell.source = cell.source.replace(block["text"].strip(), line).rstrip()
                return
    if has_map and line:
        notebook.cells.append(_new_cell(notebook, "neighbours", line, "skip"))


def neighbours(name: str, titles: Titles) -> list[tuple[str, str]]:
    """The word Previous or Next, and that lesson's name, for each that there is."""
    names = list(titles)
    places = {"Previous": names.index(name) - 1, "Next": names.index(name) + 1}
    return [(word, names[place]) for word, place in places.items() if 0 <= place < len(names)]


def unlink_absent(notebook: NotebookNode, present: Collection[str]) -> None:
    """A link to a notebook that the reader will not have leaves only its words."""
    for cell in notebook.cells:
        for link in markdown.links(files.prose(cell)):
            if link.notebook not in present:
                cell.source = cell.source.replace(link.source, link.words)


def prerequisites(notebook: NotebookNode) -> set[str]:
    """The notebooks that a lesson links to before its first section."""
    linked = set()
    for block in markdown.blocks("\n\n".join(map(files.prose, notebook.cells))):
        if block["type"] == "heading" and block["attrs"]["level"] == 2:
            break
        if not _is_navigation(block):
            texts = (token.get("text", "") for token in markdown.flattened([block]))
            linked |= {link.notebook for text in texts for link in markdown.links(text)}
    return linked


def _is_navigation(block: markdown.Token) -> bool:
    """Whether it is a paragraph of nothing but the links Previous, Course map and Next."""
    text = block["text"] if block["type"] == "paragraph" and ".ipynb" in block["text"] else ""
    for link in markdown.links(text):
        text = text.replace(link.source, "Map" if link.words == _MAP else "")
    return set() < set(text.replace("·", " ").split()) <= {"Previous:", "Map", "Next:"}


def _link(words: str, name: str) -> str:
    return f"[{markdown.escaped(words)}]({quote(name)})"


def _new_cell(notebook: NotebookNode, name: str, text: str, slide_type: str) -> NotebookNode:
    cell = new_markdown_cell(text, metadata={"slideshow": {"slide_type": slide_type}})
    cell.id = f"{name}-{len(notebook.cells)}"  # a random one would make each copy differ
    if notebook.nbformat_minor < 5:
        del cell["id"]
    return cell
