"""The notebooks that a class handed in: in a folder, a zip file, or zip files within those."""

import io
import json
import re
import zlib
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import IO, Any
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

from evalteach.course import CourseError

LARGEST_NOTEBOOK = 50_000_000  # bytes; ours have under half a million
LARGEST_ZIP = 1_000_000_000  # bytes, packed or unpacked
_SKIPPED = re.compile(r"(^|/)(__MACOSX/|\.[^./])")  # hidden files, and Jupyter's checkpoints
_SECOND_COPY = re.compile(r"(\.earlier(-\d+)?|-Copy\d+)(?=\.ipynb$)", re.I)
_DOWNLOAD = re.compile(r" ?\(\d{1,3}\)(?=\.ipynb$)", re.I)  # a browser's mark, if a name is taken
_MOODLE = "_assignsubmission_file"  # follows a student's name and number
_CANVAS_FILE_ID = re.compile(r"(_[1-9]\d+)_[1-9]\d+_")  # in name_STUDENT_FILE_01_a.ipynb
_DAMAGED = (ValueError, LookupError, TypeError, AttributeError, RecursionError)
_BROKEN_ZIP = (BadZipFile, zlib.error, EOFError, RuntimeError)  # the last for a password

Json = Mapping[str, Any]


@dataclass(frozen=True)
class HandIn:
    """Its JSON is as the student saved it, so read it only inside `Pile.reading`."""

    file: str
    notebook: Json

    def cells(self, kind: str) -> list[Json]:
        return [cell for cell in self.notebook["cells"] if cell["cell_type"] == kind]


def source(cell: Json) -> str:
    return "".join(cell["source"])


def records(cell: Json, key: str) -> list[Json]:
    """What evalteach noted in the metadata of a cell's outputs. A key tells each kind of note."""
    noted = (out.get("metadata", {}).get("evalteach", {}) for out in cell.get("outputs", []))
    return [record for record in noted if key in record]


def originals(digests: Mapping[str, str]) -> dict[str, str]:
    """For each file, the hand-in that it belongs to. `a.earlier.ipynb` is no second student.

    `a (1).ipynb` may be one, since a class's files have the same name. So it belongs to `a.ipynb`
    only if their contents are the same, or if Moodle has both under one student.
    """
    found: dict[str, str] = {}
    firsts: dict[tuple[str, ...], str] = {}
    given = _without_file_ids(digests)
    for name in sorted(digests, key=lambda n: (bool(_SECOND_COPY.search(n)), len(n), n)):
        plain = _SECOND_COPY.sub("", given[name])
        content = "" if _MOODLE in name else digests[name]
        first = firsts.setdefault((plain,), name)
        twin = firsts.setdefault((_DOWNLOAD.sub("", plain), content), name)
        same = first if _SECOND_COPY.search(name) else twin if _DOWNLOAD.search(name) else name
        found[name] = found.get(same, name)
    return found


def _without_file_ids(names: Collection[str]) -> dict[str, str]:
    """Canvas numbers each file. Where only that number tells two names apart, it is a student's."""
    bare = {name: _CANVAS_FILE_ID.sub(r"\1_", name, count=1) for name in names}
    return bare if len(set(bare.values())) == len(names) else {name: name for name in names}


def copies(originals: Mapping[str, str]) -> Iterator[str]:
    """How each file that looks like a copy was counted, since a name can mislead."""
    for name, original in sorted(originals.items()):
        if name != original:
            yield f"{name} counts as the same student as {original}."
        elif name != (plain := _DOWNLOAD.sub("", name)) and plain in originals:
            yield f"{name} differs from {plain}, and counts as another student."


class Pile:
    """Gives each `HandIn` in turn. `unread` says why each other file gave nothing."""

    def __init__(self, path: Path) -> None:
        self._path, self._room = path, LARGEST_ZIP
        self.unread: dict[str, str] = {}

    def __iter__(self) -> Iterator[HandIn]:
        if not self._path.is_dir():
            try:
                with self._path.open("rb") as file:
                    yield from self._unpacked("", file, self._path.stat().st_size)
            except (*_BROKEN_ZIP, ValueError) as error:
                raise CourseError(
                    f"{self._path} is neither a folder nor a whole zip file."
                ) from error
        for path in sorted(self._path.rglob("*")):
            name, self._room = path.relative_to(self._path).as_posix(), LARGEST_ZIP
            if path.is_file() and self._is_wanted(name):
                with self.reading(name), path.open("rb") as file:
                    yield from self._opened(name, file, path.stat().st_size)

    @contextmanager
    def reading(self, name: str) -> Iterator[None]:
        """One bad file does not stop the class's."""
        try:
            yield
        except CourseError as error:
            self.unread[name] = str(error)
        except OSError as error:
            self.unread[name] = str(error.strerror).lower()
        except _DAMAGED:
            self.unread[name] = "it is not a notebook, or is damaged"
        except _BROKEN_ZIP:
            self.unread[name] = "the zip file is damaged, or has a password"

    def _is_wanted(self, name: str) -> bool:
        suffix = PurePosixPath(name).suffix.lower()
        if _SKIPPED.search(name):
            return False
        if suffix in (".html", ".pdf", ".json", ".txt"):  # a notebook, exported or renamed
            self.unread[name] = "it is not an .ipynb file"
        return suffix in (".ipynb", ".zip")

    def _opened(self, name: str, file: IO[bytes], size: int) -> Iterator[HandIn]:
        if name.lower().endswith(".zip"):
            yield from self._unpacked(f"{name}/", file, size)
        elif size > LARGEST_NOTEBOOK:
            raise CourseError(f"it is over {LARGEST_NOTEBOOK // 10**6} MB")
        else:
            yield HandIn(name, json.loads(file.read(size)))

    def _unpacked(self, prefix: str, file: IO[bytes], size: int) -> Iterator[HandIn]:
        """Nothing is written to disk. Zip files within this one count towards its size."""
        too_large = CourseError(
            f"the zip file is over {LARGEST_ZIP // 10**9} GB, packed or unpacked. "
            "Unpack the notebooks that you need, and name their folder"
        )
        if size > LARGEST_ZIP:
            raise too_large
        with ZipFile(file) as archive:
            members = sorted(archive.infolist(), key=lambda member: member.filename)
            if (unpacked := sum(member.file_size for member in members)) > self._room:
                raise too_large
            self._room -= unpacked
            for member in members:
                if self._is_wanted(name := prefix + member.filename.replace("\\", "/")):
                    with self.reading(name):
                        # With other methods, zipfile may unpack far more than the stated size.
                        if member.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
                            raise CourseError("it is packed in an unusual way, so unpack it first")
                        with archive.open(member) as packed:
                            content = io.BytesIO(packed.read(member.file_size))
                        yield from self._opened(name, content, member.file_size)
