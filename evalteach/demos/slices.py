"""Two models, each tested on its own mix of easy and hard cases."""

from dataclasses import dataclass

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.random import Generator

from evalteach import wording
from evalteach.live import Demo, Guess, Place, Slider, marks, steps, style

EASY, HARD = 0.9, 0.5  # A's accuracy on each kind of case
SHARES = steps(0, 1, 0.05)


@dataclass(frozen=True)
class Tested:
    """A model's accuracy on each kind of case, and the share of hard cases in its test set."""

    easy: float
    hard: float
    hard_share: float

    @property
    def overall(self) -> float:
        return self.hard_share * self.hard + (1 - self.hard_share) * self.easy


@dataclass(frozen=True)
class Mixes:
    a: Tested
    b: Tested

    @property
    def gap(self) -> float:
        """B minus A overall, free of rounding dust so that a tie is a tie."""
        return round(self.b.overall - self.a.overall, 10)

    @property
    def tie(self) -> float:
        """The share of hard cases at which B gets A's score. Above 1, no test set does that."""
        return round((self.b.easy - self.a.overall) / (self.b.easy - self.b.hard), 10)


def compute(rng: Generator, *, hard_b: float, hard_a: float, lead: float) -> Mixes:
    return Mixes(Tested(EASY, HARD, hard_a), Tested(EASY + lead, HARD + lead, hard_b))


def panels(figure: Figure) -> list[Axes]:
    test_a, test_b, every = figure.subplots(1, 3, sharey=True, width_ratios=[4, 4, 5])
    for ax, title in [(test_a, "A's test set"), (test_b, "B's test set"), (every, "Compared")]:
        marks.percent_axis(ax.xaxis, ax.yaxis)
        ax.set(xlim=(0, 1), xticks=[0, 0.5, 1], xlabel="Share of hard cases", title=title)
    test_a.set(ylim=(0, 1.15), yticks=steps(0, 1, 0.25), ylabel="Accuracy")
    every.set(xlim=(0, 1.12), ylabel="Accuracy")  # on a phone it stands alone
    every.tick_params(labelleft=True)
    every.spines["bottom"].set_bounds(0, 1)
    for ax in (test_a, test_b, every):
        ax.spines["left"].set_bounds(0, 1)
    return [test_a, test_b, every]


def draw(mixes: Mixes, test_a: Axes, test_b: Axes, every: Axes) -> None:
    a, b = mixes.a, mixes.b
    for ax, tested, name, colour, marker, side in [
        (test_a, a, "A", style.MODEL_A, "o", "top"),
        (test_b, b, "B", style.MODEL_B, "s", "bottom"),
    ]:
        _draw_test_set(ax, tested, colour)
        x, y = tested.hard_share, tested.overall
        every.plot([0, 1], [tested.easy, tested.hard], color=colour)
        every.plot(x, y, marker, color=colour, markersize=10, clip_on=False, zorder=4)
        every.text(1.03, tested.hard, name, color=colour, weight="bold", va=side)

    every.plot([0, 1], [a.overall, a.overall], color=style.MODEL_A, linestyle=":", linewidth=1.5)
    every.text(0.5, 1.07, _verdict(mixes), ha="center", weight="bold")
    if mixes.tie <= 1:
        every.plot([mixes.tie, mixes.tie], [0, a.overall], color=style.MUTED, linewidth=1)
        words = f"B ties with A at {wording.setting(round(mixes.tie, 3))}"
    else:
        words = "B wins at every mix"
    every.text(0.5, 0.25, words, weight="bold", ha="center", **style.BACKED)


def _draw_test_set(ax: Axes, tested: Tested, colour: str) -> None:
    """A block is as wide as its share and as tall as its accuracy, so area is right answers."""
    share = tested.hard_share
    marks.boxes(ax, 0, 0, 1, 1, color=style.FAINT, alpha=0.4)
    for name, left, width, accuracy, shade in [
        ("Hard", 0, share, tested.hard, 0.6),
        ("Easy", share, 1 - share, tested.easy, 0.25),
    ]:
        marks.boxes(ax, left, 0, width, accuracy, color=colour, alpha=shade)
        if width:
            middle = min(max(left + width / 2, 0.13), 0.87)
            words = f"{name}\n{wording.setting(accuracy)}\nright"
            ax.text(middle, 0.25, words, ha="center", va="center")
    ax.plot([0, 1], [tested.overall, tested.overall], color=colour, linewidth=3)
    ax.text(0.5, 1.07, f"Overall {_score(tested)}", color=colour, ha="center", weight="bold")


def _score(tested: Tested) -> str:
    return wording.setting(round(tested.overall, 4))


def _verdict(mixes: Mixes) -> str:
    if not mixes.gap:
        return "A and B tie"
    return f"{'B' if mixes.gap > 0 else 'A'} leads by {wording.points(abs(mixes.gap))}"


def describe(mixes: Mixes) -> str:
    a, b = mixes.a, mixes.b
    return (
        f"B is {wording.points(b.easy - a.easy)} better on easy cases and on hard ones. A's test "
        f"set is {wording.setting(a.hard_share)} hard, and A scores {_score(a)}. B's is "
        f"{wording.setting(b.hard_share)} hard, and B scores {_score(b)}. "
        f"Overall, {_verdict(mixes)}."
    )


demo = Demo(
    "Each model on its own mix of cases",
    {
        "hard_b": Slider("Hard cases for B", SHARES, 0.6, ".0%", drag=Place((1, 2))),
        "hard_a": Slider("Hard cases for A", SHARES, 0.2, ".0%", drag=Place(0)),
        "lead": Slider("B's lead", steps(0.02, 0.1, 0.02), 0.04, wording.points),
    },
    compute,
    panels,
    draw,
    describe,
    presets={
        "B's test is harder": {},
        "The same mix": {"hard_b": 0.2},
        "A's test is harder": {"hard_b": 0.2, "hard_a": 0.6},
    },
    question="A is right on 90% of easy cases and on 50% of hard ones. B is right on 94% and 54%. "
    "In A's test set, 20% of the cases are hard. How large a share of hard cases can B's test set "
    "have before B's lead is gone?",
    guess=Guess(lambda mixes: mixes.tie, unit="%", place=Place(2), bands=(0.25, 0.35, 0.65)),
    random=False,
)
