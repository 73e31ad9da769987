"""Run lessons for the site, among the published files alone, unless their outputs are known."""

import re
import sys
from collections.abc import Generator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from os import cpu_count
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Event

from nbformat import NotebookNode, from_dict
from nbformat.v4 import new_code_cell, new_notebook

from evalteach import writing
from evalteach.course import CourseError, files, labs, public, run
from evalteach.course.cache import PACKAGE, Cache, fingerprint
from evalteach.course.model import Course, Lesson

_PUBLIC_ONLY = "(It ran among the published files alone. Put any other that it reads in data/.)"
_BYTES_FOR_DEMOS = 3_200_000  # with its prose and figures, a page stays under 4 MB
_KERNELS = min(4, (cpu_count() or 1) + 1)  # one more than the cores, since each waits at times

Outputs = Mapping[str, list[NotebookNode]]  # by the name that `_script` gives each cell


def of(
    course: Course, lessons: Sequence[Lesson], cache: Cache
) -> Generator[tuple[Lesson, NotebookNode], None, None]:
    """Each lesson with its outputs, as it is ready. A lab's cells also have `repaired` outputs."""
    if not lessons:
        return
    cells = [cell for each in course.lessons for cell in each.notebook.cells if files.code(cell)]
    used = public.needed_files(course.folder, [NotebookNode(cells=cells)], [])
    modules_and_data = fingerprint(used, course.folder)
    stop = Event()
    with TemporaryDirectory() as scratch, ThreadPoolExecutor(_KERNELS) as pool:
        for name, content in course.handed_out():
            writing.create(Path(scratch, name), content)

        def outputs(lesson: Lesson) -> Outputs:
            inputs = [modules_and_data, code(course, lesson)]
            if (known := cache.get(lesson.name, "outputs", inputs)) is None:
                known = _run(lesson, Path(scratch), stop)
                cache.put(lesson.name, "outputs", inputs, known)
            return from_dict(known)

        try:
            # Early lessons tend to be light. If they come last, no core stands idle for long.
            jobs = {pool.submit(outputs, lesson): lesson for lesson in reversed(lessons)}
            for job in as_completed(jobs):
                yield jobs[job], _with_outputs(jobs[job], job.result())
        finally:
            stop.set()
            pool.shutdown(cancel_futures=True)


def code(course: Course, lesson: Lesson) -> list[object]:
    """All of a lesson that its outputs can depend on."""
    cells = {
        name: [cell.source, *sorted(files.tags(cell))] for name, cell in _script(lesson).items()
    }
    others = course.lessons if ".ipynb" in repr(cells) else []  # such as in `%run`
    return [cells, lesson.has_private_code, [files.edition(each.notebook) for each in others]]


def _code_numbers(notebook: NotebookNode) -> dict[int, int]:
    """Code cells are counted by themselves, so that a new paragraph changes no number."""
    places = [place for place, cell in enumerate(notebook.cells) if files.code(cell)]
    return {place: number for number, place in enumerate(places)}


def _script(lesson: Lesson) -> dict[str, NotebookNode]:
    """The cells to run. A lab's cells run first with its solution, and then as they are.

    They may fail, as they will where the function is a stub.
    """
    cells, numbers, script = lesson.notebook.cells, _code_numbers(lesson.notebook), {}
    starts = {lab.start: lab for lab in labs.find(cells)}
    uses = {use for lab in starts.values() for use in lab.uses}
    for place, number in numbers.items():
        cell = cells[place]
        script[str(number)] = _cell(cell.source, cell) if place in uses else from_dict(cell)
        script[str(number)].metadata.number = lesson.number(place)
        if lab := starts.get(place):
            repair = f"{lab.function} = {lab.exercise}.answer"
            script[f"{number} do"] = _cell(f"_undo = _embedding.checkpoint(globals())\n{repair}")
            for use in filter(numbers.__contains__, lab.uses):
                script[f"{numbers[use]} repaired"] = _cell(cells[use].source, cells[use])
            script[f"{number} undo"] = _cell("_undo()")
    return script


def _cell(code: str, like: NotebookNode | None = None) -> NotebookNode:
    tags = {"raises-exception", *(files.tags(like) if like else ())}
    return new_code_cell(code, metadata={"tags": sorted(tags)})


def _run(lesson: Lesson, scratch: Path, stop: Event, demos: int = 1) -> Outputs:
    """The demos share a page's bytes. With more of them than it seemed, it may run again."""
    if not (script := _script(lesson)):
        return {}
    demos = max(demos, sum(run.shown(cell, "demo") is not None for cell in script.values()))
    prelude = new_code_cell(
        # Lessons run side by side, so more threads in each would only compete for the cores.
        "import os as _os\n_os.environ.setdefault('OMP_NUM_THREADS', '1')\n"
        # Importing and drawing make millions of objects, and sweeping them took a tenth of a build.
        "import atexit as _atexit, gc as _gc\n"
        "_gc.set_threshold(50_000)\n_atexit.register(_gc.freeze)\n"
        "from evalteach.course import embedding as _embedding\n"
        f"_embedding.embed_from_now_on({_BYTES_FOR_DEMOS // demos})"
    )
    notebook = new_notebook()
    notebook.cells = [prelude, *script.values()]

    def number(place: int) -> int:
        """Of the teacher's own cell that is at this place, or last before it."""
        return max(cell.metadata.get("number", 1) for cell in notebook.cells[: place + 1])

    try:
        run.execute(notebook, scratch / lesson.name, stop, lesson.has_private_code, number)
    except CourseError as error:
        raise CourseError(f"{str(error).rstrip()} {_PUBLIC_ONLY}") from error
    public.remove_private_outputs(notebook)
    outputs = [output for cell in script.values() for output in cell.outputs]
    sizes = [len(each.data.get("text/html", "")) for each in outputs if "demo" in about(each)]
    if sum(sizes) > _BYTES_FOR_DEMOS and len(sizes) > demos:
        return _run(lesson, scratch, stop, len(sizes))
    run.compress_pictures(notebook, quickly=True)
    for output in outputs:
        _remove_paths(output, scratch)
    return {name: cell.outputs for name, cell in script.items()}


def about(output: NotebookNode) -> Mapping[str, str]:
    """What `embedding` says of an output that is a demo or an exercise."""
    return output.get("metadata", {}).get("evalteach", {})


def _remove_paths(output: NotebookNode, scratch: Path) -> None:
    """Warnings and errors name files on the teacher's machine."""
    roots = [scratch.resolve(), scratch, sys.prefix, sys.base_prefix, PACKAGE.parent]
    names = "|".join(re.escape(str(root)) for root in [*roots, scratch.parent, Path.home()])
    for holder in (output, output.get("data", {})):
        for key in holder.keys() & {"text", "evalue", "text/plain"}:
            holder[key] = re.sub(rf"(?<![\w./])({names})\b", "…", holder[key])
    if "traceback" in output:
        output.traceback = [f"{output.ename}: {output.evalue}"]


def _with_outputs(lesson: Lesson, outputs: Outputs) -> NotebookNode:
    notebook = from_dict(lesson.notebook)
    files.clear_outputs(notebook)
    for place, number in _code_numbers(notebook).items():
        notebook.cells[place].outputs = outputs[str(number)]
        notebook.cells[place].repaired = outputs.get(f"{number} repaired", [])
    for lab in labs.find(notebook.cells):
        if any("stub" in about(each) for each in notebook.cells[lab.start].outputs):
            files.clear_outputs(NotebookNode(cells=[notebook.cells[use] for use in lab.uses]))
    return notebook
