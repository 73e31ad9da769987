"""Answers to the lab, in many styles. Those named `sound_...` must pass, and `faulty_...` fail."""

from functools import partial

import numpy as np

from evalteach import stats


def at_random(judged, rng):
    return rng.choice(len(judged), 300, replace=False)


def three_blocks(judged, rng):
    middle = len(judged) // 2
    return np.r_[:100, middle - 50 : middle + 50, -100:0]


def most_doubtful(judged, rng):
    rows = rng.permutation(len(judged))
    return rows[np.argsort(abs(judged[rows] - 0.5), kind="stable")[:300]]


def half_passed_and_half_not(judged, rng):
    passed, others = np.flatnonzero(judged == 1), np.flatnonzero(judged < 1)
    return np.append(rng.permutation(passed)[:150], rng.permutation(others)[:150])


def formula(labels, sample, others, rng, reach=1.96, on_all=False):
    errors, verdicts = sample - labels, np.append(sample, others) if on_all else others
    estimate = verdicts.mean() - errors.mean()
    margin = reach * np.sqrt(
        verdicts.var(ddof=1) / len(verdicts) + errors.var(ddof=1) / len(errors)
    )
    return estimate, estimate - margin, estimate + margin


def toolkit(labels, sample, others, rng, level=0.95):
    found = stats.prediction_powered_mean(labels, sample, others, confidence=level)
    return found.estimate, found.low, found.high


def regression(labels, sample, others, rng):
    slope = np.polyfit(sample, labels, 1)[0]
    return formula(labels, slope * sample, slope * others, rng, on_all=True)


def bootstrap(labels, sample, others, rng, resamples=100, ends=(2.5, 97.5)):
    verdicts, errors = (
        rng.choice(each, (resamples, len(each))).mean(axis=1) for each in (others, sample - labels)
    )
    return others.mean() - np.mean(sample - labels), *np.percentile(verdicts - errors, ends)


def estimate(judged, ask_people, *, choose=at_random, method=formula, seed=1):
    rng = np.random.default_rng(seed)
    rows = choose(judged, rng)
    return method(ask_people(rows), judged[rows], np.delete(judged, rows), rng)


