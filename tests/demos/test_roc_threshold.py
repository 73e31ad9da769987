import re

import numpy as np
import pandas as pd
import pytest
from scipy.stats import norm
from sklearn.metrics import average_precision_score, roc_auc_score

from evalteach import datasets
from evalteach.demos import roc_threshold
from evalteach.live.player.board import Board, all_stops
from evalteach.live.render import frames
from evalteach.stats.inputs import InputWarning
from tests.pictures import faults, frame


def sample(cases=1000, prevalence=0.2, seed=0):
    rng = np.random.default_rng(seed)
    truth = rng.random(cases) < prevalence
    return truth, rng.standard_normal(cases) + 1.5 * truth


TRUTH, LOGITS = sample()
KINDS_OF_SCORE = {
    "logits": (TRUTH, LOGITS),
    "probabilities near 0": (TRUTH, 1 / (1 + np.exp(9 - 3 * LOGITS))),
    "probabilities at both ends": (TRUTH, 1 / (1 + np.exp(20 - 30 * LOGITS))),
    "thousands": (TRUTH, 52_000 + 9_000 * LOGITS),
    "far from zero": (TRUTH, -1.7e9 + LOGITS / 100),
    "tiny": (TRUTH, LOGITS * 1e-30),
    "outliers": (TRUTH, np.append([1e9, -1e6], LOGITS[2:])),
    "ratings": (TRUTH, np.clip(LOGITS + 2, 1, 5).round()),
    "constant": (TRUTH, np.full(1000, 0.3)),
    "all but constant": ([0, 1, 1], [0.3, 0.1 + 0.2, 0.3]),
    "no positives": ([0, 0, 0], [0.1, 0.5, 0.9]),
    "no negatives": ([1, 1, 1], [0.1, 0.5, 0.9]),
    "one case": ([1], [0.0]),
    "twenty cases": (datasets.fawcett().truth, datasets.fawcett().scores),
}


def test_prevalence_leaves_roc_where_it_is_and_sinks_precision():
    prevalences = roc_threshold.controls["prevalence"].values
    results = [roc_threshold(prevalence=each).result() for each in prevalences]
    for result in results:
        assert result.ranking.auc == pytest.approx(norm.cdf(np.sqrt(2)), abs=0.001)
        assert result.counts.recall == pytest.approx(norm.cdf(1), abs=0.005)
        assert result.counts.fpr == pytest.approx(norm.sf(1), abs=0.001)
    precisions = [result.counts.precision for result in results]
    assert precisions == sorted(precisions)
    assert precisions[0] == pytest.approx(0.051, abs=0.001)


@pytest.mark.parametrize(("prevalence", "cost"), [(0.5, 1), (0.5, 9), (0.1, 9), (0.2, 0.5)])
def test_the_cheapest_threshold_is_where_theory_puts_it(prevalence, cost):
    ranking = roc_threshold(prevalence=prevalence).result().ranking
    theory = np.log((1 - prevalence) / (prevalence * cost)) / 2
    assert ranking.cheapest(cost) == pytest.approx(theory, abs=0.08)


def test_the_cost_is_the_same_all_along_the_line():
    demo = roc_threshold(prevalence=0.2, cost_ratio=9, threshold=1)
    (line,) = (line for line in demo.figure().axes[1].lines if line.get_linewidth() == 1.5)
    fpr, recall = line.get_data()
    result = demo.result()
    assert 8000 * fpr + 9 * 2000 * (1 - recall) == pytest.approx([result.cost(result.counts)] * 2)


def test_a_backwards_ranker_is_not_flipped():
    assert roc_threshold(separation=-1).result().ranking.auc == pytest.approx(0.24, abs=0.001)


