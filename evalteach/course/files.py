"""Where a course's notebooks are, and how one is read and written."""

import json
import os
import re
from collections.abc import Iterable, Mapping
from hashlib import sha256
from pathlib import Path
from typing import Any

import nbformat
from nbformat import NotebookNode

from evalteach.course import CourseError

START_PAGE = "00_start_here.ipynb"
GUIDE = "99_guide.ipynb"  # for the whole course, so every cut has it
GALLERY = "gallery.ipynb"
_DRAFT = re.compile(
    r"""^[.~] | ^__pycache__$ | ^untitled | (~|\#|\.bak|\.orig|\.old|\.tmp)$
    | (-copy\d+ | -checkpoint | \.earlier(-\d+)?) (\.|$)  # Jupyter's, and `start --update`'s
    | \ (copy(\ \d+)? | \(\d\d?\)) (\.|$)  # a file manager's and a browser's
    | \(.*\bcopy\b.*\) | \.sync-conflict  # from a folder that is shared
    | (?<![a-z]) (solutions? | draft) (?![a-z]) .* \.ipynb$
    | (?<![a-z]) (answer(s | .?key) | soln?s? | solved) [\W\d_]* \.ipynb$""",
    re.IGNORECASE | re.VERBOSE,
)


def lesson_folder() -> Path:
    """A wheel has the lessons inside the package; a checkout has them beside it."""
    package = Path(__file__).resolve().parents[1]
    for folder in (package / "lessons", package.parent / "lessons"):
        if folder.is_dir():
            return folder
    raise CourseError(f"the lessons are missing from {package}. Install evalteach again.")


def lessons(course: Path | None = None) -> list[Path]:
    """The course's numbered notebooks, in order of their numbers and then of their names."""
    folder = course or lesson_folder()
    found = [
        path
        for path in folder.glob("*.ipynb")
        if number(path.name) is not None and may_be_public(path, folder)
    ]
    # Beside 04_spam, a name such as 04_spam_answers or 04_spam old is another version of it.
    versions = tuple(f"{path.stem}{mark}" for path in found for mark in "_-. ")
    found = [path for path in found if not path.stem.startswith(versions)]
    if not found:
        raise CourseError(
            f"{course} is not a course: it is not a folder with numbered notebooks in it, "
            "such as 01_intro.ipynb."
        )
    return sorted(found, key=lambda path: (number(path.name), path.name))


def number(name: str) -> int | None:
    """The number with which a lesson's name begins. A year or a date is not one."""
    return int(digits[0]) if (digits := re.match(r"\d{1,3}(?!\d)", name)) else None


def deck_file(lesson: str) -> str:
    """Where a lesson's slides are written, within the course's folder."""
    return f"slides/{Path(lesson).stem}.md"


def is_inside(path: Path, folder: Path) -> bool:
    """Whether the path leads into the folder with no link and no `..` on the way."""
    return path.is_relative_to(folder) and (
        Path(os.path.realpath(path)) == folder.resolve() / path.relative_to(folder)
    )


def may_be_public(path: Path, folder: Path) -> bool:
    """Whether it is a file that really lies in the folder, and is no copy or draft."""
    if not (os.path.isfile(path) and is_inside(path, folder)):
        return False
    return not any(_DRAFT.search(part) for part in path.relative_to(folder).parts)


def times(folder: Path, names: Iterable[str]) -> dict[str, int]:
    """When each file was last saved, or 0 if it is absent."""
    paths = {name: folder / name for name in names}
    return {name: path.stat().st_mtime_ns if path.exists() else 0 for name, path in paths.items()}


def read(path: Path) -> NotebookNode:
    try:
        notebook = nbformat.reads(path.read_bytes().decode("utf-8-sig"), as_version=4)
        edition(notebook)
    except (ValueError, AttributeError, TypeError, KeyError, nbformat.ValidationError) as error:
        raise CourseError(f"{path} is not a notebook.") from error
    return notebook


def as_bytes(notebook: NotebookNode) -> bytes:
    return (nbformat.writes(notebook) + "\n").encode()


def edition(notebook: NotebookNode) -> str:
    """A short name for exactly these words and this code."""
    return sha256(json.dumps([cell.source for cell in notebook.cells]).encode()).hexdigest()[:12]


def stamp(notebook: NotebookNode) -> None:
    """Note the edition in the notebook, where it outlasts a student's edits and saves."""
    notebook.metadata.setdefault("evalteach", {})["edition"] = edition(notebook)


def stamped_edition(notebook: NotebookNode) -> str | None:
    """The edition that was handed out. Copies from the first release have no stamp."""
    return notebook.metadata.get("evalteach", {}).get("edition")


def clear_outputs(notebook: NotebookNode) -> None:
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.update(outputs=[], execution_count=None)


def prose(cell: NotebookNode) -> str:
    return str(cell.source) if cell.cell_type == "markdown" else ""


def code(cell: NotebookNode) -> str:
    return str(cell.source) if cell.cell_type == "code" else ""


def tags(cell: NotebookNode) -> set[str]:
    return {tag.lower() for tag in cell.metadata.get("tags", [])}


def verdict(output: Mapping[str, Any]) -> Mapping[str, str]:
    """What the checker recorded in an output, or nothing if the output is not a verdict."""
    about = output.get("metadata", {}).get("evalteach", {})
    return about if "outcome" in about else {}


def slide_type(cell: NotebookNode) -> str:
    return str(cell.metadata.get("slideshow", {}).get("slide_type") or "")


def slide_words(cell: NotebookNode) -> str:
    return str(cell.metadata.get("evalteach", {}).get("slide", ""))
