"""`evalteach refresh`: run a notebook again, and store its outputs in place."""

import re
from pathlib import Path

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell

from evalteach import writing
from evalteach.course import CourseError, files, markdown, run

STILL = "demo-still.png"  # an attachment, which travels inside the notebook to every copy
_IMAGE = re.compile(rf"!\[(?:\\.|[^\\\]])*\]\(attachment:{re.escape(STILL)}\)")
# `Out` holds the demo as the lesson made it, and calling it takes off the cover of `ask`.
_DRAW = "from evalteach.live.render import still\ndisplay(still.bundle(Out[{}]())[0], raw=True)"


def refresh(path: Path) -> bool:
    """Run one notebook in place, and say whether it changed. If a cell fails, it does not."""
    before, notebook = path.read_bytes(), files.read(path)
    _execute_with_stills(notebook, path)
    # Anywhere else, the stamp says which edition was handed out, and an edit does not change that.
    if path.resolve().parent == files.lesson_folder().resolve():
        files.stamp(notebook)
    if (fresh := files.as_bytes(notebook)) == before:
        return False
    writing.replace(path, fresh, before)
    return True


def _execute_with_stills(notebook: NotebookNode, path: Path) -> None:
    """Run it, and renew each still in the prose, and its alt text, from the demo above it."""
    cells = list(notebook.cells)
    places = [k for k, cell in enumerate(cells) if _IMAGE.search(files.prose(cell))]
    for place in places:
        code = _DRAW.format(sum(bool(files.code(cell).strip()) for cell in cells[:place]))
        notebook.cells.append(new_code_cell(code, metadata={"tags": ["raises-exception"]}))
    run.execute(notebook, path)
    run.compress_pictures(notebook)
    for place, drawing in zip(places, notebook.cells[len(cells) :], strict=True):
        cell, data = notebook.cells[place], drawing.outputs[-1].get("data")
        if not data:
            raise CourseError(f"{path.name}, cell {place + 1}: the code above must end in a demo.")
        cell.setdefault("attachments", {})[STILL] = {"image/png": data["image/png"]}
        image = f"![{markdown.escaped(data['text/plain'])}](attachment:{STILL})"
        cell.source = image.join(_IMAGE.split(cell.source))
    del notebook.cells[len(cells) :]
