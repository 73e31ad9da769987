"""For the kernel that builds a page: demos and exercises come out as HTML that needs no kernel."""

from collections.abc import Callable
from typing import Any

from IPython.display import display
from numpy.random import Generator

from evalteach import demos
from evalteach.checker import page as exercise_page
from evalteach.exercises import Choice, Exercise, Lab, Number, Outcome
from evalteach.live import Demo
from evalteach.live.player import page
from evalteach.live.player.widget import DemoWidget

_PARTS = ("controls", "compute", "panels", "draw", "describe")
_KNOWN: dict[str, page.Frames] = {}


def embed_from_now_on(most_bytes: int) -> None:
    """Each output's metadata says what it is, so that a page can treat its cell accordingly."""

    def as_player(demo: Demo, **_: Any) -> Any:
        about = {"demo": demo.title, "thumbnail": page.thumbnail(demo)}
        if demo.covered:
            answering = demo.guess and (demo.guess.options, demo.guess.unit)
            about["question"] = f"{demo.question} {answering} {demo()!r}"
        known = _known_frames(demo)
        html = page.embed(demo, most_bytes, known)
        frames = [frame for grid in known.values() for frame in grid.values()]
        if failed := [f"{frame['at']}. {frame['error']}" for frame in frames if "error" in frame]:
            about["failure"] = f"the demo fails in {len(failed):,} of its frames, as at {failed[0]}"
        return {"text/html": html}, {"evalteach": about}

    def as_form(exercise: Exercise, answer: Any = ..., *_: Any) -> None:
        about = {"exercise": "form" if isinstance(exercise, Number | Choice) else "code"}
        if isinstance(exercise, Lab):
            about |= exercise_page.lab_parts(exercise)
            verdict = exercise._verdict(answer)
            if verdict.outcome is Outcome.NOT_ATTEMPTED:
                about["stub"] = "yes"
            else:
                display(verdict)
        display(
            {"text/html": exercise_page.html(exercise)}, metadata={"evalteach": about}, raw=True
        )

    Demo._repr_mimebundle_ = as_player  # type: ignore[method-assign,assignment]
    DemoWidget._repr_mimebundle_ = lambda self, **_: as_player(self.opening)  # type: ignore[method-assign]
    Exercise.check = as_form  # type: ignore[method-assign,assignment]


def _known_frames(demo: Demo) -> page.Frames:
    """Only our own demos share frames. Other functions may read variables that have changed."""
    for name, ours in demos.ALL.items():
        if all(getattr(demo, part) is getattr(ours, part) for part in _PARTS):
            return _KNOWN.setdefault(name, {})
    return {}


def checkpoint(names: dict[str, Any]) -> Callable[[], None]:
    """A function that puts variables and random generators back as they are now.

    A lab's repair is run and then undone, so that the rest of the page is as in the notebook.
    """
    values = dict(names)
    generators = [each.bit_generator for each in values.values() if isinstance(each, Generator)]
    states = [generator.state for generator in generators]

    def undo() -> None:
        names.update(values)
        for generator, state in zip(generators, states, strict=True):
            generator.state = state

    return undo
