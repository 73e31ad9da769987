"""Answers to the lab, in many styles. Those named `sound_...` must pass, and `faulty_...` fail."""

from collections import defaultdict
from functools import partial
from statistics import fmean, stdev

import numpy as np
import pandas as pd
import scipy.stats
import statsmodels.api as sm


def by_question(question, values):
    return np.bincount(question, values) / np.bincount(question)


def around(values, margin):
    return np.mean(values), np.mean(values) - margin, np.mean(values) + margin


def bootstrap(question, a, b, *, resamples, ends=(2.5, 97.5), seed=None):
    rng, d = np.random.default_rng(seed), by_question(question, b - a)
    return d.mean(), *np.percentile(rng.choice(d, (resamples, len(d))).mean(axis=1), ends)


sound_unseeded_bootstrap_of_100 = partial(bootstrap, resamples=100)
sound_unseeded_bootstrap_of_200 = partial(bootstrap, resamples=200)
sound_seeded_bootstrap = partial(bootstrap, resamples=200, seed=42)
faulty_90_percent_bootstrap = partial(bootstrap, resamples=200, ends=(5, 95))
faulty_99_percent_bootstrap = partial(bootstrap, resamples=2000, ends=(0.5, 99.5))
faulty_shares_as_percentiles = partial(bootstrap, resamples=200, ends=(0.025, 0.975))
faulty_ends_swapped = partial(bootstrap, resamples=200, ends=(97.5, 2.5))


def sound_pandas(question, a, b):
    means = pd.DataFrame({"question": question, "a": a, "b": b}).groupby("question").mean()
    d = means.b - means.a
    return pd.Series([d.mean(), d.mean() - 2 * d.sem(), d.mean() + 2 * d.sem()]).round(3)


def sound_paired_t(question, a, b):
    test = scipy.stats.ttest_rel(by_question(question, b), by_question(question, a))
    return [b.mean() - a.mean(), *test.confidence_interval()]


def sound_scipy_bootstrap(question, a, b):
    d = by_question(question, b - a)
    return d.mean(), scipy.stats.bootstrap((d,), np.mean, n_resamples=299).confidence_interval


def sound_clustered_regression(question, a, b):
    fit = sm.OLS(b - a, np.ones(len(a))).fit(cov_type="cluster", cov_kwds={"groups": question})
    return np.array([fit.params[0], *fit.conf_int()[0]])


def sound_plain_loops(question, a, b):
    rows = defaultdict(list)
    for each, x, y in zip(question.tolist(), a.tolist(), b.tolist(), strict=True):
        rows[each].append(y - x)
    d = [fmean(each) for each in rows.values()]
    return around(d, 1.96 * stdev(d) / len(d) ** 0.5)


def sound_mean_and_spread_of_a_bootstrap(question, a, b):
    d = by_question(question, b - a)
    means = np.random.default_rng().choice(d, (100, len(d))).mean(axis=1)
    return around(means, 1.96 * means.std())


def faulty_adds_the_variance_of_attempts(question, a, b):
    d = pd.Series(b - a).groupby(question)
    within = d.var().mean() / d.size()[0]
    return around(b - a, 1.96 * np.sqrt((d.mean().var() + within) / d.ngroups))


def faulty_adds_the_variance_of_rows(question, a, b):
    errors = scipy.stats.sem(by_question(question, b - a)), scipy.stats.sem(b - a)
    return around(b - a, 1.96 * np.hypot(*errors))


def sound_variance_between_and_within(question, a, b):
    d = pd.Series(b - a).groupby(question)
    within = d.var().mean() / d.size()[0]
    between = max(d.mean().var() - within, 0)
    return around(b - a, 1.96 * np.sqrt((between + within) / d.ngroups))


def faulty_bootstrap_of_both_levels(question, a, b, seed=0):
    """A question's score already holds the luck of its attempts, which this draws again."""
    rng = np.random.default_rng(seed)
    table = (b - a)[np.argsort(question)].reshape(question.max() + 1, -1)
    n, m = table.shape
    means = table[rng.integers(n, size=(200, n, 1)), rng.integers(m, size=(200, n, m))].mean((1, 2))
    return table.mean(), *np.quantile(means, [0.025, 0.975])


