"""Words in a picture: room for labels that we did not choose."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Sequence
from functools import lru_cache

import numpy as np
from matplotlib.font_manager import FontProperties, findfont, get_font
from numpy.typing import NDArray

from evalteach.live import style

_FONT = FontProperties(family=[style.FONT], size=style.FONT_SIZE)
_SLACK = 1.04  # a browser may have to use another font
_UNKNOWN = 1.2 * style.FONT_SIZE  # a letter that our font lacks may be a full square, or an emoji
_NARROWEST = 2.0  # so that even a run of accents comes to an end
_UNPRINTABLE = ("Cc", "Cs", "Cn", "Zl", "Zp")


def width(text: str) -> float:
    """A generous estimate of the width of one line of text in a demo, in points."""
    return sum(map(_letter_width, text))


def fitted(text: str, room: float) -> str:
    """The text on one line, cut short with an ellipsis if it is wider than `room` points.

    >>> fitted("$5 to $9", room=80), fitted("a very long label indeed", room=80)
    ('$5 to $9', 'a very lon…')
    """
    letters = text[: int(room / _NARROWEST) + 1]
    line = "".join(" " if unicodedata.category(c) in _UNPRINTABLE else c for c in letters)
    if width(line) <= room:
        return line
    while line and width(line + "…") > room:
        line = line[:-1]
    return line + "…"


def told_apart(names: Sequence[str], shorten: Callable[[str], str]) -> list[str]:
    """Names that would be alike once short lose the words that they share, or else get a number.

    >>> told_apart(["Somewhat agree", "Somewhat disagree", "No"], lambda name: name[:9])
    ['…agree', '…disagree', 'No']
    """
    short = [shorten(name) for name in names]
    for label, count in Counter(short).items():
        if count == 1:
            continue
        words = {
            i: re.split(r"([\W_]+)", name) for i, name in enumerate(names) if short[i] == label
        }
        shared = set.intersection(*(set(each[::2]) for each in words.values()))
        for i, each in words.items():
            rest = "".join("…" if word in shared else word for word in each)
            short[i] = shorten(re.sub(r"[\W_]*…[\W_]*", "…", rest))
    counts = Counter(short)
    return [each if counts[each] == 1 else f"{each} #{i}" for i, each in enumerate(short, 1)]


def table_lines(
    labels: Sequence[object], kept: NDArray[np.intp], room: float, count: Callable[[int], str]
) -> tuple[NDArray[np.intp], list[str]]:
    """Each label's line of a table, and the lines' names. Labels not `kept` share the last line.

    >>> line, names = table_lines("abcd", np.array([2, 0]), room=80, count=str)
    >>> line.tolist(), names
    ([1, 2, 0, 2], ['c', 'a', '2 others'])
    """
    line = np.full(len(labels), len(kept))
    line[kept] = np.arange(len(kept))
    names = told_apart([str(labels[code]) for code in kept], lambda name: fitted(name, room))
    if others := len(labels) - len(kept):
        names.append(f"{count(others)} others")
    return line, names


@lru_cache(maxsize=4096)
def _letter_width(letter: str) -> float:
    font = get_font(findfont(_FONT))
    if not font.get_char_index(ord(letter)):
        return _UNKNOWN
    font.set_size(style.FONT_SIZE, 72)
    advance = font.load_char(ord(letter)).linearHoriAdvance / 2**16
    return max(advance * _SLACK, _NARROWEST)
