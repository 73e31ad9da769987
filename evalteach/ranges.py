"""Lessons' numbers as people type them."""

import re


def parse(text: str) -> list[range]:
    """Each number or range in a list of them. A word processor's dash counts as a hyphen.

    >>> parse("1-5, 8")
    [range(1, 6), range(8, 9)]
    """
    spans = []
    for part in text.split(","):
        ends = re.fullmatch(r"\s*(\d{1,3})\s*(?:[-\N{EN DASH}]\s*(\d{1,3})\s*)?", part)
        if not ends or not (span := range(int(ends[1]), int(ends[2] or ends[1]) + 1)):
            raise ValueError(f'give lessons as a text such as "1-5,8,9", not {part!r}.')
        spans.append(span)
    return spans
