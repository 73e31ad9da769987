"""What the player is told about a demo, and the frames that it asks for.

The player knows a state by its position: how many times New sample has been pressed, followed by
the number of each control's stop, or by the text itself where there are no stops.
"""

from bisect import bisect_right
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from hashlib import sha256
from typing import Any

from evalteach.live.controls import Slider, Switch, Text
from evalteach.live.guess import Guess
from evalteach.live.render import frames, svg
from evalteach.live.scene import Scene

Position = Sequence[Any]
Stops = Mapping[str, Sequence[Any]]
Computed = Callable[[], Any] | None  # gives a result that is already under way


def named_values(scene: Scene, name: str) -> list[Any]:
    """The values of one control that the opening, a preset or the author names."""
    control = scene.controls[name]
    values = [settings[name] for settings in (scene.settings, *scene.presets.values())]
    return [*dict.fromkeys(values), *(control.keep if isinstance(control, Slider) else ())]


def all_stops(scene: Scene) -> dict[str, Sequence[Any]]:
    """Wherever the opening value and the presets lie, a slider can rest there too."""
    return {
        name: sorted({*control.values, *named_values(scene, name)})
        if isinstance(control, Slider)
        else control.values
        for name, control in scene.controls.items()
        if not isinstance(control, Text)
    }


def _outcome(guess: Guess, result: Any) -> dict[str, Any]:
    """For a lecture: the option that wins the show of hands, and the number to mark."""
    if guess.options:
        return {"winner": list(guess.options).index(guess.answer(result))}
    number = guess.scale * float(guess.answer(result))
    ends = [round(guess.scale * end, 9) for end in guess.bands]
    shown = round(number, guess.decimals)  # which is what the class holds against the options
    return {"winner": bisect_right(ends, shown) - (ends[-1:] == [shown]), "number": str(number)}


@dataclass(frozen=True, eq=False)
class Board:
    """`scene` is the demo as it opens."""

    scene: Scene
    stops: Stops

    def position(self, settings: Mapping[str, Any], sample: int = 0) -> list[Any]:
        return [sample, *(self._stop(name, settings[name]) for name in self.scene.controls)]

    def at(self, position: Position) -> Scene:
        sample, *places = position
        settings = {
            name: self.stops[name][place] if name in self.stops else place
            for name, place in zip(self.scene.controls, places, strict=True)
        }
        return self.scene(seed=self.scene.seed + sample, **settings)

    def frame(self, position: Position, result: Computed = None) -> dict[str, Any]:
        """The marks, the sentence, and where on the picture each stop can be dragged to."""
        scene = self.at(position)
        numbers = (result or scene.result)()
        return {
            "marks": frames.marks(scene, numbers),
            "sentence": scene.describe(numbers),
            "places": {
                name: frames.positions(scene, numbers, control.drag, self.stops[name])
                for name, control in scene.controls.items()
                if isinstance(control, Slider) and control.drag
            },
        }

    def frame_or_error(self, position: Position, result: Computed = None) -> dict[str, Any]:
        try:
            return self.frame(position, result)
        except Exception as error:  # shown in place of the picture, and the other states still work
            return {"error": f"This picture could not be drawn. {type(error).__name__}: {error}"}

    def spec(self) -> dict[str, Any]:
        scene = self.scene
        opening = self.position(scene.settings)
        return {
            "title": scene.title,
            "controls": [self._control(name) for name in scene.controls],
            "presets": [[name, self.position(each)[1:]] for name, each in scene.presets.items()],
            "random": scene.random,
            "size": [svg.WIDTH, svg.HEIGHT],
            "parts": frames.parts(scene, scene.result()),
            "backdrop": frames.backdrop(scene),
            "opening": opening,
            "frame": self.frame(opening),
            "ask": self._ask() if scene.covered else None,
        }

    def _stop(self, name: str, value: Any) -> Any:
        if name not in self.stops:
            return value
        if value not in self.stops[name]:
            allowed = ", ".join(map(repr, self.stops[name]))
            raise ValueError(f"The control for {name} rests on {allowed}, not on {value!r}.")
        return self.stops[name].index(value)

    def _control(self, name: str) -> dict[str, Any]:
        control = self.scene.controls[name]
        described = {"name": name, "label": control.label}
        if name not in self.stops:
            return {**described, "kind": "text"}
        texts = [control.text(stop) for stop in self.stops[name]]
        if isinstance(control, Slider):
            rulers = frames.rulers(self.scene, control.drag) if control.drag else []
            numbers = list(self.stops[name])
            return {**described, "kind": "slider", "stops": texts, "numbers": numbers, "on": rulers}
        kind = "switch" if isinstance(control, Switch) else "choice"
        if isinstance(control, Text) and len(texts) == 1:
            kind = "fixed"  # a menu of one would be a dead control
        return {**described, "kind": kind, "stops": texts}

    def _ask(self) -> dict[str, Any]:
        """The digest changes with whatever would put a kept guess or position out of date."""
        scene, guess = self.scene, self.scene.guess
        ask = {"question": scene.question, **self._answering()}
        stops = [(each["name"], each.get("stops")) for each in map(self._control, scene.controls)]
        asked = (scene.title, ask, stops, self.position(scene.settings), scene.seed)
        return ask | {
            "digest": sha256(repr(asked).encode()).hexdigest()[:16],
            "on": frames.rulers(scene, guess.place) if guess and guess.place else [],
            **(_outcome(guess, scene.result()) if guess else {}),
        }

    def _answering(self) -> dict[str, Any]:
        scene, guess = self.scene, self.scene.guess
        if guess is None:  # the guess is in the student's own words, and the sentence answers it
            return {"kind": "words", "answer": scene().summary()}
        result = scene.result()
        return {
            "kind": "choice" if guess.options else "number",
            "answer": guess.worded(result),
            "options": guess.show_of_hands(),
            "unit": guess.unit,
            "scale": guess.scale,
            "decimals": guess.decimals,
            "share": guess.is_share(result),
        }
