"""Answers to the lab, in many styles. Those named `sound_...` must pass, and `faulty_...` fail."""

from functools import partial

import numpy as np
import scipy.stats

import evalteach


def paired_t(a, b, rng, level=0.95):
    return scipy.stats.ttest_rel(b, a).confidence_interval(level)


def disagreements(a, b, rng):
    margin = 1.96 * np.sqrt(np.sum(a != b)) / len(a)
    return np.mean(b - a) - margin, np.mean(b - a) + margin


def toolkit(a, b, rng, level=0.95):
    report = evalteach.compare(np.ones_like(a), {"A": a, "B": b}, confidence=level)
    return report.pairs["A", "B"].difference.low, report.pairs["A", "B"].difference.high


def bootstrap(a, b, rng, resamples=100, ends=(2.5, 97.5)):
    return np.percentile(rng.choice(b - a, (resamples, len(a))).mean(axis=1), ends)


def welch(a, b, rng):
    return scipy.stats.ttest_ind(b, a, equal_var=False).confidence_interval()


def exact(a, b, predictions_differ):
    return scipy.stats.binomtest(int(np.sum(b > a)), int(np.sum(a != b))).pvalue


def tosses_every_different_answer(a, b, predictions_differ):
    return scipy.stats.binomtest(int(np.sum(b > a)), int(np.sum(predictions_differ))).pvalue


def doubles_the_tail_of_a(a, b, predictions_differ):
    return min(2 * scipy.stats.binom.cdf(np.sum(a > b), np.sum(a != b), 0.5), 1)


def doubles_past_one(a, b, predictions_differ):
    return 2 * scipy.stats.binom.cdf(min(np.sum(a > b), np.sum(b > a)), np.sum(a != b), 0.5)


def tosses_coins(a, b, predictions_differ):
    tosses = np.sum(a != b)
    leads = 2 * np.random.default_rng(0).binomial(tosses, 0.5, 10_000) - tosses
    return np.mean(abs(leads) >= abs(np.sum(b - a)))


def leaves_out_the_observed_split(a, b, predictions_differ):
    return 2 * scipy.stats.binom.cdf(min(np.sum(a > b), np.sum(b > a)) - 1, np.sum(a != b), 0.5)


def compare(truth, predicted_a, predicted_b, *, interval=paired_t, test=exact, seed=1):
    a, b = 1 * (predicted_a == truth), 1 * (predicted_b == truth)
    p = test(a, b, predicted_a != predicted_b)
    return np.mean(b - a), *interval(a, b, np.random.default_rng(seed)), p


sound_paired_t = partial(compare, interval=paired_t)
sound_disagreements = partial(compare, interval=disagreements)
sound_toolkit = partial(compare, interval=toolkit)
sound_bootstrap_of_100 = partial(compare, interval=bootstrap)
faulty_90_percent = partial(compare, interval=partial(paired_t, level=0.9))
faulty_90_percent_toolkit = partial(compare, interval=partial(toolkit, level=0.9))
faulty_90_percent_bootstrap = partial(
    compare, interval=partial(bootstrap, resamples=200, ends=(5, 95))
)
faulty_99_percent = partial(compare, interval=partial(paired_t, level=0.99))
faulty_welch = partial(compare, interval=welch)
faulty_tosses_every_different_answer = partial(compare, test=tosses_every_different_answer)
faulty_when_a_leads = partial(compare, test=doubles_the_tail_of_a)
faulty_above_one = partial(compare, test=doubles_past_one)
faulty_leaves_out_the_observed_split = partial(compare, test=leaves_out_the_observed_split)
sound_simulated_tosses = partial(compare, test=tosses_coins)


def chi_squared(a, b, predictions_differ):
    return scipy.stats.chi2.sf((abs(np.sum(b - a)) - 1) ** 2 / np.sum(a != b), df=1)


def corrected_z(a, b, predictions_differ):
    z = max(abs(np.sum(b - a)) - 1, 0) / np.sqrt(np.sum(a != b))
    return round(2 * scipy.stats.norm.sf(z), 3)


def exact_for_few_disagreements(a, b, predictions_differ):
    return (exact if np.sum(a != b) < 25 else chi_squared)(a, b, predictions_differ)


faulty_chi_squared = partial(compare, test=chi_squared)
faulty_rounded_normal_approximation = partial(compare, test=corrected_z)
sound_exact_where_it_matters = partial(compare, test=exact_for_few_disagreements)


def share_of_the_disagreements(a, b, rng, method="exact"):
    tosses = int(np.sum(a != b))
    share = scipy.stats.binomtest(int(np.sum(b > a)), tosses).proportion_ci(method=method)
    return (2 * np.array(share) - 1) * tosses / len(a)


faulty_fixed_disagreements = partial(compare, interval=share_of_the_disagreements)
faulty_fixed_disagreements_by_wilson = partial(
    compare, interval=partial(share_of_the_disagreements, method="wilson")
)


def unsigned_disagreements(a, b, rng):
    margin = 1.96 * np.std(a != b) / np.sqrt(len(a))
    return np.mean(b - a) - margin, np.mean(b - a) + margin


faulty_unsigned_disagreements = partial(compare, interval=unsigned_disagreements)
