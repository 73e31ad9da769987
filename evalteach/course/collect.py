"""`evalteach collect`: what a class got wrong, from their stored outputs. No code is run."""

import csv
import io
import json
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import astuple, dataclass, field, fields, replace
from pathlib import Path
from textwrap import fill

import evalteach
from evalteach import demos, wording, writing
from evalteach.checker.feedback import Outcome
from evalteach.course import CourseError, answers, claims, files, handins
from evalteach.course.answers import Answer
from evalteach.course.claims import Made
from evalteach.course.manifest import Manifest, digest

RECORD = ".evalteach-collect.json"
_VERSION_2 = b"\xef\xbb\xbffile,lesson,exercise,outcome,mistake,answer"
_COMMONEST = 3
_LONGEST_MISTAKE = 2000  # letters on the screen; wrapping one endless word takes quadratic time
_UNPRINTABLE = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")


@dataclass
class Collected:
    """Each kind of record that the hand-ins hold, and why each other file gave none."""

    unread: dict[str, str]
    answers: list[Answer] = field(default_factory=list)
    claims: list[Made] = field(default_factory=list)
    editions: dict[str, str] = field(default_factory=dict)  # by file
    originals: dict[str, str] = field(default_factory=dict)  # likewise


def collect(
    path: Path,
    say: Callable[[str], None],
    *,
    table: Path | None = None,
    claims_table: Path | None = None,
    picture: Path | None = None,
) -> None:
    """The files come first, so that trouble with the terminal cannot cost them."""
    if picture and picture.suffix.lower() != ".png":
        raise CourseError(f"the picture is a PNG file, so its name must end in .png: {picture}")
    collected, kept = read(path), None
    try:
        if table:
            columns = [column.name for column in fields(Answer)]
            kept = _write(table, _csv([columns, *map(astuple, collected.answers)]))
        if (claims_table or picture) and not collected.claims:
            raise CourseError("no notebook holds a student's own deployment of the project.")
        if claims_table:
            _write(claims_table, _csv([claims.COLUMNS, *claims.rows(collected.claims)]))
        if picture:
            _write(picture, claims.picture(collected.claims, collected.originals))
    finally:
        say(summary(collected))
        if kept:
            say(f"\nAn earlier release wrote {table}. With any edits of yours, it is now {kept}.")


def read(path: Path) -> Collected:
    pile = handins.Pile(path)
    collected, digests = Collected(pile.unread), {}
    for hand_in in pile:
        with pile.reading(hand_in.file):
            stamp = hand_in.notebook.get("metadata", {}).get("evalteach", {})
            collected.editions[hand_in.file] = str(stamp.get("edition", ""))
            found, made = answers.of(hand_in), claims.of(hand_in)
            collected.answers += found
            collected.claims += made
            if found or made:
                digests[hand_in.file] = digest(json.dumps(hand_in.notebook).encode())
            elif not hand_in.file.endswith((files.GALLERY, files.GUIDE)):
                raise CourseError("it has no exercises")
    if not collected.editions and not collected.unread:
        raise CourseError(f"there are no notebooks in {path}.")
    collected.originals = handins.originals(digests)
    collected.answers = _once_each(_under_given_titles(collected), collected.originals)
    return collected


def _under_given_titles(collected: Collected) -> list[Answer]:
    """Some students add their name to the title, which others with that edition have as it was."""
    editions = collected.editions
    seen = {(editions[answer.file], answer.lesson) for answer in collected.answers}

    def given(edition: str, title: str) -> str:
        within = (other for its, other in seen if edition and its == edition and other in title)
        return min(within, key=len, default=title)

    return [replace(a, lesson=given(editions[a.file], a.lesson)) for a in collected.answers]


def _once_each(found: Sequence[Answer], originals: Mapping[str, str]) -> list[Answer]:
    """A student's second copy of a notebook supplies what the first leaves undone."""
    chosen: dict[tuple[str, str, str], Answer] = {}
    for answer in sorted(found, key=lambda answer: answer.file != originals[answer.file]):
        key = (originals[answer.file], answer.lesson, answer.exercise)
        first = chosen.setdefault(key, answer)
        is_better = answers.is_attempt(answer.outcome) and not answers.is_attempt(first.outcome)
        sentence = first.sentence or answer.sentence
        chosen[key] = replace(answer if is_better else first, file=key[0], sentence=sentence)
    return list(chosen.values())


