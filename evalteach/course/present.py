"""`evalteach present`: the slides for some lesson numbers and demo names, served by Voilà."""

import json
import re
import sys
from collections.abc import Callable, Sequence
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from nbformat import NotebookNode, from_dict
from nbformat.v4 import new_code_cell, new_notebook

from evalteach import demos, writing
from evalteach.course import CourseError, files, public, render, run, servers, slides
from evalteach.course.model import Course, Lesson, numbered

Say = Callable[[str], None]
Ran = dict[str, Any]  # by lesson: what its outputs depended on, and those outputs
_TEMPLATE = Path(__file__).with_name("templates") / "voila.html.j2"
_VOILA = [
    "--Voila.ip=127.0.0.1",
    "--Voila.auto_token=True",
    "--template=evalteach",
    # nbformat 5.10 fails to store its key on a machine where Jupyter has never run.
    "--NotebookNotary.data_dir=.",
    # For a page that was closed before it could end its own kernel.
    "--MappingKernelManager.cull_idle_timeout=120",
    "--MappingKernelManager.cull_interval=30",
]


def present(course: Course, items: Sequence[str], arguments: Sequence[str], say: Say) -> int:
    """Open the lecture view, on loopback and behind a token."""
    if find_spec("voila") is None:
        raise CourseError(
            "presenting needs the lecture extra. In your clone of evalteach, run: "
            f'{sys.executable} -m pip install ".[lecture]"'
        )
    lecture = prepared(course, items, say, {})
    show = new_code_cell("from evalteach.course.lecture import show\nshow('lecture.json')")
    template = "voila/templates/evalteach"
    with TemporaryDirectory(prefix="evalteach-") as scratch:
        for name, content in {
            f"{template}/index.html.j2": _TEMPLATE.read_bytes(),
            f"{template}/conf.json": json.dumps({"base_template": "lab"}).encode(),
            "lecture.json": json.dumps(lecture).encode(),
            "Lecture.ipynb": files.as_bytes(new_notebook(cells=[show], metadata=run.PYTHON)),
        }.items():
            writing.create(Path(scratch, name), content)
        ours, module = ["Lecture.ipynb", *_VOILA], "evalteach.course.projector"
        return servers.serve(module, ours, arguments, Path(scratch), JUPYTER_PATH=scratch)


def prepared(course: Course, items: Sequence[str], say: Say, ran: Ran) -> dict[str, Any]:
    """What the lecture's kernel needs, and the times by which it can tell an edit."""
    sources = [*course.titles, *map(files.deck_file, course.titles), *course.files]
    return {
        "times": files.times(course.folder, sources),
        "folder": str(course.folder),
        "items": items,
        "slides": slides_for(course, items, say, ran),
        "ran": ran,
        "code": {name: [*map(files.code, each.cells)] for name, each in course.notebooks.items()},
    }


def slides_for(
    course: Course, items: Sequence[str], say: Say = print, ran: Ran | None = None
) -> list[slides.Slide]:
    """With no items, every demo of our course, or every lesson of another."""
    ran = {} if ran is None else ran
    lessons = {lesson.name: lesson for lesson in course.lessons}
    items = items or list(demos.ALL if course.is_ours else lessons)
    chosen: list[slides.Slide] = []
    for item in items:
        if re.fullmatch(r"[\d,\s\N{EN DASH}-]+", item):
            for name in numbered(list(lessons), item.strip(",")):
                chosen += _deck(course, lessons[name], say, ran)
        elif lesson := lessons.get(item) or lessons.get(f"{item}.ipynb"):
            chosen += _deck(course, lesson, say, ran)
        elif item in demos.ALL:
            chosen.append(slides.of_demo(item))
        elif item in (own := {} if course.is_ours else _own_demos(course, ran)):
            chosen.append(own[item])
        else:
            raise CourseError(
                f"there is no demo {item!r}. Give a lesson's number, or choose from: "
                f"{', '.join([*demos.ALL, *(name for name in own if name not in demos.ALL)])}."
            )
    if not chosen:
        raise CourseError(f"there is nothing to show: every cell of {', '.join(items)} is skipped.")
    return chosen


def _deck(course: Course, lesson: Lesson, say: Say, ran: Ran) -> list[slides.Slide]:
    notebook = _with_outputs(course, lesson, ran)
    for line in render.problems(course, lesson, notebook):
        say(line.strip())
    return slides.of(course, lesson, notebook)


def _own_demos(course: Course, ran: Ran) -> dict[str, slides.Slide]:
    return {
        name: {"heading": f"Demo: {name}", "html": "", "lesson": lesson.name, "cell": place}
        for lesson in reversed(course.lessons)
        for place, cell in enumerate(_with_outputs(course, lesson, ran).cells)
        if run.shown(cell, "demo") and (name := slides.demo_name(cell))
    }


def _with_outputs(course: Course, lesson: Lesson, ran: Ran) -> NotebookNode:
    """A lesson that lacks outputs is run, but not again after an edit to its words alone."""
    notebook = from_dict(lesson.notebook)
    cells = [cell for cell in notebook.cells if files.code(cell).strip()]
    if all(cell.execution_count for cell in cells):
        return notebook
    inputs = [[cell.source for cell in cells], files.times(course.folder, course.files)]
    if lesson.name not in ran or ran[lesson.name]["inputs"] != inputs:
        run.execute(notebook, lesson.path, None, lesson.has_private_code, lesson.number)
        public.remove_private_outputs(notebook)
        ran[lesson.name] = {"inputs": inputs, "outputs": [cell.outputs for cell in cells]}
    for cell, outputs in zip(cells, ran[lesson.name]["outputs"], strict=True):
        cell.outputs = from_dict(outputs)
    return notebook
