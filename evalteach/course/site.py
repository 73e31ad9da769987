"""`evalteach site`: a course as static pages and slides. No file but our own is ever touched."""

import os
import re
from collections.abc import Callable
from contextlib import closing, suppress
from hashlib import sha256
from pathlib import Path
from typing import Any

from nbformat import NotebookNode

from evalteach import wording, writing
from evalteach.course import CourseError, files, pages, public, results, slides, standalone
from evalteach.course.cache import Cache, fingerprint
from evalteach.course.manifest import Manifest, digest, held
from evalteach.course.model import Course, Lesson
from evalteach.course.reading import Reading

RECORD = ".evalteach-site.json"
_NOTEBOOK_SEAL = re.compile(rb'(?<="seal": ")\w*')


def build(
    course: Course, folder: Path, say: Callable[[str], None], address: str | None = None
) -> None:
    """Write an index, and each lesson's page, deck and notebook. A clash of names stops it at once.

    The notebooks install evalteach from `address`.
    """
    course.refuse_inside(folder)
    repository = None if address is None else standalone.Repository.read(address)
    site = _Site(course, folder)
    names = [*course.files, pages.INDEX, *(name for each in course.titles for name in _names(each))]
    site.refuse_taken(names, "nothing was written")
    for line in course.omissions():
        say(line)
    try:
        if removed := site.remove_all_but(names):
            say(f"Removed, since the course no longer publishes them: {', '.join(removed)}.")
        if any(name.endswith(".html") for name in removed):
            site.remove_all_but([name for name in names if name != pages.INDEX])  # it links to them
        for name, path in course.files.items():
            site.write(name, path.read_bytes())
        writing.create(folder / ".nojekyll", b"")  # or GitHub would drop files that begin with _
        summaries = _write_lessons(site, repository, say)
        site.write_page(pages.INDEX, pages.index(course, summaries))  # last, so no link is dead
    finally:
        site.manifest.write(folder / RECORD)
    if others := public.other_files(folder, names):
        say(
            f"Also in {folder}, and left alone: {', '.join(others)}. Check that they may be public."
        )
    say(f"Done. Open {folder / pages.INDEX}")


def _write_lessons(
    site: "_Site", repository: standalone.Repository | None, say: Callable[[str], None]
) -> dict[str, Any]:
    """Write those that have changed, and give every lesson's `Reading.summary`."""
    course, cache = site.course, Cache(site.course, site.folder)
    published = fingerprint(course.files.values(), course.folder)
    shared = [pages.surroundings(course), repr(repository), published]

    def inputs(lesson: Lesson) -> list[Any]:
        deck = course.decks.get(files.deck_file(lesson.name))
        written = [site.intact(name) for name in _names(lesson.name)]
        own = [lesson.notebook, lesson.private_cells, results.code(course, lesson), deck]
        return [shared, own, written]

    summaries = {each.name: cache.get(each.name, "page", inputs(each)) for each in course.lessons}
    changed = [lesson for lesson in course.lessons if summaries[lesson.name] is None]
    count = wording.counted(len(course.lessons), "page")
    patience = " New code may take a minute a page." if changed else ""
    say(f"Building {len(changed)} of {count} in {site.folder}.{patience}")
    with closing(results.of(course, changed, cache)) as finished:
        for done, (lesson, notebook) in enumerate(finished, 1):
            summaries[lesson.name] = _write_lesson(site, lesson, notebook, repository).summary()
            cache.put(lesson.name, "page", inputs(lesson), summaries[lesson.name])
            say(f"[{done}/{len(changed)}] {pages.page_name(lesson.name)}")
    for summary in summaries.values():
        for line in summary["problems"]:
            say(line)
    return summaries


def _write_lesson(
    site: "_Site", lesson: Lesson, notebook: NotebookNode, repository: standalone.Repository | None
) -> Reading:
    """The page comes last, since it links to the other two."""
    course, page = site.course, pages.page_name(lesson.name)
    if deck := pages.deck_name(lesson.name):
        site.write_page(deck, pages.deck(slides.of(course, lesson, notebook), lesson.title, page))
    alone = standalone.notebook(course, lesson, repository)
    site.write_notebook(standalone.name(lesson.name), alone)
    reading = Reading.of(course, lesson, notebook)
    site.write_page(page, pages.page(reading, repository))
    return reading