def summary(collected: Collected) -> str:
    grouped: dict[str, dict[str, list[Answer]]] = defaultdict(lambda: defaultdict(list))
    for answer in collected.answers:
        grouped[answer.lesson][answer.exercise].append(answer)
    lines = []
    for lesson, exercises in sorted(grouped.items()):
        handed_in = {answer.file for given in exercises.values() for answer in given}
        about = wording.counted(len(handed_in), "notebook")
        if (editions := len({collected.editions[name] for name in handed_in})) > 1:
            about += f", of {editions} editions, whose exercises may differ"
        lines += ["", f"{lesson} ({about})"]
        for exercise, given in exercises.items():
            lines += _exercise_lines(lesson, exercise, given) if exercise else []
            if written := sum(bool(answer.sentence) for answer in given):
                lines.append(f"         {written} wrote a sentence, which --csv exports.")
    projects = {answer.file for answer in collected.answers if answer.lesson == claims.LESSON}
    lines += claims.summary(collected.claims, projects, collected.originals)
    if copies := [*handins.copies(collected.originals)]:
        lines += ["", *copies]
    if unread := collected.unread:
        lines += ["", "Not read:", *(f"  {name}: {why}" for name, why in unread.items())]
    return _UNPRINTABLE.sub(" ", "\n".join(lines).strip())


def _exercise_lines(lesson: str, exercise: str, given: Sequence[Answer]) -> Iterator[str]:
    outcomes = Counter(answer.outcome for answer in given)
    right = outcomes.pop(Outcome.RIGHT, 0)
    others = ", ".join(f"{count} {outcome}" for outcome, count in outcomes.most_common())
    line = f"  {exercise}: {right} of {len(given)} right"
    yield f"{line} ({others})" if others else line
    mistakes = Counter(answer.mistake[:_LONGEST_MISTAKE] for answer in given if answer.mistake)
    for mistake, count in mistakes.most_common(_COMMONEST):
        yield fill(mistake, 100, initial_indent=f"{count:>7}  ", subsequent_indent=" " * 9)
    if mistakes and (demo := _demo_for(lesson, exercise)):
        yield f"         To go over it: evalteach present {demo}"


def _demo_for(lesson: str, exercise: str) -> str | None:
    """The demo that one of our exercises names, or else the first of its lesson."""
    if lesson not in {path.stem for path in files.lessons()}:
        return None
    module = getattr(evalteach.exercises, f"lesson_{lesson[:2]}", None)
    named = getattr(getattr(module, exercise, None), "demo", None)
    return named or next(iter(demos.BY_LESSON.get(lesson, ())), None)


def _csv(rows: Sequence[Sequence[str]]) -> bytes:
    stream = io.StringIO()
    csv.writer(stream).writerows(map(_as_text, row) for row in rows)
    return stream.getvalue().encode("utf-8-sig")  # without the mark, Excel garbles accents


def _write(path: Path, content: bytes) -> Path | None:
    """Replace only a file that is as we wrote it. Return where an earlier release's is kept."""
    manifest, kept = Manifest.read(path.with_name(RECORD)), None
    if not writing.create(path, content) and (before := path.read_bytes()) != content:
        if not before or manifest.wrote(path.name, before):
            writing.replace(path, content, before)
        elif before.splitlines()[0] == _VERSION_2:  # nothing says whether it has been edited
            kept = writing.supersede(path, content)
        else:
            raise CourseError(
                f"{path} has been edited or holds something else, and was kept. Name another FILE."
            )
    manifest.record(path.name, content)
    manifest.write(path.with_name(RECORD))
    return kept


def _as_text(cell: str) -> str:
    """A spreadsheet would take these beginnings for a formula. A plain number is harmless."""
    cell = _UNPRINTABLE.sub(" ", cell)
    risky = cell.lstrip().startswith(("=", "+", "-", "@")) or cell.startswith("\t")
    return f"'{cell}" if risky and not re.fullmatch(r"-(\d+|\d*\.\d+)", cell) else cell
