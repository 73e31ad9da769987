"""Exercises on what to evaluate, and on which cases."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.random import Generator

from evalteach import wording
from evalteach.exercises import (
    Choice,
    Fault,
    Function,
    Lab,
    Number,
    Watch,
    World,
    Worlds,
    nothing_to_learn,
    numbers,
)

_APPLICATIONS = 1989  # as in the lab's own data, so that a size may be a count or a share


def _baseline_accuracy(y_train: Sequence[str], y_test: Sequence[str]) -> float:
    labels, counts = np.unique(y_train, return_counts=True)
    commonest = labels[counts.argmax()]
    return np.mean(np.array(y_test) == commonest)


def _two_sets(rng: Generator) -> tuple[Any, Any]:
    """No two labels are equally common in training, so the majority class is never in doubt."""
    labels = ["cat", "dog", "fox"]
    training = np.repeat(labels, rng.choice(np.arange(1, 6), 3, replace=False))
    return rng.permutation(training), rng.choice(labels, rng.integers(4, 10))


baseline_accuracy = Function(
    answer=_baseline_accuracy,
    cases=[
        (np.array(training), np.array(test))
        for training, test in [
            (["no", "no", "yes"], ["no", "no", "no", "yes"]),
            (["yes", "no", "yes", "yes"], ["no", "no", "no", "no", "yes"]),
            (["cat", "dog", "dog", "fox", "dog"], ["fox", "dog", "cat", "fox", "dog", "fox"]),
        ]
    ],
    draw=_two_sets,
    clue="`np.unique(y_train, return_counts=True)` gives the labels and how often each occurs. "
    "Pick the commonest, and compare it with `y_test`.",
    why="A baseline is a classifier like any other: it learns from the training set and is "
    "scored on other cases.",
    mistakes={
        lambda y_train, y_test: _baseline_accuracy(y_test, y_test): (
            "You took the commonest label of the test set. A classifier may not see the test "
            "labels, so take it from the training set."
        ),
        lambda y_train, y_test: _baseline_accuracy(y_train, y_train): (
            "That is the baseline's training accuracy. Score it on the test labels."
        ),
        lambda y_train, y_test: 1 - _baseline_accuracy(y_train, y_test): (
            "That is the error, the share of wrong answers. The accuracy is the share of right "
            "ones."
        ),
        lambda y_train, y_test: _baseline_accuracy(y_train, y_test) * len(y_test): (
            "That is the count of right answers. Divide it by the number of test cases."
        ),
        lambda y_train, y_test: 1 / len(set(y_train)): (
            "That is the accuracy of picking a class at random. The baseline always gives the "
            "commonest training label."
        ),
    },
)

nonsense_labels = Number(
    answer=0.8**2 + 0.2**2,
    clue="The copied label and the true label are unrelated. Add the chance that both are "
    '"no" to the chance that both are "yes".',
    why="0.8 × 0.8 + 0.2 × 0.2 = 0.68. That sounds like more than a guess, but it is well under "
    "the baseline of 0.8.",
    mistakes={
        1.0: "That is the training accuracy, where each case is its own nearest neighbour. A new "
        "case has to copy the label of an unrelated case.",
        0.5: "Two unrelated labels agree half the time only if the classes are equally common.",
        0.8: 'That is the baseline, which always says "no". One neighbour says "yes" a fifth of '
        "the time, and is then usually wrong.",
        0.64: 'That counts the cases where both labels are "no". They also agree when both are '
        '"yes".',
    },
)

score_to_report = Number(
    answer=0.89,
    clue="Which cases had no part in the training or in the choice?",
    why="Only the test cases had no part in making or choosing the classifier.",
    mistakes={
        0.92: "That is the best validation score. The classifier was chosen because that score "
        "was high, so it probably includes some luck.",
        0.95: "That is the chosen classifier's training accuracy, on cases that it had seen.",
        1.0: "That is one neighbour's training accuracy, which is 100% whatever the labels are.",
        0.905: "Averaging with the validation score brings half of its luck back in.",
    },
)

second_look = Choice(
    answer="c",
    clue="Would the second classifier exist if you had never seen the test set?",
    why="The test cases guided the change, so they have done the work of a validation set. Say "
    "so, and find new cases if you need a fair score.",
    mistakes={
        "a": "The algorithm never trained on those cases, but you did: you designed the new "
        "feature around them. They are no longer a test set.",
        "b": "The first score is fair for the first classifier. It does not measure the second.",
        "d": "A new split of the same data contains cases that you have already studied, and "
        "the feature that you built around them stays.",
    },
)

which_question = Choice(
    answer="d",
    clue="Will the classifiers that you train today ever be used? And do you need a number or a "
    "winner?",
    why="Every week's training set gives a new classifier, so the lasting thing is the "
    "algorithm. You need to know which is better, over the training sets that might come.",
    mistakes={
        "a": "Today's classifier will be replaced in a week, and one score picks no winner.",
        "b": "It is a choice, but today's two classifiers will be replaced in a week. One may "
        "be ahead only through the luck of this training set.",
        "c": "It is about algorithms, but the decision needs the gap between two of them.",
    },
)


def _choose_and_test(candidates: Any, X: Any, y: Any) -> tuple[str, float]:
    from sklearn.model_selection import train_test_split

    X_rest, X_test, y_rest, y_test = train_test_split(
        X, y, test_size=0.25, stratify=y, random_state=0
    )
    X_train, X_valid, y_train, y_valid = train_test_split(
        X_rest, y_rest, test_size=len(y_test), stratify=y_rest, random_state=0
    )
    scores = {}
    for name, model in candidates.items():
        scores[name] = model.fit(X_train, y_train).score(X_valid, y_valid)
    best = max(scores, key=lambda name: scores[name])
    return best, candidates[best].fit(X_rest, y_rest).score(X_test, y_test)


def _project(fit: str = "T", choose: str = "V", report: str = "X", shuffle: bool = True) -> Any:
    """Which sets do each job: T is the training set, V the validation set and X the test set."""

    def evaluate(candidates: Any, X: Any, y: Any) -> tuple[str, float]:
        order = np.random.default_rng(0).permutation(len(y)) if shuffle else np.arange(len(y))
        sets = dict(zip("TVX", np.split(order, [len(y) // 2, 3 * len(y) // 4]), strict=True))
        a, b, c = (np.concatenate([sets[each] for each in job]) for job in (fit, choose, report))
        scores = {name: each.fit(X[a], y[a]).score(X[b], y[b]) for name, each in candidates.items()}
        best = max(scores, key=lambda name: scores[name])
        return best, candidates[best].score(X[c], y[c])

    return evaluate


_FITS_ALL_AND_CHOOSES_ON_TEST = _project(fit="TVX", choose="X")
_CHOOSES_ON_TEST = _project(fit="TV", choose="X")
_REPORTS_VALIDATION, _CHOOSES_ON_TRAINING = _project(report="V"), _project(choose="T")
_TRAINS_ON_TEST, _UNSHUFFLED = _project(fit="TX"), _project(shuffle=False)


def _trees(count: int) -> dict[str, Any]:
    """Each asks random questions of its own, so they make different mistakes."""
    from sklearn.tree import ExtraTreeClassifier

    return {f"tree {i}": ExtraTreeClassifier(max_features=1, random_state=i) for i in range(count)}


def _measures_disagree(rng: Generator) -> tuple[dict[str, Any], Any, Any]:
    """A class is rare. One candidate wins by accuracy, and the other by F1, AUC and the like."""
    from sklearn.dummy import DummyClassifier
    from sklearn.linear_model import LogisticRegression

    y = rng.permutation(1 * (np.arange(_APPLICATIONS) % 5 == 0))
    X = rng.normal(size=(len(y), 10))
    X[:, 0] += 1.15 * y
    candidates = {
        "always 0": DummyClassifier(strategy="constant", constant=0),
        "logistic regression": LogisticRegression(class_weight="balanced"),
    }
    return candidates, X, y


def _name_and_accuracy(result: Any) -> tuple[Any, float]:
    if not (isinstance(result, tuple | list) and len(result) == 2):
        raise Fault("Return two things: the chosen candidate's name, and its accuracy.")
    (accuracy,) = numbers(result[1], "the accuracy")
    if not 0 <= accuracy <= 1:
        raise Fault(f"Return the accuracy as a share, between 0 and 1. Got {accuracy:g}.")
    return result[0], accuracy


def _study(evaluate: Any, rng: Generator) -> World:
    _, accuracy = _name_and_accuracy(evaluate(_trees(12), *nothing_to_learn(rng, _APPLICATIONS)))
    return World(truth=0.5, estimate=accuracy)


def _try_project(evaluate: Any, rng: Generator) -> None:
    for _ in range(3):  # so that a wrong score cannot pass by being equal to the right one
        _watch_project(evaluate, _trees(4), *nothing_to_learn(rng, _APPLICATIONS), truth=0.5)
    for order in (1, -1):  # so that always taking the first candidate, or the last, fails too
        candidates, X, y = _measures_disagree(rng)
        _watch_project(evaluate, dict(list(candidates.items())[::order]), X, y)


def _watch_project(
    evaluate: Any, candidates: dict[str, Any], X: Any, y: Any, truth: float | None = None
) -> None:
    from sklearn.base import clone

    watch = Watch(X)
    watched = {name: watch.learner(model, name) for name, model in candidates.items()}
    best, reported = _name_and_accuracy(evaluate(watched, watch.X, y))
    if not isinstance(best, str) or best not in candidates:
        raise Fault("Return the chosen candidate's name first, as it is in `candidates`.")

    scorings = []
    for fit, asked in watch.questions:
        plain = clone(candidates[fit.name]).fit(X[fit.rows], y[fit.rows], fit.weights)
        scorings.append((fit, asked.rows, plain.score(X[asked.rows], y[asked.rows])))
    test = _test_rows(scorings, best, reported, truth)
    _check_choice(scorings, set(candidates), best, test)


def _test_rows(scorings: list[Any], best: str, reported: float, truth: float | None) -> Any:
    """The rows on which the winner earned the reported score, if they are a fair test set."""
    earned = [
        (fit, rows)
        for fit, rows, score in scorings
        if fit.name == best and abs(score - reported) < 0.0051  # it may be rounded to two places
    ]
    if not earned:
        raise Fault(
            f"You returned {reported:.3g}, which is not the chosen candidate's accuracy on any "
            "set of cases that you gave it. Score it on a test set, and return that score."
        )
    used = {row for fit, rows, _ in scorings if fit.name != best for row in (*fit.rows, *rows)}
    # The score may have come up more than once by chance, so judge the fairest occasion.
    fit, rows = min(earned, key=lambda each: len((used | set(each[0].rows)) & set(each[1])))
    seen = f"This time it reports {wording.percent(reported)}"
    seen += "." if truth is None else f", where the truth is {truth:.0%}."
    one_set_scores_all = all(set(each) == set(rows) for _, each, _ in scorings)
    if set(fit.rows) & set(rows):
        raise Fault(_FITS_ALL_AND_CHOOSES_ON_TEST if one_set_scores_all else _TRAINS_ON_TEST, seen)
    if used & set(rows):
        if len(used) < _APPLICATIONS:
            raise Fault(_REPORTS_VALIDATION)
        if one_set_scores_all:
            raise Fault(_CHOOSES_ON_TEST)  # one study may show no luck, so quote no score
        raise Fault(
            "Other candidates were fitted or scored on the cases behind the score that you "
            "returned. Keep a test set for the chosen candidate alone."
        )
    if np.ptp(rows) < len(rows):
        raise Fault(_UNSHUFFLED)
    if not _APPLICATIONS // 10 <= len(rows) <= (_APPLICATIONS + 1) // 2:
        raise Fault(
            f"Your test set has {len(rows):,} of the {_APPLICATIONS:,} cases. Use about a quarter "
            "of them, as `test_size=0.25` does."
        )
    return rows


def _check_choice(scorings: list[Any], names: set[str], best: str, test: Any) -> None:
    if names - {fit.name for fit, _, _ in scorings}:
        raise Fault("Some candidates were never scored. Give each one its chance.")
    held_out: dict[str, list[float]] = {name: [] for name in sorted(names)}
    for fit, rows, score in scorings:
        if not set(rows) & {*fit.rows, *test}:
            held_out[fit.name].append(score)
    if not all(held_out.values()):
        raise Fault(_CHOOSES_ON_TRAINING)
    means = {name: np.mean(scores) for name, scores in held_out.items()}
    winner = max(means, key=lambda name: means[name])
    if means[best] < means[winner] - 0.02:  # folds of unequal size can be averaged two ways
        raise Fault(
            f"You returned {best!r}, whose accuracy on your validation cases is {means[best]:.0%}, "
            f"but {winner!r} has {means[winner]:.0%}. Choose the highest accuracy. Another "
            "measure, such as balanced accuracy or F1, can have another winner."
        )


choose_and_test = Lab(
    answer=_choose_and_test,
    trial=_try_project,
    worlds=Worlds(_study, "studies", "Accuracy", count=50, limits=(0.4, 1), percent=True),
    returns=["choice", "accuracy"],
    flawed=_FITS_ALL_AND_CHOOSES_ON_TEST,
    symptom="On labels that have nothing to do with the features, it reports an excellent score.",
    clue="There are two faults. Which cases does `fit` see? And which cases decide the winner? "
    "Each of the three jobs needs a set of its own.",
    why="The validation set chose the winner, and the test set measured it. The test cases had no "
    "part in the training or in the choice.",
    report="We chose among eleven candidates on 498 validation cases, refitted the winner (81 "
    "nearest neighbours) and tested it once on 498 others, where its accuracy was 88% (95% "
    "interval 85% to 90%), which does not beat the 88% of always answering 'not rejected'.",
    mistakes={
        _CHOOSES_ON_TEST: "No candidate trains on the test cases now, but one fault remains. The "
        "same cases choose the winner and measure it, so its score includes the luck that made it "
        "win. Choose on a validation set.",
        _REPORTS_VALIDATION: "That score comes from the cases that chose the winner, so it "
        "includes the luck that made it win. Choose on one held-out set, and score the winner on "
        "another.",
        _CHOOSES_ON_TRAINING: "The candidates were compared on cases that they had been fitted "
        "on, which rewards the best memory. Compare them on a validation set.",
        _TRAINS_ON_TEST: "The score that you returned comes from cases that the winner had been "
        "fitted on. Keep the test cases out of every fit.",
        _UNSHUFFLED: "Your test set is a block of neighbouring rows. The rows of a file are often "
        "in some order, so shuffle them before you split.",
    },
)