def sound_covariance(question, a, b):
    x, y = by_question(question, a), by_question(question, b)
    return around(
        y - x, 1.96 * np.sqrt((x.var() + y.var() - 2 * np.cov(x, y, ddof=0)[0, 1]) / len(x))
    )


def faulty_90_percent_t(question, a, b):
    d = by_question(question, b - a)
    return around(d, scipy.stats.t.ppf(0.95, len(d) - 1) * scipy.stats.sem(d))


def faulty_root_of_questions(question, a, b):
    return around(b - a, 1.96 * (b - a).std() / np.sqrt(len(set(question))))


def faulty_takes_rows_for_sorted(question, a, b):
    d = (b - a).reshape(len(set(question)), -1).mean(axis=1)
    return around(d, 1.96 * scipy.stats.sem(d))


def faulty_fixed_number_of_questions(question, a, b):
    d = by_question(question, b - a)
    return around(d, 1.96 * d.std(ddof=1) / np.sqrt(100))


def faulty_widens_by_a_fixed_factor(question, a, b):
    return around(b - a, 1.96 * 2.3 * scipy.stats.sem(b - a))


def faulty_majority_vote(question, a, b):
    d = 1.0 * (by_question(question, b) > 0.5) - (by_question(question, a) > 0.5)
    return around(d, 1.96 * scipy.stats.sem(d))


def faulty_trimmed_mean(question, a, b):
    d = by_question(question, b - a)
    return around(scipy.stats.trim_mean(d, 0.1), 1.96 * scipy.stats.sem(d))


def faulty_drops_ties(question, a, b):
    d = by_question(question, b - a)
    return around(d[d != 0], 1.96 * scipy.stats.sem(d[d != 0]))


def faulty_drops_ties_from_the_margin(question, a, b):
    d = by_question(question, b - a)
    return around(d, 1.96 * scipy.stats.sem(d[d != 0]))


def faulty_half_the_attempts(question, a, b):
    table = (b - a)[np.argsort(question, kind="stable")].reshape(question.max() + 1, -1)
    d = table[:, : table.shape[1] // 2].mean(axis=1)
    return around(d, 1.96 * scipy.stats.sem(d))


def faulty_takes_out_the_luck_of_attempts(question, a, b):
    d = pd.Series(b - a).groupby(question)
    between = d.mean().var() - (d.var() / d.size()).mean()
    return around(b - a, 1.96 * np.sqrt(between / d.ngroups))


def faulty_resamples_without_copies(question, a, b):
    """`isin` keeps a question once, however often it was drawn."""
    rng, d = np.random.default_rng(), by_question(question, b - a)
    n = np.arange(len(d))
    means = [d[np.isin(n, rng.choice(n, len(n)))].mean() for _ in range(200)]
    return d.mean(), *np.percentile(means, [2.5, 97.5])


def faulty_welch(question, a, b):
    test = scipy.stats.ttest_ind(
        by_question(question, b), by_question(question, a), equal_var=False
    )
    return b.mean() - a.mean(), *test.confidence_interval()


def faulty_interval_for_a_minus_b(question, a, b):
    test = scipy.stats.ttest_rel(by_question(question, a), by_question(question, b))
    return b.mean() - a.mean(), *test.confidence_interval()


def faulty_in_points(question, a, b):
    d = 100 * by_question(question, b - a)
    return around(d, 1.96 * scipy.stats.sem(d))


def faulty_no_width(question, a, b):
    return around(b - a, 0)


def faulty_loses_the_last_question(question, a, b):
    d = by_question(question, b - a)[: question.max()]
    return around(d, 1.96 * scipy.stats.sem(d))


def faulty_loses_the_first_question(question, a, b):
    d = by_question(question, b - a)[1:]
    return around(d, 1.96 * scipy.stats.sem(d))
