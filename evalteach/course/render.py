"""Markdown, code and outputs as HTML that needs nothing from the network.

What cannot be shown gets a placeholder, and `problems` tells the teacher of each.
"""

import base64
import json
import mimetypes
import re
from collections.abc import Iterator
from html import escape, unescape
from typing import Any
from urllib.parse import unquote

from bs4 import BeautifulSoup
from mistune import BlockState, InlineState
from nbconvert.filters import strip_ansi
from nbconvert.filters.markdown_mistune import IPythonRenderer, MarkdownWithMath, MathInlineParser
from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from evalteach.course import files, formulas, markdown, python
from evalteach.course.model import Course, Lesson

_WIDE = '<div class="wide" tabindex="0">{}</div>'  # a keyboard can scroll only what it can focus
_MISSING = '<span class="missing">{}</span>'
_LINK_OR_PICTURE = re.compile(r"""<(?:a|img)\s(?:"[^"]*"|'[^']*'|[^<>"'])*>""", re.I)
_PICTURES = ("image/png", "image/jpeg", "image/gif", "image/webp")
# Where dollar signs may well be prices, a formula is one by Pandoc's stricter rule.
_FORMULA = r"(?<!\\)\$([^\s$](?:[^$\n]*[^\s$\\])?)\$(?!\d)"
_IN_HTML = re.compile(
    rf"<(pre|code|script|style)\b.*?</\1>|<[a-z][^<>]*>|\$\$(.+?)\$\$|{_FORMULA}", re.S | re.I
)


class _Inline(MathInlineParser):
    """Two prices are no formula."""

    def __init__(self, problems: list[str]) -> None:
        super().__init__()
        self._problems = problems

    def parse_inline_math_tex(self, m: re.Match[str], state: InlineState) -> int:
        if m[0][1].isdigit() and state.src[m.end() : m.end() + 1].isdigit():
            self._problems.append(r"JupyterLab takes two prices for a formula. Write \$ in each")
            state.append_token({"type": "text", "raw": m[0]})
            return m.end()
        return super().parse_inline_math_tex(m, state)


def _with_bars_spelled(text: str) -> str:
    """The bar in $P(a|b)$ would end a cell of a table."""

    def row(line: re.Match[str]) -> str:
        return re.sub(_FORMULA, lambda math: re.sub(r"(?<!\\)\|", r"\\vert ", math[0]), line[0])

    return re.sub(r"(?m)^\|.*", row, text)


class _Markdown(IPythonRenderer):
    """Formulas become MathML, with the commands that are `defined`."""

    def __init__(self, defined: str, problems: list[str]) -> None:
        super().__init__(escape=False, exclude_anchor_links=True)
        self._defined, self._problems = defined, problems

    def render_token(self, token: dict[str, Any], state: BlockState) -> str:
        html = super().render_token(token, state)
        return _scrollable(html) if token["type"] == "table" else html

    def heading(self, text: str, level: int, **attrs: Any) -> str:
        words = BeautifulSoup(f"<p>{text}</p>", "html.parser").get_text()
        return f'<h{level} id="{escape(anchor(words))}">{text}</h{level}>\n'

    def block_html(self, html: str) -> str:
        def shown(found: re.Match[str]) -> str:
            if found[2]:
                return self.block_math(unescape(found[2]))
            return self.inline_math(unescape(found[3])) if found[3] else found[0]

        return super().block_html(_IN_HTML.sub(shown, html))

    def inline_math(self, body: str) -> str:
        return self._formula(body, "inline")

    def block_math(self, body: str) -> str:
        # Formulas that stand side by side can go one under the other where there is no room.
        parts = [body] if re.search(r"\\(begin|left|new|def)", body) else body.split(r"\qquad")
        row = "".join(self._formula(part, "block") for part in parts if part.strip())
        # A div would end the paragraph, and a slide would scatter the words that follow.
        return f'<span class="wide" tabindex="0"><span class="formulas">{row}</span></span>'

    def latex_environment(self, name: str, body: str) -> str:
        return self.block_math(rf"\begin{{{name}}}{body}\end{{{name}}}")

    def block_code(self, code: str, info: str | None = None) -> str:
        if info == "mermaid":
            self._problems.append("a Mermaid diagram is shown as its code")
        return coloured(code)

    def _embed_image_or_attachment(self, src: str) -> str:
        return src  # `_Cell` does it, for HTML's pictures too

    def _formula(self, latex: str, display: str) -> str:
        try:
            return formulas.mathml(latex, display, self._defined)
        except ValueError as error:
            self._problems.append(
                f"the formula ${' '.join(latex.split())[:60]}$ is shown as typed, since {error}. "
                r"For a dollar sign, write \$"
            )
            return escape(f"${latex}$")


