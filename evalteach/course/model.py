"""A course as its readers get it. Every command starts from this, and so shows nothing private."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from urllib.parse import unquote

from nbformat import NotebookNode

from evalteach import ranges, wording
from evalteach.course import CourseError, contents, files, markdown, public


@dataclass(frozen=True)
class Lesson:
    """`notebook` is the public one, with a map and links that fit the course. Run only a copy."""

    path: Path
    title: str
    notebook: NotebookNode
    private_cells: Sequence[int]  # counted from 1
    has_private_code: bool

    @property
    def name(self) -> str:
        return self.path.name

    def number(self, place: int) -> int:
        """Which cell of the teacher's own file, counted from 1, is at this place in `notebook`."""
        number = place + 1
        for private in self.private_cells:
            number += private <= number
        return number

    def mentions(self, left_out: Sequence[str]) -> Iterator[str]:
        """Sentences on the cells that link to these files and folders, or may read them."""
        for number, cell in enumerate(files.read(self.path).cells, 1):
            text = "" if public.is_private(cell) else unquote(cell.source)
            for name in (name for name in left_out if name in text):
                ending = r"/" if (self.path.parent / name).is_dir() else r"(?![\w-])"
                if re.search(rf"(?<![\w-])(?<!\w/){re.escape(name)}{ending}", text):
                    yield f"    {self.name}, cell {number}, mentions {name}, which is left out."

    def omissions(self) -> Iterator[str]:
        """Sentences for the teacher on the cells that readers will not get."""
        if self.private_cells:
            count = wording.counted(len(self.private_cells), "cell")
            yield (
                f"Left out of {self.name}: {count} ({', '.join(map(str, self.private_cells))}). "
                "To include a cell, take off its tag solution or remove-cell, its slide "
                "type Notes, or nbgrader's marks."
            )
        if self.has_private_code:
            yield "    That code is not run for readers, so no other cell can use what it defines."


@dataclass(frozen=True)
class Course:
    folder: Path
    lessons: Sequence[Lesson]
    gallery: NotebookNode | None
    files: Mapping[str, Path]  # data, modules and pictures, by their names within the folder
    decks: Mapping[str, str]  # the public Markdown of each file in slides/, likewise

    @classmethod
    def read(cls, folder: Path | None = None, cut: str | None = None) -> "Course":
        """Our course or the one in `folder`: all of it, or a cut such as "1-5,8,9"."""
        folder = (folder or files.lesson_folder()).resolve()
        paths = files.lessons(folder)
        whole = {path.name: files.read(path) for path in _chosen(paths, cut)}
        notebooks = {name: public.notebook(notebook) for name, notebook in whole.items()}
        titles = {name: _title(notebook, name) for name, notebook in notebooks.items()}
        gallery = _gallery(folder)
        _fit(notebooks, titles, has_gallery=gallery is not None)
        lessons = [
            Lesson(
                folder / name,
                titles[name],
                notebooks[name],
                [k for k, cell in enumerate(notebook.cells, 1) if public.is_private(cell)],
                public.has_private_code(notebook),
            )
            for name, notebook in whole.items()
        ]
        decks = {n: text for n in map(files.deck_file, whole) if (text := public.deck(folder, n))}
        needed = public.needed_files(folder, notebooks.values(), decks.values())
        named = {path.relative_to(folder).as_posix(): path for path in needed}
        return cls(folder, lessons, gallery, named, decks)

    @property
    def is_ours(self) -> bool:
        return self.folder == files.lesson_folder().resolve()

    @property
    def titles(self) -> dict[str, str]:
        return {lesson.name: lesson.title for lesson in self.lessons}

    @property
    def notebooks(self) -> dict[str, NotebookNode]:
        gallery = {files.GALLERY: self.gallery} if self.gallery else {}
        return {lesson.name: lesson.notebook for lesson in self.lessons} | gallery

    def handed_out(self) -> Iterator[tuple[str, bytes]]:
        """The name and content of each file that a student gets."""
        for name, notebook in self.notebooks.items():
            yield name, files.as_bytes(notebook)
        for name, path in self.files.items():
            yield name, path.read_bytes()
        for name, text in self.decks.items():
            yield name, text.encode()

    def refuse_inside(self, destination: Path) -> None:
        if destination.resolve().is_relative_to(self.folder):
            raise CourseError(f"{destination} is inside the course. Name a folder outside it.")

    def omissions(self) -> Iterator[str]:
        """Sentences for the teacher: what readers will not get, and what may be a mistake."""
        paths = files.lessons(self.folder)
        yield from _absent_prerequisites(self.titles, paths)
        known = [*(path.name for path in paths), *self.notebooks, *self.files, *self.decks]
        if not self.is_ours and (left := public.other_files(self.folder, known)):
            yield f"Left out: {', '.join(left)}."
            yield (
                "To include a notebook, name it like 01_intro.ipynb. To include another file, put "
                "it in data/, or import or show it in a lesson. Links, copies, drafts and "
                "solutions stay out, and so does 01_intro_old beside 01_intro. A file like "
                "data/marks.csv is included only if a lesson spells out that path."
            )
            for lesson in self.lessons:
                yield from lesson.mentions(left)
        if not self.is_ours and (data := [name for name in self.files if name.startswith("data/")]):
            data.sort(key=lambda name: name.count("/"))  # or a folder of images would hide the rest
            yield f"Published, so move out anything private: {wording.series(data, most=100)}."
        for number, group in groupby(self.titles, files.number):
            if len(names := list(group)) > 1:
                yield f"These share the number {number}, and are all published: {', '.join(names)}."
        for lesson in self.lessons:
            yield from lesson.omissions()


