"""Simulated worlds whose truth is known, and verdicts on how a function behaves in them.

A verdict measures one number, such as the bias, in 10 worlds, then 20, and so on up to 320. It has
a range that is `allowed`, and a wider range outside which a function is `refused`. It puts a
confidence interval round the number, and stops with a fault once that lies outside the allowed
range, or with none once it lies inside the wider one. Each end of the interval is wrong about once
in 100,000 looks, so that is how often an allowed function can fail at each of the six looks. A
function still in doubt after the last look passes.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray
from scipy.special import betaincinv, ndtr, ndtri, stdtrit

from evalteach import wording
from evalteach.checker.feedback import Fault
from evalteach.checker.matching import Span
from evalteach.checker.replay import ALPHA, Replay

Evaluation = Callable[..., Any]

_LOOKS = (10, 20, 40, 80, 160, 320)
_RISK = 1e-5
_Z = ndtri(1 - ALPHA / 2)
# The allowed and the wider range of widths, as multiples of a sound 95% interval's. A bootstrap of
# 100 resamples has about 0.94, a 90% interval 0.84, and a 99% interval 1.31.
_WIDTHS = (0.91, 1.2), (0.86, 1.28)
# The same for how far an estimate is from the sound one, in standard errors. The mean of a
# bootstrap of 100 resamples strays by 0.1.
_STRAYS = (0, 0.15), (-np.inf, 0.3)
# And for how far it is from it on average, where any unbiased estimate will do.
_LEANS = (-0.15, 0.15), (-0.4, 0.4)


@dataclass(frozen=True, kw_only=True)
class World:
    """What a function gave in one world, and what was true there.

    For a test, the truth is the true gap, so the null hypothesis holds where it is 0. `sound` is
    the estimate and the two ends that a sound method gets from the same data. Only `check_interval`
    needs it.
    """

    truth: Any
    estimate: Any
    interval: Span | None = None
    pvalue: float | None = None
    sound: tuple[float, float, float] | None = None

    def __post_init__(self) -> None:
        if self.interval and not self.interval[0] <= self.estimate <= self.interval[1]:
            low, high = self.interval
            raise Fault(
                seen=f"Your estimate is {self.estimate:.3g}, but your interval runs from {low:.3g} "
                f"to {high:.3g}."
            )


@dataclass(frozen=True)
class Worlds:
    """`simulate(function, rng)` makes up one world, calls the function there, and gives a `World`.

    `name` is the plural for such worlds, and `quantity` labels the picture's axis, which covers at
    least `limits`. A replay uses `count` worlds. With `percent`, numbers are shares, and are shown
    as percentages. With `choices`, each estimate is a decision, which is right if it is the truth.
    """

    simulate: Callable[[Evaluation, Generator], World]
    name: str
    quantity: str
    count: int = 100
    limits: tuple[float, ...] = ()
    percent: bool = False
    choices: bool = False

    def replay(self, function: Evaluation, rng: Generator) -> Replay:
        return Replay(self, [self.simulate(function, rng) for _ in range(self.count)])

    def check_interval(self, function: Evaluation, rng: Generator, precise: bool = True) -> None:
        """Raise a `Fault` unless the estimates are precise, and the intervals about 95% ones.

        Counting misses would take thousands of worlds to tell 90% from 95%. So this measures what
        decides the coverage, the intervals' width over their distance from the truth, and divides
        it by the same for the sound intervals. The luck of the worlds then cancels.

        If the estimates need not be `precise`, they need only agree with the sound on average.
        """
        results: list[World] = []  # the two measurements share their worlds

        def strays(replay: Replay) -> Span:
            if precise:
                return _jackknife_interval(np.sqrt, _strays(replay) ** 2)
            return _jackknife_interval(lambda mean: mean, _strays(replay))

        def widths(replay: Replay) -> Span:
            return _jackknife_interval(_relative_width, _widths_and_errors(replay))

        if replay := self._refuted(
            function, rng, results, strays, *(_STRAYS if precise else _LEANS)
        ):
            worst = abs(_strays(replay)).argmax()
            raise Fault(
                seen=f"In one of the simulated {self.name}, your estimate was "
                f"{self.written(replay.estimates[worst])}, where a sound method gives "
                f"{self.written(_sound(replay)[worst, 0])}."
            )
        if replay := self._refuted(function, rng, results, widths, *_WIDTHS):
            width = _relative_width(_widths_and_errors(replay).mean(axis=0))
            coverage = 2 * ndtr(width * _Z) - 1
            often = "over 99%" if coverage > 0.995 else f"about {coverage:.0%}"
            raise Fault(
                seen=f"In {len(replay.results)} simulated {self.name}, your interval was "
                f"{width:.2f} times as wide as a 95% interval needs to be. Such an interval holds "
                f"the truth {often} of the time."
            )

    def check_bias(
        self, function: Evaluation, rng: Generator, *, allowed: float, refused: float
    ) -> None:
        """Raise a `Fault` if the estimates are too high or too low on average."""

        def bounds(replay: Replay) -> Span:
            return _jackknife_interval(lambda mean: mean, replay.estimates - replay.truths)

        if replay := self._refuted(
            function, rng, [], bounds, (-allowed, allowed), (-refused, refused)
        ):
            raise Fault(seen=replay.sentence)

    def check_misses(
        self, function: Evaluation, rng: Generator, *, allowed: float, refused: float
    ) -> None:
        """Raise a `Fault` if too large a share of the tests, choices or intervals go wrong."""

        def bounds(replay: Replay) -> Span:
            """Clopper and Pearson's interval."""
            misses, hits = replay.misses.sum(), (~replay.misses).sum()
            low = betaincinv(misses, hits + 1, _RISK) if misses else 0
            return low, betaincinv(misses + 1, hits, 1 - _RISK) if hits else 1

        if replay := self._refuted(function, rng, [], bounds, (0, allowed), (0, refused)):
            raise Fault(seen=replay.sentence)

    def written(self, value: float) -> str:
        return wording.percent(value, 1) if self.percent else wording.number(float(f"{value:.3g}"))

    def _refuted(
        self,
        function: Evaluation,
        rng: Generator,
        results: list[World],
        bounds: Callable[[Replay], Span],
        allowed: Span,
        refused: Span,
    ) -> Replay | None:
        """The worlds that show the function to be outside the allowed range, if they do.

        `results` holds the worlds that were simulated before, and gains any more that are needed.
        """
        for count in _LOOKS:
            results += [self.simulate(function, rng) for _ in range(count - len(results))]
            low, high = bounds(replay := Replay(self, results))
            if not (high >= allowed[0] and low <= allowed[1]):  # so that NaN is outside too
                return replay
            if refused[0] <= low and high <= refused[1]:
                break
        return None


