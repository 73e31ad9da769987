"""One system, scored by the word and by the whole sentence."""

from dataclasses import dataclass

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.random import Generator
from numpy.typing import NDArray

from evalteach import wording
from evalteach.live import Demo, Guess, Place, Slider, marks, style

SHOWN, LONGEST = 20, 30  # sentences in the picture, and words in the longest


@dataclass(frozen=True)
class Transcript:
    word_accuracy: float
    wrong: NDArray[np.bool_]  # a row for each sentence, and a column for each word

    @property
    def words(self) -> int:
        return self.wrong.shape[1]

    @property
    def sentence_accuracy(self) -> float:
        return self.word_accuracy**self.words

    @property
    def perfect(self) -> NDArray[np.intp]:
        return np.flatnonzero(~self.wrong.any(axis=1))


def compute(rng: Generator, *, words: int, word_accuracy: float) -> Transcript:
    return Transcript(word_accuracy, rng.random((SHOWN, LONGEST))[:, :words] > word_accuracy)


def panels(figure: Figure) -> list[Axes]:
    sentences, scores = figure.subplots(1, 2)
    sentences.set(xlim=(0, LONGEST + 2), ylim=(SHOWN + 3.5, 0), title="Each row is a sentence")
    sentences.set_axis_off()
    sentences.text(0, SHOWN + 1.4, "× a wrong word", color=style.ALERT)
    scores.set(xlim=(0, LONGEST + 1), ylim=(0, 1.1), title="Two scores for one system")
    scores.set(xlabel="Words in a sentence", ylabel="Share that are right")
    marks.percent_axis(scores.yaxis)
    return [sentences, scores]


def draw(text: Transcript, sentences: Axes, scores: Axes) -> None:
    marks.boxes(sentences, 0, np.arange(SHOWN), text.words, 0.8, color=style.FAINT)
    marks.boxes(sentences, 0, text.perfect, text.words, 0.8, color=style.MODEL_A)
    gaps = np.arange(1, text.words)
    marks.segments(sentences, gaps, 0, gaps, SHOWN, color="white", linewidth=1.5)
    row, word = np.nonzero(text.wrong)
    sentences.plot(word + 0.5, row + 0.4, "x", color=style.ALERT, markeredgewidth=2)
    sentences.text(0, SHOWN + 3, f"{len(text.perfect)} with no mistake", color=style.MODEL_A)

    lengths = np.arange(1, LONGEST + 1)
    scores.plot([1, LONGEST], [text.word_accuracy] * 2, color=style.MUTED)
    by_word = f"Words: {wording.percent(text.word_accuracy, 0)}"
    scores.text(LONGEST, text.word_accuracy + 0.03, by_word, color=style.MUTED, ha="right")
    scores.plot(lengths, text.word_accuracy**lengths, color=style.MODEL_A)
    scores.plot(text.words, text.sentence_accuracy, "o", color=style.MODEL_A, markersize=10)
    by_sentence = f"Sentences: {wording.percent(text.sentence_accuracy, 0)}"
    scores.text(1, 1.03, by_sentence, color=style.MODEL_A, weight="bold")


def describe(text: Transcript) -> str:
    return (
        f"The system gets {wording.percent(text.word_accuracy, 0)} of words right. In the long "
        f"run it gets {wording.percent(text.sentence_accuracy, 0)} of sentences of "
        f"{wording.counted(text.words, 'word')} wholly right. Of these {SHOWN} sentences, "
        f"it got {len(text.perfect)}."
    )


demo = Demo(
    "Right words and right sentences",
    {
        "words": Slider("Words in a sentence", range(1, LONGEST + 1), 20, drag=Place(1)),
        "word_accuracy": Slider("Words right", [0.8, 0.9, 0.95, 0.98, 0.99], 0.95, ".0%"),
    },
    compute,
    panels,
    draw,
    describe,
    presets={
        "Dictation": {},
        "Short commands": {"words": 3},
        "A better system": {"word_accuracy": 0.99},
    },
    question="A speech recogniser gets each word right with chance 95%, independently of the other "
    "words. What share of 20-word sentences does it get wholly right?",
    guess=Guess(
        lambda text: text.sentence_accuracy, unit="%", place=Place(1, "y"), bands=(0.2, 0.5, 0.8)
    ),
)
