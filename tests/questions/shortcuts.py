"""Wrong methods that the lessons warn of, each applied to a question's text.

Like a solver, each returns words that only its chosen option has.
"""

import re
from collections import defaultdict

import numpy as np
from scipy import stats

from tests.questions import solvers
from tests.questions.solvers import best, counted, numbers, offered, rows

ALL = defaultdict(list)


def shortcut(question):
    def register(method):
        ALL[question].append(method)
        return method

    return register


def gain(text, low):
    return solvers.gain(text, low, slips=[0])


def unpaired_error(old, new, n):
    return 100 * np.sqrt((old * (1 - old) + new * (1 - new)) / n)


@shortcut("what_the_contract_pays")
def one_standard_error(text):
    right, n, least, bonus = numbers(text)[:4]
    low = 100 * (right - np.sqrt(right * (n - right) / n)) / n
    return "Both" if low > bonus else "but not" if low > least else "Neither"


@shortcut("a_live_trial")
def one_variance(text):
    old, n, new = numbers(text)[:3]
    return gain(text, new - old - 1.96 * np.sqrt(new * (100 - new) / n))


@shortcut("a_live_trial")
def separate_intervals(text):
    old, n, new = numbers(text)[:3]
    return gain(text, new - old - 1.96 * sum(np.sqrt(a * (100 - a) / n) for a in (old, new)))


@shortcut("size_of_a_trial")
def half_the_cases(text):
    old, new = numbers(text)[:2]
    needed = (old + new) / 2 * (100 - (old + new) / 2) * (2.8 / (new - old)) ** 2
    return f"^{min(n for n in offered(text) if n > needed):,} cases"


@shortcut("the_same_test")
def without_pairing(text):
    n, old, new = numbers(text)[:3]
    return gain(text, 100 * (old - new) / n - 1.96 * unpaired_error(old / n, new / n, n))


@shortcut("two_demands")
def precision_for_recall(text):
    catch, trust, _, found, false, missed = numbers(text)[:6]
    first, second = 100 * found / (found + false) > catch, 100 * found / (found + missed) > trust
    return [["neither", "second"], ["first", "both"]][first][second]


@shortcut("cheapest_threshold")
def rates_for_counts(text):
    miss, table = numbers(text)[2], map(numbers, rows(text, "Threshold"))
    return f"threshold {best({t: -miss * (100 - r) - f for t, r, f in table}, 0)}"


@shortcut("brier_and_baseline")
def always_no_as_baseline(text):
    prevalence, *scores = numbers(text)
    return counted(sum(score < prevalence / 100 for score in scores))


@shortcut("holm_count")
def bonferroni(text):
    return counted(sum(5 * p <= 0.05 for p in numbers(text)[:5]))


@shortcut("holm_count")
def never_stops(text):
    passed = np.sum(np.sort(numbers(text)[:5]) * [5, 4, 3, 2, 1] <= 0.05)
    return counted(passed) if passed < 4 else "Four"


@shortcut("splits_or_halves")
def t_test_on_splits(text):
    gap, _, _, reach = numbers(text)[:4]
    return gain(text, gap - reach)


@shortcut("many_data_sets")
def counts_wins(text):
    count, *gaps = numbers(text.splitlines()[0])
    wins = sum(gap > 0 for gap in gaps)
    if stats.binomtest(wins, count).pvalue > 0.05:
        return "Neither"
    return "^The forest" if wins > count / 2 else "^The net"


@shortcut("above_the_noise")
def above_the_mean(text):
    _, *features, _, _, mean = numbers(text)
    return counted(sum(each > mean for each in features))


@shortcut("criterion_for_the_aim")
def the_other_criterion(text):
    n, table = (
        numbers(text)[0],
        {r.split()[1]: numbers(r) for r in rows(text, r"The \w+ model has")},
    )
    penalty = np.log(n) if "to predict" in text else 2
    return best({k: -n * np.log(rss) - penalty * m for k, (m, rss) in table.items()}, 0)


@shortcut("hidden_by_leverage")
def largest_residual(text):
    return best({r.split(":")[0]: abs(numbers(r)[0]) for r in rows(text, r"\w+: residual")}, 0)


@shortcut("beyond_chance")
def exact_agreement(text):
    return best({r.split()[1]: numbers(r)[1] for r in rows(text, r"The \w+ calls")}, 0)


def bootstrap_of(text, drawing):
    return gain(text, numbers(rows(text, f"Drawing {drawing}")[0])[0])


@shortcut("which_bootstrap")
def draws_recordings(text):
    return bootstrap_of(text, "recordings, the same")


@shortcut("which_bootstrap")
def draws_speakers_unpaired(text):
    return bootstrap_of(text, "speakers, different")


@shortcut("which_bootstrap")
def draws_recordings_unpaired(text):
    return bootstrap_of(text, "recordings, different")


@shortcut("best_on_our_mix")
def suppliers_own_mix(text):
    return best({r.split()[1]: numbers(r)[2] for r in rows(text, r"The \w+ supplier:")}, 0)


@shortcut("two_systems")
def without_the_correlation(text):
    old, first, new, second = numbers(text)[:4]
    return gain(text, new - old - 1.96 * np.hypot(first, second))


def judge_verdict(text, sign):
    share, _, n, false, missed, error = numbers(text)[:6]
    z = (share + sign * 100 * (false - missed) / n - 50) / error
    return "either" if abs(z) < 1.96 else "the new chat" if z > 0 else "the old chat"


@shortcut("correct_the_judge")
def without_the_correction(text):
    return judge_verdict(text, 0)


@shortcut("correct_the_judge")
def adds_the_bias(text):
    return judge_verdict(text, 1)


@shortcut("runs_and_cases")
def without_the_cases(text):
    runs, _, gap, old, new = numbers(text)[:5]
    return gain(text, gap - 2.3 * np.hypot(old, new) / np.sqrt(runs))


@shortcut("runs_and_cases")
def without_the_runs(text):
    _, n, gap, _, _, cases = numbers(text)[:6]
    return gain(text, gap - 2.3 * cases / np.sqrt(n))


def share_right(method, many):
    """In what share of these drawn questions the method picks the right option."""
    return np.mean([bool(re.search(method(each.text), each.choices[each.answer])) for each in many])
