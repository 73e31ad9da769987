"""What may leave a teacher's folder. Whatever no rule here lets out stays behind."""

import os
import re
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path
from urllib.parse import unquote

from nbformat import NotebookNode, from_dict

from evalteach.course import CourseError, files, markdown, python

_PRIVATE_TAGS = {"solution", "solutions", "remove-cell", "remove_cell"}
_NBGRADER_MARKS = ("BEGIN SOLUTION", "BEGIN HIDDEN TESTS")
_PRIVATE_DATA = re.compile(r"(?i)(?<![a-z])(solutions?|answer(s|.?keys?)|marks|grades)(?![a-z])")
# Other metadata may hold words that nobody sees, such as comments or the state of a widget.
_CELL_METADATA = {"tags", "slideshow", "jupyter", "evalteach", "editable", "deletable"}
_NOTEBOOK_METADATA = {"kernelspec", "language_info", "evalteach"}


def is_private(cell: NotebookNode) -> bool:
    if files.tags(cell) & _PRIVATE_TAGS or files.slide_type(cell) == "notes":
        return True
    is_graded = cell.metadata.get("nbgrader", {}).get("solution")
    return bool(is_graded) or any(mark in cell.source for mark in _NBGRADER_MARKS)


def has_private_code(notebook: NotebookNode) -> bool:
    return any(files.code(cell) and is_private(cell) for cell in notebook.cells)


def notebook(whole: NotebookNode) -> NotebookNode:
    """A copy without the private cells, or the outputs that their code may have reached."""
    public = from_dict(whole)
    public.cells = [cell for cell in public.cells if not is_private(cell)]
    public.metadata = _only(public.metadata, _NOTEBOOK_METADATA)
    for cell in public.cells:
        cell.metadata = _only(cell.metadata, _CELL_METADATA)
        if files.slide_type(cell) == "skip":
            cell.metadata.pop("evalteach", None)  # words for a slide that is never shown
        if words := files.slide_words(cell):
            cell.metadata.evalteach.slide = _seen(words)
        if cell.cell_type == "markdown":
            cell.source = _seen(cell.source)
        elif cell.cell_type == "code":  # a teacher tries an exercise with its right answer
            if any(files.verdict(output).get("outcome") == "right" for output in cell.outputs):
                cell.source = python.without_answers(cell.source)
            cell.outputs = [output for output in cell.outputs if not files.verdict(output)]
        for name in list(cell.get("attachments", {})):
            if f"attachment:{name}" not in unquote(cell.source + files.slide_words(cell)):
                del cell.attachments[name]  # Jupyter keeps a pasted picture after its link has gone
    if has_private_code(whole):
        files.clear_outputs(public)  # all of them, since cells can be run in any order
    remove_private_outputs(public)
    return public


def _seen(words: str) -> str:
    """A cell's Markdown without comments. One that is never closed hides the rest of the cell."""
    words = markdown.without_comments(words)
    return words.partition(note)[0] if (note := markdown.open_comment(words)) else words


def remove_private_outputs(notebook: NotebookNode) -> None:
    for cell in notebook.cells:
        if files.code(cell) and files.tags(cell) & {"remove-output", "remove_output"}:
            cell.outputs = []


def deck(folder: Path, name: str) -> str:
    """The Markdown of a deck without its comments, or nothing if there is no such file."""
    if not files.may_be_public(folder / name, folder):
        return ""
    try:
        text = markdown.without_comments((folder / name).read_text("utf-8-sig"))
    except UnicodeDecodeError as error:
        line = error.object[: error.start].count(b"\n") + 1
        raise CourseError(f"{name}, line {line}: save the file as UTF-8.") from error
    if note := markdown.open_comment(text):
        raise CourseError(f"{name}: the comment that begins {note!r} has no -->.")
    return text


def _only(metadata: NotebookNode, keys: set[str]) -> NotebookNode:
    return from_dict({key: value for key, value in metadata.items() if key in keys})


def needed_files(
    folder: Path, notebooks: Iterable[NotebookNode], decks: Iterable[str]
) -> list[Path]:
    """`data/`, the pictures that notebooks and decks show, and all that the notebooks import."""
    cells = [cell for each in notebooks for cell in each.cells]
    said = unquote("\n".join(cell.source for cell in cells))
    wanted = [
        path
        for path in (folder / "data").rglob("*")
        if path.suffix.lower() != ".ipynb"
        if not _PRIVATE_DATA.search(name := path.relative_to(folder).as_posix()) or name in said
    ]
    shown = [name for text in decks for name in markdown.pictures(text)]
    for cell in cells:
        shown += markdown.pictures(f"{files.prose(cell)}\n\n{files.slide_words(cell)}")
        wanted += python.files_used(files.code(cell), folder, folder)
    wanted += [folder / name for name in shown if name.lower().endswith(python.PICTURES)]
    needed = set()
    while wanted:
        path = Path(os.path.normpath(wanted.pop()))
        if path not in needed and files.may_be_public(path, folder):
            needed.add(path)
            if path.suffix == ".py":
                source = path.read_text("utf-8-sig", "replace")
                wanted += python.files_used(source, folder, path.parent)
    return sorted(needed)


def other_files(folder: Path, names: Collection[str]) -> list[str]:
    """All else that one sees in the folder. A subfolder that has none of `names` is named once."""
    known = {folder / name for name in names}
    parents = {parent for path in known for parent in path.parents}

    def others(within: Path) -> Iterator[str]:
        for path in sorted(within.glob("[!.]*")):
            if path in parents:
                yield from others(path)
            elif path not in known and path.name != "__pycache__":
                yield path.relative_to(folder).as_posix()

    return list(others(folder))
