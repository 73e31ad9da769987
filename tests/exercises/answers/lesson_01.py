"""Answers to the lab, in many styles. Those named `sound_...` must pass, and `faulty_...` fail."""

from functools import partial

import numpy as np
from sklearn.metrics import get_scorer
from sklearn.model_selection import cross_val_score, train_test_split


def project(candidates, X, y, *, fit="T", choose="V", refit="", pick=max, afterwards=False):
    """The letters name the sets for each job: training, validation and the test set, X."""
    rows = np.random.default_rng(5).permutation(len(y))
    sets = dict(zip("TVX", np.split(rows, [len(y) * 3 // 5, len(y) * 4 // 5]), strict=True))

    def cases(names):
        chosen = np.concatenate([sets[name] for name in names])
        return X[chosen], y[chosen]

    scores = {name: m.fit(*cases(fit)).score(*cases(choose)) for name, m in candidates.items()}
    best = pick(scores, key=scores.get)
    if refit:
        candidates[best].fit(*cases(refit))
    accuracy = candidates[best].score(*cases("X"))
    if afterwards:
        candidates[best].fit(X, y)
    return best, accuracy


def faulty_reports_the_higher_score(candidates, X, y):
    best, accuracy = project(candidates, X, y)
    return best, max(accuracy, candidates[best].score(X, y))


def sound_rounded(candidates, X, y):
    best, accuracy = project(candidates, X, y)
    return [best, round(accuracy, 2)]


def sound_cross_validation(candidates, X, y):
    X_rest, X_test, y_rest, y_test = train_test_split(X, y, random_state=3)
    best = max(candidates, key=lambda k: cross_val_score(candidates[k], X_rest, y_rest).mean())
    return best, candidates[best].fit(X_rest, y_rest).score(X_test, y_test)


def faulty_percentage(candidates, X, y):
    best, accuracy = project(candidates, X, y)
    return best, 100 * accuracy


faulty_leaves_the_validation_set_unused = partial(project, choose="X")
sound_without_refitting = partial(project)
sound_refits = partial(project, refit="TV")
sound_fits_on_everything_afterwards = partial(project, refit="TV", afterwards=True)
faulty_refits_on_everything = partial(project, refit="TVX")
faulty_candidates_train_on_validation = partial(project, fit="TV")
faulty_candidates_train_on_test = partial(project, fit="TX", refit="TV")
faulty_chooses_on_both_held_out_sets = partial(project, choose="VX")
faulty_chooses_the_worst = partial(project, pick=min)


def by_measure(candidates, X, y, *, choose="accuracy", report="accuracy", size=0.25, seed=0):
    split = partial(train_test_split, test_size=size, random_state=seed)
    X_rest, X_test, y_rest, y_test = split(X, y, stratify=y)
    X_train, X_valid, y_train, y_valid = split(X_rest, y_rest, stratify=y_rest)
    scores = {
        name: get_scorer(choose)(model.fit(X_train, y_train), X_valid, y_valid)
        for name, model in candidates.items()
    }
    best = max(scores, key=scores.get)
    return best, get_scorer(report)(candidates[best], X_test, y_test)


sound_counts_a_quarter_of_the_applications = partial(by_measure, size=498)
faulty_counts_a_quarter_of_the_tumours = partial(by_measure, size=142)
faulty_tests_on_three_quarters = partial(by_measure, size=0.75)
faulty_chooses_by_balanced_accuracy = partial(by_measure, choose="balanced_accuracy")
faulty_chooses_by_macro_f1 = partial(by_measure, choose="f1_macro")
faulty_chooses_by_weighted_f1 = partial(by_measure, choose="f1_weighted")
faulty_chooses_by_auc = partial(by_measure, choose="roc_auc")
faulty_chooses_by_log_loss = partial(by_measure, choose="neg_log_loss")
faulty_chooses_by_correlation = partial(by_measure, choose="matthews_corrcoef")
faulty_reports_balanced_accuracy = partial(by_measure, report="balanced_accuracy")


def sound_weights_the_classes_in_training(candidates, X, y):
    X_rest, X_test, y_rest, y_test = train_test_split(X, y, stratify=y, random_state=0)
    X_train, X_valid, y_train, y_valid = train_test_split(X_rest, y_rest, random_state=0)
    for model in candidates.values():
        model.fit(X_train, y_train, sample_weight=1 / np.bincount(y_train)[y_train])
    best = max(candidates, key=lambda name: candidates[name].score(X_valid, y_valid))
    return best, candidates[best].score(X_test, y_test)