sound_formula = partial(estimate)
sound_toolkit = partial(estimate, method=toolkit)
sound_mean_of_all_the_verdicts = partial(estimate, method=partial(formula, on_all=True))
sound_regression = partial(estimate, method=regression)
sound_bootstrap_of_100 = partial(estimate, method=bootstrap)
faulty_90_percent = partial(estimate, method=partial(formula, reach=1.645))
faulty_90_percent_toolkit = partial(estimate, method=partial(toolkit, level=0.9))
faulty_90_percent_bootstrap = partial(
    estimate, method=partial(bootstrap, resamples=200, ends=(5, 95))
)
faulty_first_and_last_rows = partial(estimate, choose=lambda judged, rng: np.r_[:150, -150:0])
faulty_three_blocks = partial(estimate, choose=three_blocks)
faulty_first_half = partial(estimate, choose=lambda j, rng: at_random(j[: len(j) // 2], rng))
faulty_most_doubtful = partial(estimate, choose=most_doubtful)
faulty_half_passed_and_half_not = partial(estimate, choose=half_passed_and_half_not)
faulty_corrects_from_the_first_rows = partial(estimate, choose=lambda judged, rng: np.arange(300))


def faulty_random_sample_but_no_correction(judged, ask_people):
    ask_people(at_random(judged, np.random.default_rng(0)))
    margin = 1.96 * judged.std() / np.sqrt(len(judged))
    return judged.mean(), judged.mean() - margin, judged.mean() + margin


def size_of_errors(labels, sample, others, rng):
    return formula(sample - abs(sample - labels), sample, others, rng)


def added_margins(labels, sample, others, rng):
    errors = sample - labels
    margin = 1.96 * sum(each.std() / np.sqrt(len(each)) for each in (others, errors))
    return others.mean() - errors.mean() + np.array([0, -margin, margin])


faulty_subtracts_the_disagreement = partial(estimate, method=size_of_errors)
faulty_adds_the_two_margins = partial(estimate, method=added_margins)


def with_replacement(judged, rng):
    return rng.integers(len(judged), size=300)


def without_the_repeats(judged, rng):
    return np.unique(with_replacement(judged, rng))


def sound_asks_twice(judged, ask_people):
    ask_people(with_replacement(judged, np.random.default_rng(1)))
    return estimate(judged, ask_people, choose=with_replacement)


def sound_drops_repeats_after_asking(judged, ask_people):
    rows = with_replacement(judged, np.random.default_rng(1))
    labels = ask_people(rows)
    rows, first = np.unique(rows, return_index=True)
    return formula(labels[first], judged[rows], np.delete(judged, rows), None)


def labels_alone(labels, sample, others, rng):
    return formula(labels, 0 * sample, 0 * others, rng)


sound_with_replacement = partial(estimate, choose=with_replacement)
sound_toolkit_with_replacement = partial(sound_with_replacement, method=toolkit)
sound_regression_with_replacement = partial(sound_with_replacement, method=regression)
sound_bootstrap_with_replacement = partial(sound_with_replacement, method=bootstrap)
sound_drops_repeats_before_asking = partial(estimate, choose=without_the_repeats)
faulty_90_percent_with_replacement = partial(
    sound_with_replacement, method=partial(formula, reach=1.645)
)
faulty_labels_alone_with_replacement = partial(sound_with_replacement, method=labels_alone)
faulty_250_labels = partial(estimate, choose=lambda judged, rng: at_random(judged, rng)[:250])
faulty_100_cases_three_times = partial(
    estimate, choose=lambda judged, rng: np.tile(at_random(judged, rng)[:100], 3)
)


def spread_of_absolute_errors(labels, sample, others, rng):
    centre = others.mean() + (labels - sample).mean()
    variance = abs(labels - sample).var(ddof=1) / len(labels) + others.var(ddof=1) / len(others)
    return centre, centre - 1.96 * variance**0.5, centre + 1.96 * variance**0.5


faulty_spread_of_absolute_errors = partial(estimate, method=spread_of_absolute_errors)


def by_verdict(judged, ask_people, *, kinds=lambda v: v, choose=at_random, reach=1.96, seed=1):
    rows, kind = choose(judged, np.random.default_rng(seed)), kinds(judged)
    labels, fitted, variance = ask_people(rows), np.zeros(len(judged)), 0
    for each in set(kind):
        mine = labels[kind[rows] == each]
        fitted[kind == each] = mine.mean()
        variance += np.mean(kind == each) ** 2 * mine.var(ddof=1) / len(mine)
    margin = reach * np.sqrt(variance + fitted.var() / len(judged))
    return fitted.mean(), fitted.mean() - margin, fitted.mean() + margin


def error_rates(labels, sample, others, rng, ends=(2.5, 97.5)):
    def undone(y, v, mean):
        false, true = ((v * (y == k)).sum(-1) / (y == k).sum(-1) for k in (0, 1))
        return (mean - false) / (true - false)

    again = rng.integers(300, size=(500, 300))
    means = rng.normal(others.mean(), others.std() / len(others) ** 0.5, 500)
    spread = undone(labels[again], sample[again], means)
    return undone(labels, sample, others.mean()), *np.percentile(spread, ends)


def ratio(labels, sample, others, rng):
    weight = labels.mean() / sample.mean()
    return formula(labels, weight * sample, weight * others, rng)


sound_mean_label_of_each_verdict = partial(by_verdict)
sound_mean_label_of_wins_and_the_rest = partial(by_verdict, kinds=lambda v: v > 0.5)
sound_half_and_half_weighted_back = partial(
    by_verdict, kinds=lambda v: v == 1, choose=half_passed_and_half_not
)
sound_undoes_the_error_rates = partial(estimate, method=error_rates)
sound_ratio = partial(estimate, method=ratio)
faulty_90_percent_by_verdict = partial(by_verdict, reach=1.645)
faulty_90_percent_half_and_half = partial(sound_half_and_half_weighted_back, reach=1.645)
faulty_90_percent_error_rates = partial(estimate, method=partial(error_rates, ends=(5, 95)))


def weighted(labels, sample, others, rng, weight):
    return formula(labels, weight * sample, weight * others, rng)


def wins_only(labels, sample, others, rng):
    return formula(labels, 1.0 * (sample > 0.5), 1.0 * (others > 0.5), rng)


def more_of_the_doubtful(judged, ask_people):
    chances = (chances := 1 + 4 * judged * (1 - judged)) / chances.sum()
    rows = np.random.default_rng(1).choice(len(judged), 300, p=chances)
    errors = (judged[rows] - ask_people(rows)) / (len(judged) * chances[rows])
    centre = judged.mean() - errors.mean()
    margin = 1.96 * np.sqrt(centre * (1 - centre) / len(judged) + errors.var() / 300)
    return centre, centre - margin, centre + margin


def half_and_half_with_replacement(judged, rng):
    strata = np.flatnonzero(judged == 1), np.flatnonzero(judged < 1)
    return np.concatenate([rng.choice(each, 150) for each in strata])


sound_half_weight = partial(estimate, method=partial(weighted, weight=0.5))
sound_wins_only = partial(estimate, method=wins_only)
sound_more_of_the_doubtful = more_of_the_doubtful
sound_strata_with_replacement = partial(
    sound_half_and_half_weighted_back, choose=half_and_half_with_replacement
)
faulty_hardly_uses_the_judge = partial(estimate, method=partial(weighted, weight=0.1))