@pytest.mark.parametrize("seed", range(12))
def test_your_scores_give_the_numbers_that_counting_gives(seed):
    truth, scores = sample(300, seed=seed)
    scores = scores.round(seed % 4)
    demo = roc_threshold.using(truth, scores)
    threshold = float(np.random.default_rng(seed).choice(scores))
    result = demo(threshold=threshold, cost_ratio=9).result()
    assert result.ranking.auc == pytest.approx(roc_auc_score(truth, scores))
    assert result.counts.tp == np.sum(truth & (scores >= threshold))
    assert result.counts.fp == np.sum(~truth & (scores >= threshold))
    alarms = scores >= np.append(scores, np.inf)[:, None]
    least = ((alarms & ~truth).sum(axis=1) + 9 * (~alarms & truth).sum(axis=1)).min()
    assert result.cost(result.cheapest) == least
    assert result.cost(demo(**demo.presets["Costly misses"]).result().counts) == least

    recall, precision = result.ranking.precision_recall
    drawn = np.trapezoid(precision, recall)
    assert drawn == pytest.approx(average_precision_score(truth, scores), abs=0.01)
    fpr, tpr = result.ranking.roc
    assert np.trapezoid(tpr, fpr) == pytest.approx(result.ranking.auc, abs=0.01)


@pytest.mark.parametrize("kind", KINDS_OF_SCORE)
def test_the_slider_and_the_picture_fit_any_scores(kind):
    demo = roc_threshold.using(*KINDS_OF_SCORE[kind])
    assert list(demo.controls) == ["threshold", "cost_ratio"]
    stops = demo.controls["threshold"].values
    assert len(stops) <= 55
    everything, nothing = demo(threshold=stops[0]), demo(threshold=stops[-1], cost_ratio=100)
    assert everything.result().counts.fn == everything.result().counts.tn == 0
    assert "undefined" in nothing.summary()
    assert faults(nothing.figure()) == []
    for each in (everything, nothing, *(demo(**preset) for preset in demo.presets.values())):
        assert not re.search(r"\b(nan|inf)\b", each.summary())
        assert len(each.summary()) <= 300


@pytest.mark.parametrize("kind", ["probabilities near 0", "probabilities at both ends", "outliers"])
def test_the_slider_has_stops_where_the_scores_crowd(kind):
    demo = roc_threshold.using(*KINDS_OF_SCORE[kind])
    counts = [demo(threshold=t).result().counts for t in demo.controls["threshold"].values]
    assert np.diff([each.fpr for each in counts]).min() > -0.35


@pytest.mark.parametrize(
    ("scores", "opening", "asked"),
    [
        ([0.1, 0.4, 0.8, 0.9], 0.5, "of 0.5,"),
        ([0.0, 0.2, 0.7, 1.0], 0.5, "of 0.5,"),
        ([-3.0, -1.0, 2.0, 7.0], 0, "of 0,"),
        ([-0.2, 0.1, 0.6, 0.9], 0, "of 0,"),
        ([0.01, 0.02, 0.03, 0.04], 0.04, "catches half"),
        ([0.6, 0.7, 0.8, 0.9], 0.9, "catches half"),
        ([0, 20, 30, 40], 40, "catches half"),
        ([-9, -7, -5, -3], -3, "catches half"),
    ],
)
def test_it_opens_at_the_usual_threshold_if_that_parts_the_cases(scores, opening, asked):
    demo = roc_threshold.using([0, 1, 0, 1], scores)
    assert demo.settings["threshold"] == opening
    assert opening in demo.controls["threshold"].values
    assert asked in demo.question


def test_one_outlier_does_not_pull_the_opening_threshold_off_the_axis():
    scores = np.append(np.linspace(0, 0.02, 199), 0.9)
    assert roc_threshold.using(np.arange(200) % 2, scores).settings["threshold"] < 0.02


@pytest.mark.parametrize("kind", KINDS_OF_SCORE)
def test_the_opening_picture_is_clean(kind):
    assert faults(roc_threshold.using(*KINDS_OF_SCORE[kind]).figure()) == []


