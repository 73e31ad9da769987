"""A lesson that has been run, arranged for someone who reads it with no Python."""

import base64
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from hashlib import sha256
from html import escape, unescape
from itertools import groupby
from textwrap import shorten
from typing import Any

from nbformat import NotebookNode

from evalteach.checker import page as exercises
from evalteach.course import contents, files, labs, markdown, python, render
from evalteach.course.model import Course, Lesson
from evalteach.course.results import about
from evalteach.live.player import page as demos

_HEADING = re.compile(r'<h([1-6]) id="(.*?)">(.*?)</h\1>')
_FIGURE = re.compile(r'<img [^>]*src="(data:[^"]*)"')
_NUMBER = re.compile(r"\*\*(\d+)\.?\*\*")  # as an exercise begins
_BARE_CALL = re.compile(r"[\w.]+\.(ask\(\)|replay\(\w+\))")  # which says no more than its output

Block = dict[str, Any]  # its "kind" names the macro in templates/blocks.html.j2 that shows it


@dataclass
class Reading:
    """`tasks` names what a reader can answer. A task's name changes whenever its question does."""

    course: Course
    lesson: Lesson
    problems: list[str]  # for the teacher
    blocks: list[Block] = field(default_factory=list)
    headings: dict[str, tuple[int, str]] = field(default_factory=dict)  # level and words, by id
    tasks: list[str] = field(default_factory=list)
    frames: list[str] = field(default_factory=list)  # they go last, so that the words load first
    thumbnails: list[str] = field(default_factory=list)
    _words: str = ""  # the latest Markdown that says anything
    _asked: list[str] = field(default_factory=list)  # the cells since the last heading or task

    @classmethod
    def of(cls, course: Course, lesson: Lesson, notebook: NotebookNode) -> "Reading":
        reading = cls(course, lesson, list(render.problems(course, lesson, notebook)))
        # The page's foot has links to the neighbours, so the notebook's own line of them goes.
        contents.write_navigation(notebook, lesson.name, {lesson.name: ""}, has_map=False)
        cells = notebook.cells
        found = [lab for lab in labs.find(cells) if _lab_parts(cells[lab.start])]
        unprinted = render.unprinted(notebook)
        for place, cell in enumerate(cells):
            lab = next((each for each in found if each.start <= place <= each.end), None)
            parts = _lab_parts(cells[lab.start]) if lab else {}
            if "notebook-only" in files.tags(cell):
                continue
            reading._asked.append(cell.source)
            if lab and place == lab.start:
                reading._add("briefing")
            if lab and place == lab.end:
                reading._add_repair(parts, {use: cells[use] for use in lab.uses})
            if files.prose(cell):
                reading._add_prose(cell, parts)
            elif cell.cell_type == "raw":
                reading._add("prose", html=reading._shown([], cell))
            elif files.code(cell):
                if place not in unprinted:
                    reading._add_code(cell)
                # A lab's hint and solution come later, and a stub has no results to show.
                shown = [each for each in cell.outputs if not (lab and "exercise" in about(each))]
                reading._add_outputs([] if "stub" in parts else shown, cell)
        return reading

    def summary(self) -> dict[str, Any]:
        """What the index and the teacher need, even in a build that leaves the page as it is."""
        shown = "".join(block["html"] for block in self.blocks if block["kind"] == "output")
        thumbnail = next(iter(self.thumbnails or _FIGURE.findall(shown)), None)
        return {"tasks": self.tasks, "thumbnail": thumbnail, "problems": self.problems}

    def _add(self, kind: str, **parts: Any) -> None:
        self.blocks.append({"kind": kind, **parts})

    def _task(self, *asked: str) -> str:
        """Tasks that are asked in the same words are told apart by their order."""
        name = sha256(repr(asked).encode()).hexdigest()[:16]
        while name in self.tasks:
            name += "-"
        self.tasks.append(name)
        return name

    def _add_prose(self, cell: NotebookNode, lab: Mapping[str, str]) -> None:
        words = labs.INVITATION.sub("", cell.source)
        html = render.prose(words, self.course, cell, lesson=self.lesson)
        if words.strip():
            self._words = words
            self._add("prose", html=_HEADING.sub(self._anchored, html))
        if _HEADING.search(html):
            self._asked = [cell.source]
        if invitation := labs.INVITATION.search(cell.source):
            # A lab's sentence outlasts a correction to the words that ask for it.
            asked = [lab["name"]] if lab else [*list(self.headings)[-1:], self._words]
            task = self._task("sentence", *asked)
            self._add("sentence", label=invitation[1], task=task, model=lab.get("report"))

    def _anchored(self, heading: re.Match[str]) -> str:
        level, name, html = int(heading[1]), unescape(heading[2]), heading[3]
        while name in self.headings:
            name += "-"
        self.headings[name] = level, unescape(re.sub("<.*?>", "", html))
        if level > 1:  # for a pointer: the contents serve a keyboard and a screen reader
            html += f'<a class="anchor" href="#{escape(name)}" aria-hidden="true" tabindex=-1></a>'
        return f'<h{level} id="{escape(name)}">{html}</h{level}>'

    def _add_code(self, cell: NotebookNode) -> None:
        said = [about(output) for output in cell.outputs]
        kinds = {each.get("exercise") for each in said}
        if _BARE_CALL.fullmatch(cell.source.strip()):
            return
        code = labs.CHECK.sub("", cell.source) if "code" in kinds else cell.source
        code = python.without_checks(code) if "form" in kinds else code
        is_first = not any(block["kind"] == "code" for block in self.blocks)
        fold = "The code for this figure" if render.is_folded(cell) else ""
        if is_first and "import " in code and all("demo" in each for each in said):
            fold = "The code that sets up this lesson"
        if code.strip():
            self._add("code", html=render.coloured(code.strip()), fold=fold)

    def _shown(self, outputs: list[NotebookNode], cell: NotebookNode) -> str:
        cell = NotebookNode({**cell, "outputs": outputs})
        html = render.outputs(cell, self.course, lesson=self.lesson)
        html, frames = demos.without_frames(html)
        self.frames += frames
        return html

    def _add_outputs(self, outputs: list[NotebookNode], cell: NotebookNode) -> None:
        """Each demo and exercise is a block of its own, so that it keeps its own answer."""
        for _, group in groupby(outputs, lambda each: about(each) and id(each)):
            said = about((together := [*group])[0])
            html = self._shown(together, cell)
            if "exercise" in said:
                self._add_exercise(html, is_form=said["exercise"] == "form")
                continue
            task = self._task(said["question"]) if "question" in said else None
            self._add("output", html=html, task=task)
            if "thumbnail" in said:
                encoded = base64.b64encode(said["thumbnail"].encode()).decode()
                self.thumbnails.append(f"data:image/svg+xml;base64,{encoded}")
        if any("exercise" in about(each) for each in outputs):
            self._asked = []

    def _add_exercise(self, html: str, is_form: bool) -> None:
        task = self._task(self._words, *self._asked, html) if is_form else None
        if above := next((each for each in self.blocks[::-1] if each["kind"] == "prose"), None):
            above["html"], html = exercises.with_options(above["html"], html)
        # On paper the answer stands far from its question, and is headed by its number or words.
        if number := _NUMBER.findall(self._words):
            title = f"Exercise {number[-1]}"
        else:
            texts = [each["text"] for each in markdown.blocks(self._words) if "text" in each]
            title = shorten(markdown.plain(texts[-1]), 90, placeholder="…") if texts else "Exercise"
        self._add("exercise", html=html, task=task, title=title)

    def _add_repair(self, lab: Mapping[str, str], cells: Mapping[int, NotebookNode]) -> None:
        shown = "".join(self._shown(cell.get("repaired", []), cell) for cell in cells.values())
        self.problems += [
            f"    {self.lesson.name}, cell {self.lesson.number(place)}: with the lab's solution "
            f"it fails with {output.ename}: {output.evalue}."
            for place, cell in cells.items()
            for output in cell.get("repaired", [])
            if output.output_type == "error"
        ]
        self._add("repair", lab=lab, results=shown, task=self._task("fault", lab["name"]))


def _lab_parts(cell: NotebookNode) -> Mapping[str, str]:
    """Nothing, if the cell checked another kind of exercise."""
    return next((about(each) for each in cell.outputs if "report" in about(each)), {})