class _Cell:
    """The HTML of one cell. `problems` grows as it is made."""

    def __init__(
        self, course: Course, lesson: Lesson | None, cell: NotebookNode, links: bool
    ) -> None:
        self._course, self._lesson, self._cell, self._links = course, lesson, cell, links
        self.problems: list[str] = []

    def prose(self, text: str) -> str:
        if not text:
            return ""
        renderer = _Markdown(formulas.definitions("\n".join([*self._above(), text])), self.problems)
        parser = MarkdownWithMath(renderer, inline=_Inline(self.problems))
        return _LINK_OR_PICTURE.sub(self._tag, parser.render(_with_bars_spelled(text)))

    def outputs(self) -> str:
        if self._cell.cell_type == "raw":
            return _printed(self._cell.source)
        shown = [self._output(output) for output in self._cell.get("outputs", [])]
        if None in shown:  # one plot may be several outputs
            self.problems.append("an interactive output is not shown. A plain picture would be")
            words = _MISSING.format("This output can be seen only in the notebook.")
            shown[shown.index(None)] = f"<p>{words}</p>"
        return "".join(filter(None, shown))

    def _above(self) -> Iterator[str]:
        """The Markdown before this cell. A deck comes after the whole notebook."""
        if self._lesson:
            for cell in self._lesson.notebook.cells:
                if cell.source == self._cell.source:
                    return
                yield files.prose(cell)
            yield self._course.decks.get(files.deck_file(self._lesson.name), "")

    def _tag(self, found: re.Match[str]) -> str:
        tag: Any = BeautifulSoup(found[0], "html.parser").find()
        if tag.name == "img":
            if source := self._picture(tag.get("src", "")):
                tag["src"] = source
                return str(tag)
            self.problems.append(f"the picture {unquote(tag.get('src', ''))} is not published")
            return _MISSING.format(escape(tag.get("alt") or "A picture is missing here."))
        url = tag.attrs.pop("href", "")
        name = markdown.local_path(url)
        if name in self._course.titles:
            url = re.sub(r"\.ipynb(?=$|[#?])", ".html", url)
        elif name and name not in self._course.files:
            url = ""
            if name != files.GALLERY:
                self.problems.append(f"the link to {name} is plain words, as that is not published")
        if url and self._links:
            tag["href"] = url
        return str(tag).removesuffix("</a>")

    def _picture(self, url: str) -> str:
        """An attachment or a picture of the course's becomes part of the HTML. No other is read."""
        if url.startswith("attachment:"):
            name, attached = url.removeprefix("attachment:"), self._cell.get("attachments", {})
            for kind, content in (attached.get(unquote(name)) or attached.get(name, {})).items():
                return f"data:{kind};base64,{content}"
            return ""
        if (name := markdown.local_path(url)) in self._course.files:
            content = base64.b64encode(self._course.files[name].read_bytes()).decode()
            return f"data:{mimetypes.guess_type(name)[0]};base64,{content}"
        return "" if name else url

    def _output(self, shown: NotebookNode) -> str | None:
        """None for one that needs Python, or scripts that a page does not have."""
        if shown.output_type == "error":
            error = f"{shown.ename}: {shown.evalue}"
            if "raises-exception" in files.tags(self._cell):
                return _printed(error, "output error")
            self.problems.append(f"it has no result, since it failed with {error}")
            return ""
        data, about = shown.get("data", {}), shown.get("metadata", {})
        if failure := about.get("evalteach", {}).get("failure"):
            self.problems.append(failure.rstrip("."))
        if (html := data.get("text/html")) and ("evalteach" in about or _stands_alone(html)):
            return _scrollable(html)
        if words := data.get("text/markdown") or data.get("text/latex"):
            return self.prose(words)
        if "image/svg+xml" in data:
            return _WIDE.format(data["image/svg+xml"])
        for kind in filter(data.get, _PICTURES):
            size = about.get(kind, {})
            alt = escape(size.get("alt") or data.get("text/plain", ""))
            width = f' width="{size["width"]}"' if "width" in size else ""
            return f'<img alt="{alt}"{width} src="data:{kind};base64,{data[kind]}">'
        if "application/json" in data:
            return _printed(json.dumps(data["application/json"], indent=1, ensure_ascii=False))
        if html or "widget" in about or data.keys() - {"text/plain", "text/html"}:
            return None
        return _printed(shown.get("text") or data.get("text/plain", ""))