def _names(lesson: str) -> list[str]:
    names = pages.page_name(lesson), pages.deck_name(lesson), standalone.name(lesson)
    return list(filter(None, names))


class _Site:
    """The folder. A file in it is ours if it is still as we wrote it."""

    def __init__(self, course: Course, folder: Path) -> None:
        self.course, self.folder = course, folder
        self.manifest = Manifest.read(folder / RECORD)
        if not self.manifest.digests and _is_sealed(held(folder, pages.INDEX) or b""):
            self._recognise_earlier_build()

    def _recognise_earlier_build(self) -> None:
        """Earlier releases kept no manifest, and copied in every file of the course's folder."""
        for path in self.folder.rglob("*"):
            name = path.relative_to(self.folder).as_posix()
            content = None if "/." in f"/{name}" else held(self.folder, name)
            if content is not None and (_is_sealed(content) or self._is_copy(name, content)):
                self.manifest.record(name, content)

    def _is_copy(self, name: str, content: bytes) -> bool:
        original = self.course.folder / name
        if not original.is_file() or original.samefile(self.folder / name):
            return False
        return digest(original.read_bytes()) == digest(content)

    def _is_ours(self, name: str, content: bytes | None) -> bool:
        """A build that was killed has no manifest for its last files, so they must show it."""
        if content is None:
            return False
        is_copy = name in self.course.files and self._is_copy(name, content)
        return self.manifest.wrote(name, content) or _is_sealed(content) or is_copy

    def intact(self, name: str) -> str | None:
        """The file's digest, if the manifest has it as it is."""
        content = held(self.folder, name) or b""
        return self.manifest.digests[name] if self.manifest.wrote(name, content) else None

    def refuse_taken(self, names: list[str], outcome: str) -> None:
        there = [name for name in names if os.path.lexists(self.folder / name)]
        if taken := [name for name in there if not self._is_ours(name, held(self.folder, name))]:
            raise CourseError(
                f"{outcome}, because {self.folder} holds files that evalteach did not write or "
                f"that have been edited since: {', '.join(taken)}. Move them, or choose another "
                "folder."
            )

    def remove_all_but(self, names: list[str]) -> list[str]:
        removed = []
        for name in sorted(self.manifest.digests.keys() - names):
            content = held(self.folder, name)
            if content is not None and self.manifest.wrote(name, content):
                (self.folder / name).unlink()
                removed.append(name)
                with suppress(OSError):  # at the first folder that is not empty
                    for parent in Path(name).parents[:-1]:
                        (self.folder / parent).rmdir()
            del self.manifest.digests[name]
        return removed

    def write(self, name: str, content: bytes) -> None:
        before = held(self.folder, name)
        self.refuse_taken([name], "the build stopped")
        if before != content:
            (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
            writing.replace(self.folder / name, content, before)
        self.manifest.record(name, content)

    def write_page(self, name: str, html: str) -> None:
        content = f"{html}\n".replace("\r\n", "\n").encode()
        self.write(name, content + _seal(content))

    def write_notebook(self, name: str, notebook: NotebookNode) -> None:
        """JSON can have no last line, so its seal is in the metadata."""
        notebook.metadata.evalteach.seal = ""
        notebook.metadata.evalteach.seal = digest(files.as_bytes(notebook))
        self.write(name, files.as_bytes(notebook))


def _seal(content: bytes) -> bytes:
    """A last line by which a page is known for ours, and unedited, even without the manifest."""
    return f"<!-- evalteach {sha256(content).hexdigest()} -->\n".encode()


def _is_sealed(content: bytes) -> bool:
    if content.startswith(b"{") and (seal := _NOTEBOOK_SEAL.search(content)):
        return seal[0] == digest(_NOTEBOOK_SEAL.sub(b"", content)).encode()
    length = len(_seal(b""))
    forms = (content, content.replace(b"\r\n", b"\n"))
    return any(form[-length:] == _seal(form[:-length]) for form in forms)