def _sound(replay: Replay) -> NDArray[np.float64]:
    return np.array([each.sound for each in replay.results])


def _strays(replay: Replay) -> NDArray[np.float64]:
    estimates, low, high = _sound(replay).T
    standard_error = np.mean(high - low) / (2 * _Z)
    return (replay.estimates - estimates) / standard_error


def _widths_and_errors(replay: Replay) -> NDArray[np.float64]:
    """For each world, the width and the centre's squared error: the function's, then the sound."""
    columns = []
    for low, high in (np.asarray(replay.intervals).T, _sound(replay).T[1:]):
        columns += [high - low, ((low + high) / 2 - replay.truths) ** 2]
    return np.column_stack(columns)


def _relative_width(means: NDArray[np.float64]) -> Any:
    width, squared_error, sound_width, sound_squared_error = means.T
    return width / sound_width * np.sqrt(sound_squared_error / squared_error)


def _jackknife_interval(statistic: Callable[[Any], Any], rows: NDArray[np.float64]) -> Span:
    """For a function of the means of the columns."""
    n = len(rows)
    with np.errstate(all="ignore"):
        centre = statistic(rows.mean(axis=0))
        left_out = statistic((rows.sum(axis=0) - rows) / (n - 1))
        margin = -stdtrit(n - 1, _RISK) * np.sqrt(n - 1) * left_out.std()
        return centre - margin, centre + margin
