"""Checks on a finished figure that a careful eye would make."""

from html import escape
from itertools import combinations

from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.text import Text
from matplotlib.transforms import Bbox

from evalteach.live import style
from evalteach.live.player.board import Board, all_stops
from evalteach.live.render import picture


def frame(demo):
    """The marks and the sentence, as the player gets them, in one piece of XML."""
    board = Board(demo, all_stops(demo))
    drawn = board.frame(board.position(demo.settings))
    marks = drawn["marks"].replace("\x01", "t")
    return f'<svg xmlns:xlink="x">{marks}</svg><p>{escape(drawn["sentence"])}</p>'


def drawn_words(figure):
    """Each piece of text that is really drawn, with its size and its box in pixels."""
    words = []
    draw = Text.draw

    def record(text, renderer):
        draw(text, renderer)
        if text.get_visible() and text.get_text().strip():
            box = Text.get_window_extent(text, renderer)
            words.append((text.get_text(), text.get_fontsize(), box))

    Text.draw = record
    try:
        with picture.drawing():
            figure.draw(FigureCanvasAgg(figure).get_renderer())
    finally:
        Text.draw = draw
    return words


def cut_on_a_phone(figure, words, parts):
    """Words that lie whole in none of the parts that a phone shows."""
    pixels, top = figure.dpi / 72, figure.get_figheight() * 72
    rooms = [
        Bbox.from_bounds(x * pixels, (top - y - h) * pixels, w * pixels, h * pixels).padded(2)
        for x, y, w, h in parts
    ]
    return [
        f"{text!r} is cut on a phone"
        for text, _, box in words
        if not any(room.contains(*box.min) and room.contains(*box.max) for room in rooms)
    ]


def faults(figure, words=None):
    """Words that are too small, cut off or on top of each other."""
    words = words or drawn_words(figure)
    page = figure.bbox.padded(1)
    found = [f"{text!r} is too small" for text, size, _ in words if size < style.FONT_SIZE]
    found += [
        f"{text!r} is cut off"
        for text, _, box in words
        if not (page.contains(*box.min) and page.contains(*box.max))
    ]
    return found + [
        f"{first!r} overlaps {second!r}"
        for (first, _, a), (second, _, b) in combinations(words, 2)
        if a.padded(-1).overlaps(b.padded(-1))
    ]