def prose(
    text: str, course: Course, cell: NotebookNode, links: bool = True, lesson: Lesson | None = None
) -> str:
    """Markdown that belongs to this cell. Without `links`, only their words are left.

    Its formulas can use the commands that the `lesson` defines.
    """
    return _Cell(course, lesson, cell, links).prose(text)


def outputs(
    cell: NotebookNode, course: Course, links: bool = True, lesson: Lesson | None = None
) -> str:
    return _Cell(course, lesson, cell, links).outputs()


def problems(course: Course, lesson: Lesson, notebook: NotebookNode) -> Iterator[str]:
    """A line for each thing in the lesson or its deck that readers will not see as it was meant."""
    cells = {f"{lesson.name}, cell {lesson.number(k)}": c for k, c in enumerate(notebook.cells)}
    deck = files.deck_file(lesson.name)
    for section in markdown.sections(course.decks.get(deck, "")):
        cells[f"{deck}, at {section.strip().splitlines()[0]!r}"] = new_markdown_cell(section)
    for where, cell in cells.items():
        if "notebook-only" not in files.tags(cell):
            made = _Cell(course, lesson, cell, links=True)
            made.prose(f"{files.prose(cell)}\n\n{files.slide_words(cell)}".strip())
            made.outputs()
            yield from (f"    {where}: {problem}." for problem in dict.fromkeys(made.problems))


def anchor(words: str) -> str:
    """The id that JupyterLab gives a heading, so that links to it hold."""
    return words.replace(" ", "-")


def coloured(code: str) -> str:
    return f'<pre tabindex="0">{highlight(code, PythonLexer(), HtmlFormatter(nowrap=True))}</pre>'


def is_folded(cell: NotebookNode) -> bool:
    return bool(cell.metadata.get("jupyter", {}).get("source_hidden"))


def unprinted(notebook: NotebookNode) -> set[int]:
    """The places of the cells whose code would give away an answer, or fill a slide."""
    tagged = {k for k, cell in enumerate(notebook.cells) if "remove-input" in files.tags(cell)}
    return tagged | python.definitions([files.code(cell) for cell in notebook.cells])


def _printed(text: str, kind: str = "output") -> str:
    """Sentences may wrap. A run of spaces means columns, which must stay in line."""
    if not re.search(r" {2}|\t", text):
        kind += " sentences"
    return f'<pre class="{kind}" tabindex="0">{escape(strip_ansi(text))}</pre>' if text else ""


def _stands_alone(html: str) -> bool:
    """Not if it is only a script with an empty box to draw in, as Plotly, Altair and Bokeh send."""
    if "<script" not in html:
        return True
    soup = BeautifulSoup(html, "html.parser")
    return bool(soup.get_text().strip() or soup.select("img, svg"))


def _scrollable(html: str) -> str:
    """Let a table scroll by itself, so that it cannot widen the page on a phone."""
    html = re.sub(r"<th\b([^<>]*)></th>", r"<td\1></td>", html)  # an empty corner heads nothing
    return re.sub(r"<table.*?</table>", lambda table: _WIDE.format(table[0]), html, flags=re.S)