def test_one_class_has_no_auc():
    assert "AUC are undefined" in roc_threshold.using(*KINDS_OF_SCORE["no negatives"]).summary()
    assert "No case is positive" in roc_threshold.using(*KINDS_OF_SCORE["no positives"]).summary()


def test_row_order_containers_and_later_changes_make_no_difference():
    truth, scores = TRUTH.copy(), LOGITS.round(1)
    demo = roc_threshold.using(truth, scores)
    before = frame(demo)
    words = pd.Series(np.where(truth, "ill", "well")[::-1], dtype="category")
    assert frame(roc_threshold.using(words, list(scores[::-1]), positive="ill")) == before
    truth[:], scores[:] = False, 0
    assert frame(demo) == before


def test_the_positive_class_is_named_as_typed():
    label = "_a <b>x</b> $5 to $9"
    demo = roc_threshold.using([label, "b", "c"], [3, 2, 1], positive=label)
    assert label in demo.title
    assert demo.result().ranking.negatives == 2


def test_bad_input_is_refused_and_labels_for_scores_warn_once():
    with pytest.raises(ValueError, match="Say which class is positive"):
        roc_threshold.using(["a", "b"], [0.1, 0.2])
    with pytest.raises(ValueError, match="missing"):
        roc_threshold.using([0, 1], [0.1, np.nan])
    with pytest.raises(ValueError, match="too far to draw"):
        roc_threshold.using([0, 1], [-1e308, 1e308])
    with pytest.warns(InputWarning, match="looks like predicted labels") as caught:
        roc_threshold.using([0, 1, 1], [0, 1, 0])
    assert len(caught) == 1


def test_a_million_rows_make_no_bigger_a_frame_and_leave_little_to_search():
    small, large = (roc_threshold.using(*sample(cases)) for cases in (1000, 1_000_000))
    assert len(frame(large)) < 1.1 * len(frame(small))  # the counts have more digits
    assert len(large.result().ranking._candidates) < 1000


def test_the_questions_own_facts_settle_its_answer():
    asked = roc_threshold.ask().result()
    assert f"catches {roc_threshold.result().counts.recall:.0%}" in roc_threshold.question
    assert asked.cost(asked.counts) == asked.cost(asked.cheapest)
    half_gap, thresholds = norm.ppf(0.84), np.linspace(-4, 4, 8001)
    mistakes = 49 * norm.sf(thresholds + half_gap) + norm.cdf(thresholds - half_gap)
    in_theory = norm.sf(thresholds[np.argmin(mistakes)] - half_gap)
    assert roc_threshold.guess.answer(asked) == pytest.approx(in_theory, abs=0.01)


@pytest.mark.parametrize("kind", KINDS_OF_SCORE)
def test_your_scores_can_be_asked_about_and_dragged(kind):
    demo = roc_threshold.using(*KINDS_OF_SCORE[kind]).ask()
    spec = Board(demo, all_stops(demo)).spec()
    assert spec["ask"]["answer"].endswith("%")
    (places,) = spec["frame"]["places"]["threshold"]
    assert places == sorted(places)
    assert places[0] < places[-1]


@pytest.mark.parametrize("prevalence", [0.03, 0.97])
def test_the_word_magnified_stays_clear_of_an_outline_of_any_shape(prevalence):
    rng = np.random.default_rng(0)
    ax = roc_threshold.using(rng.random(3000) < prevalence, rng.random(3000)).figure().axes[0]
    (word,) = (text for text in ax.texts if text.get_text() == "magnified")
    (outline,) = (line for line in ax.lines if line.get_linestyle() == ":")
    assert not word.get_window_extent().overlaps(outline.get_window_extent())


def test_it_wraps_on_a_phone_when_a_tick_stands_at_the_end_of_the_scores():
    demo = roc_threshold.using([0, 1, 0, 1], [0.0, 0.4, 0.6, 1.0])
    assert len(frames.parts(demo, demo.result())) == 2
