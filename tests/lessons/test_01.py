"""The fixed numbers in lesson 1, each computed afresh, and what it says of its samples."""

import re
from functools import cache

import numpy as np
import pytest
from scipy.stats import binom
from sklearn.dummy import DummyClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import train_test_split
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeClassifier
from statsmodels.stats.proportion import proportion_confint

from evalteach import datasets
from evalteach.exercises import lesson_01
from tests.exercises.course import handed_out_function
from tests.lessons.reading import assert_says, holds, printed

CANCER = datasets.breast_cancer()


@cache
def mortgages():
    loans = datasets.mortgages()
    return loans[datasets.MORTGAGE_FACTS].to_numpy(), loans["rejected"].to_numpy()


def eleven_candidates():
    candidates = {"logistic": make_pipeline(StandardScaler(), LogisticRegression())}
    for k in (1, 3, 9, 27, 81):
        candidates[f"{k} nearest"] = make_pipeline(StandardScaler(), KNeighborsClassifier(k))
    for depth in (1, 2, 4, 8, 16):
        candidates[f"depth {depth}"] = DecisionTreeClassifier(max_depth=depth, random_state=0)
    return candidates


def test_the_baseline_and_the_report():
    assert_says(1, f"{np.mean(CANCER.y == 'benign'):.0%}")
    X, X_test, y, y_test = train_test_split(
        CANCER.X, CANCER.y, test_size=142, stratify=CANCER.y, random_state=0
    )
    score = make_pipeline(StandardScaler(), LogisticRegression()).fit(X, y).score(X_test, y_test)
    ends = proportion_confint(round(142 * score), 142, method="wilson")
    figures = [f"{share:.1%}" for share in (score, *ends, np.mean(y_test == "benign"))]
    assert holds(printed(1), "logistic regression, 30", *figures)
    assert_says(1, len(y), *figures)


def test_our_one_neighbour_is_scikit_learns():
    X, _, y, _ = train_test_split(
        CANCER.X[:, :2], CANCER.y, test_size=142, stratify=CANCER.y, random_state=0
    )
    X, X_valid, y, y_valid = train_test_split(X, y, test_size=142, stratify=y, random_state=0)
    (ours,) = re.findall(r"validation accuracy +(\d+%)", printed(1))
    assert ours == f"{KNeighborsClassifier(1).fit(X, y).score(X_valid, y_valid):.0%}"


def test_the_best_of_eight_coins():
    counts = np.arange(143)
    chances = np.diff(binom.cdf(counts, 142, 0.5) ** 8, prepend=0)
    assert_says(1, f"{chances @ counts / 142:.0%}", "50%")


def test_shared_mistakes_or_a_clear_winner_lessen_the_selection_bias():
    rng = np.random.default_rng(0)
    own = rng.random((2000, 8, 142))
    shared = np.where(rng.random(142) < 0.8, own[:, :1], own)

    def bias(luck, skills):
        scores = (luck < skills[:, None]).mean(axis=2)
        return np.mean(scores.max(axis=1) - skills[scores.argmax(axis=1)])

    equal = np.full(8, 0.5)
    assert 0 < bias(shared, equal) < 0.6 * bias(own, equal)
    assert abs(bias(own, np.r_[0.8, equal[1:]])) < 0.005


def test_the_labs_model_sentence():
    lab, (X, y) = lesson_01.choose_and_test, mortgages()
    name, accuracy = lab.answer(eleven_candidates(), X, y)
    low, high = proportion_confint(round(498 * accuracy), 498, method="wilson")
    assert len(train_test_split(y, test_size=0.25)[1]) == 498
    assert_says(1, f"{len(y):,}")
    figures = f"{accuracy:.0%}", f"{low:.0%} to {high:.0%}", f"{1 - y.mean():.0%}"
    assert holds(lab.report, name, *figures)


@pytest.mark.parametrize(
    "seed", [1, *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(2, 11))]
)
def test_the_repair_turns_a_perfect_score_into_the_baselines(seed):
    X, y = mortgages()
    rows = np.random.default_rng(seed).permutation(len(y))
    flawed = handed_out_function(1, "choose_and_test", train_test_split=train_test_split)
    assert flawed(eleven_candidates(), X[rows], y[rows])[1] == 1
    _, accuracy = lesson_01.choose_and_test.answer(eleven_candidates(), X[rows], y[rows])
    low, high = proportion_confint(round(498 * accuracy), 498, method="wilson")
    assert low < 1 - y.mean() < high


@pytest.mark.slow
def test_the_replay_shows_the_fault_that_remains_after_the_first_repair():
    lab = lesson_01.choose_and_test
    one, neither = (lab.replay(each).bias for each in (lesson_01._CHOOSES_ON_TEST, lab.answer))
    assert 0.025 < one < 0.05  # the best of 12 is 1.63 standard errors of 2.2 points high
    assert abs(neither) < 0.01


@pytest.mark.parametrize("seed", range(8))
def test_what_is_said_of_the_eight_candidates(seed):
    X, X_valid, y, y_valid = train_test_split(
        CANCER.X, CANCER.y, train_size=285, test_size=142, stratify=CANCER.y, random_state=seed
    )
    memorisers = [KNeighborsClassifier(1), DecisionTreeClassifier(random_state=0)]
    scores = {2: [], 30: []}
    for features, found in scores.items():
        for algorithm in [*memorisers, KNeighborsClassifier(15), LogisticRegression()]:
            model = make_pipeline(StandardScaler(), algorithm).fit(X[:, :features], y)
            found.append(model.score(X_valid[:, :features], y_valid))
            if algorithm in memorisers:
                assert model.score(X[:, :features], y) == 1 > found[-1]
    assert min(scores[2] + scores[30]) > np.mean(y_valid == "benign")
    assert np.mean(scores[30]) > np.mean(scores[2])


def test_the_exercises():
    for y_train, y_test in lesson_01.baseline_accuracy.cases:
        expected = DummyClassifier().fit(y_train, y_train).score(y_test, y_test)
        assert lesson_01.baseline_accuracy.answer(y_train, y_test) == pytest.approx(expected)
    rng = np.random.default_rng(0)
    X, y = rng.random((20_000, 2)), rng.random(20_000) < 0.2
    score = KNeighborsClassifier(1).fit(X[::2], y[::2]).score(X[1::2], y[1::2])
    assert score == pytest.approx(lesson_01.nonsense_labels.answer, abs=0.02)
    assert holds(lesson_01.nonsense_labels.why, f"{lesson_01.nonsense_labels.answer:.2f}")


def test_the_close_quotes_her_validation_score():
    assert_says(1, "285 of 285", printed(1).split("validation accuracy")[1].split()[0])