def numbered(names: Sequence[str], cut: str) -> list[str]:
    """The lessons that "1-5,8,9" names, in that order. A range needs a lesson at each end."""
    numbers = {name: files.number(name) or 0 for name in names}
    try:
        spans = ranges.parse(cut)
    except ValueError as error:
        raise CourseError(str(error)) from error
    for end in (end for span in spans for end in (span[0], span[-1])):
        if end not in numbers.values():
            known = ", ".join(map(str, dict.fromkeys(numbers.values())))
            raise CourseError(f"there is no lesson {end}. The lessons are: {known}.")
    return [name for span in spans for name in names if numbers[name] in span]


def _chosen(paths: Sequence[Path], cut: str | None) -> Sequence[Path]:
    """The lessons that "1-5,8,9" names, the start page and the guide."""
    if cut is None:
        return paths
    chosen = [files.GUIDE, *numbered([path.name for path in paths], cut)]
    return [path for path in paths if path.name in chosen or files.number(path.name) == 0]


def _title(notebook: NotebookNode, name: str) -> str:
    found = (each for cell in notebook.cells for each in markdown.headings(files.prose(cell)))
    return next((markdown.plain(heading["text"]) for heading in found), "") or Path(name).stem


def _gallery(folder: Path) -> NotebookNode | None:
    """Our gallery, if the folder has it. A teacher's own notebook of that name is not public."""
    ours, path = files.read(files.lesson_folder() / files.GALLERY), folder / files.GALLERY
    return (
        ours if path.is_file() and files.edition(files.read(path)) == files.edition(ours) else None
    )


def _fit(notebooks: Mapping[str, NotebookNode], titles: contents.Titles, has_gallery: bool) -> None:
    for notebook in notebooks.values():
        files.stamp(notebook)  # first, so that a lesson is the same edition in every cut
    first = next(iter(notebooks))
    has_map = files.number(first) == 0 and contents.write_map(notebooks[first], titles)
    for name, notebook in notebooks.items():
        contents.write_navigation(notebook, name, titles, has_map)
        contents.unlink_absent(notebook, [*titles, files.GALLERY] if has_gallery else titles)


def _absent_prerequisites(chosen: contents.Titles, paths: Sequence[Path]) -> Iterator[str]:
    last = max(place for place, path in enumerate(paths) if path.name in chosen)
    if last < len(chosen):
        return  # no lesson before the last is missing
    needs: dict[str, set[str]] = {}
    for path in paths[: last + 1]:
        linked = contents.prerequisites(public.notebook(files.read(path))) & needs.keys()
        needs[path.name] = linked.union(*(needs[name] for name in linked))
    for name in chosen:
        if absent := [path.stem for path in paths if path.name in needs[name] - chosen.keys()]:
            yield f"{Path(name).stem} needs {', '.join(absent)}, which this cut leaves out."
