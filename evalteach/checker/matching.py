"""When a student's value counts as the expected one, and how to show a value briefly."""

import math
import re
import reprlib
from collections.abc import Mapping
from itertools import islice
from numbers import Number
from typing import Any

import numpy as np

from evalteach.stats import Interval

Span = tuple[float, float]

_MOST_SHOWN = 50  # numbers in an array; a larger one is shown by its shape

_DECIMAL = r"(?:[1-9][0-9]{0,2}(?:[, ][0-9]{3})+(?:\.[0-9]*)?|[0-9]+(?:\.[0-9]*)?|\.[0-9]+)"
# A sign, a value, then perhaps a divisor or a percent sign. Words may lead up to them, as in
# "p = 0.03". No unit may follow, since it may not be the question's. The site reads with this too.
TYPED_NUMBER = (
    rf"^(?:[a-z]+ ?= ?|about |[≈~±] ?)?([-+]?) ?({_DECIMAL}(?:e[-+]?[0-9]+)?|inf)(?:inity)?"
    rf"(?: */ *({_DECIMAL})| *(%|per ?cent))?\.?$"
)


def blank(answer: Any) -> bool:
    return answer is None or answer is ... or (isinstance(answer, str) and not answer.strip(". "))


def as_number(answer: Any) -> float | None:
    """The number in an array of one, or in what somebody typed; None if there is none.

    >>> [as_number(answer) for answer in (np.array([0.8]), "80%", "4/5", "3,200", "0,8")]
    [0.8, 0.8, 0.8, 3200.0, None]
    """
    try:
        if not isinstance(answer, str):
            value = np.asarray(answer).item()
            return None if isinstance(value, bool) else float(value)
        if not (typed := _typed(answer)):
            return None
        value, divisor = typed[1] + typed[2], typed[3] or ("100" if typed[4] else "1")
        return float(re.sub("[, ]", "", value)) / float(re.sub("[, ]", "", divisor))
    except (TypeError, ValueError, ArithmeticError):
        return None


def has_percent_sign(answer: Any) -> bool:
    return bool(isinstance(answer, str) and (typed := _typed(answer)) and typed[4])


def _typed(text: str) -> re.Match[str] | None:
    return re.match(TYPED_NUMBER, re.sub("[−–]", "-", text.strip().lower()))


def parts(result: Any, most: int) -> list[Any]:
    """The values in a result, however it groups them, up to one more than `most`.

    >>> parts((0.5, (0.4, 0.6)), 3), parts({"low": 0.4, "high": 0.6}, 2), parts(0.5, 2)
    ([0.5, 0.4, 0.6], [0.4, 0.6], [0.5])
    """
    if isinstance(result, Interval):
        return [result.estimate, result.low, result.high]
    if isinstance(result, str) or not np.iterable(result):
        return [result]
    items = result.values() if isinstance(result, Mapping) and most > 1 else result
    found = []
    for item in islice(items, most + 1):
        found += parts(item, most) if isinstance(item, tuple | Interval) else [item]
    return found


def around(value: float, reach: float = 0) -> Span:
    """The numbers within `reach` of a value, give or take the error of floating point."""
    reach += 1e-9 * abs(value) + 1e-12 if math.isfinite(value) else 0
    return float(value - reach), float(value + reach)


def roundings(value: float, *formats: str) -> list[float]:
    """Halves may go either way: 0.125 is 0.13 on paper and 0.12 in Python.

    >>> roundings(0.125, ".1g", ".2g")
    [0.1, 0.12, 0.13]
    """
    nudged = (value * (1 - 1e-9), value * (1 + 1e-9))
    return sorted({float(format(each, spec)) for each in nudged for spec in formats})


def accepted(expected: float | Span, tolerance: float = 0) -> list[Span]:
    """The answers that count as `expected`, which may itself be a range.

    A count must be exact, or within the tolerance. Anything else may also be rounded to two or
    more significant figures, or be off by the 0.2% that rounding a step on the way can cost.
    Near 1, what a share lacks matters: 0.998 is neither 0.999 nor 1.

    >>> [any(a <= x <= b for a, b in accepted(0.5766)) for x in (0.577, 0.58, 0.6, 0.57)]
    [True, True, False, False]
    """
    if isinstance(expected, tuple):
        return [(around(expected[0])[0], around(expected[1])[1])]
    if isinstance(expected, int) or math.isinf(expected):
        return [around(expected, tolerance)]
    reach, rounded = 2e-3 * abs(expected), roundings(expected, ".2g", ".3g")
    if 0 < expected < 1:
        reach, rounded = min(reach, (1 - expected) / 10), [each for each in rounded if each < 1]
    return [around(expected, max(tolerance, reach)), *map(around, rounded)]


def same(got: Any, expected: Any, *, coarsely: bool = False) -> bool:
    """Do two results agree, whatever containers hold them?

    Rounding to 3 decimals is allowed, and `coarsely` allows rounding to one or two as well.
    """
    if isinstance(expected, Mapping):
        return (
            isinstance(got, Mapping)
            and got.keys() == expected.keys()
            and all(same(got[key], expected[key], coarsely=coarsely) for key in expected)
        )
    if isinstance(expected, list | tuple) or np.ndim(expected):
        if isinstance(got, str | Mapping) or not np.iterable(got):
            return False
        items = list(islice(got, len(expected) + 1))
        return len(items) == len(expected) and all(
            same(item, target, coarsely=coarsely)
            for item, target in zip(items, expected, strict=True)
        )
    if isinstance(expected, Number | np.bool_) and not isinstance(got, str):
        number = float(got) if isinstance(got, bool | np.bool_) else as_number(got)
        target = float(expected)  # type: ignore[arg-type]
        if number is None or math.isnan(target):
            return number is not None and math.isnan(number)
        return (
            math.isclose(number, target, rel_tol=1e-3, abs_tol=1e-9)
            or (number != 0 and number in roundings(target, ".3f"))
            or (coarsely and number in roundings(target, ".1f", ".2f", ".3f", ".4f", ".2g"))
        )
    return bool(np.isscalar(got) and got == expected)


def brief(value: Any) -> str:
    """A short rendering of an input or a result.

    >>> brief((np.array([0.123456, 2]), "a"))
    "([0.1235, 2.0], 'a')"
    """
    return _Brief().repr(value)


class _Brief(reprlib.Repr):
    def __init__(self) -> None:
        super().__init__()
        self.maxlist = self.maxtuple = 12
        self.maxstring = self.maxother = 70

    def repr1(self, x: Any, level: int) -> str:
        shape = getattr(x, "shape", None)
        if isinstance(shape, tuple) and math.prod(shape) > _MOST_SHOWN:
            kind = "array" if isinstance(x, np.ndarray) else type(x).__name__
            return f"<{kind} of shape {shape}>"
        if isinstance(shape, tuple):
            x = np.asarray(x).tolist()
        if isinstance(x, tuple):  # a named tuple's own text has every digit
            x = tuple(x)
        if isinstance(x, float):
            return repr(float(f"{x:.4g}") if abs(x) < 1000 else round(x, 1))
        if isinstance(x, int) and x.bit_length() > 128:
            return f"a whole number of about {math.log10(abs(x)):,.0f} digits"
        if callable(x) and hasattr(x, "__name__"):
            return str(x.__name__).lstrip("_")
        return super().repr1(x, level)
