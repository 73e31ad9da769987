import re

import numpy as np
import pytest

from evalteach import datasets, stats
from evalteach.demos import agreement
from tests.pictures import drawn_words, faults, frame

SEEDS = range(60)
ODD = np.array(["<b>x</b>", "$5 to $9", "_a", "a label that goes on for far too long"])


def results(preset, **changes):
    settings = {**agreement.presets[preset], **changes}
    return [agreement(seed=seed, **settings).result() for seed in SEEDS]


def noisy(n, labels):
    rng = np.random.default_rng(0)
    a = rng.integers(labels, size=n)
    return a, np.where(rng.random(n) < 0.7, a, rng.integers(labels, size=n))


def frames(demo):
    return [frame(demo(**settings)) for settings in demo.presets.values()]


def from_the_tables(result):
    return (result.observed.agreement - result.chance.agreement) / (1 - result.chance.agreement)


def test_raters_who_ignore_the_case_agree_more_than_skilled_ones():
    blind, skilled = results("Eyes shut"), results("Skilled, common illness")
    assert all(0.87 < agreement.guess.answer(each) < 0.94 for each in blind)
    assert all(0.7 < each.observed.agreement < 0.8 for each in skilled)
    assert max(each.kappa for each in blind) < 0.15 < 0.5 < min(each.kappa for each in skilled)


@pytest.mark.parametrize("weights", ["none", "linear", "quadratic"])
def test_kappa_is_what_the_tables_show_and_averages_zero_without_skill(weights):
    blind = results("Eyes shut", weights=weights, prevalence=0.3)
    assert np.mean([each.kappa for each in blind]) == pytest.approx(0, abs=0.015)
    assert [each.kappa for each in blind] == pytest.approx(list(map(from_the_tables, blind)))


def test_part_marks_raise_the_kappa_of_skilled_raters():
    pairs = zip(results("Skilled, common illness"), results("Part marks"), strict=True)
    assert all(plain.kappa < weighted.kappa for plain, weighted in pairs)


def test_prevalence_is_the_share_called_ill_at_any_skill():
    for skill in (0, 0.6, 1):
        tables = [each.observed.counts for each in results("Eyes shut", skill=skill)]
        assert np.mean(tables, axis=0)[1:].sum() == pytest.approx(50, abs=3)


def test_the_neurologists():
    ratings = datasets.neurologists()
    demo = agreement.using(ratings.a, ratings.b, order=ratings.order)
    assert list(demo.result().observed.counts[1]) == [33, 11, 3, 0]
    kappas = [demo(weights=weights).result().kappa for weights in demo.controls["weights"].values]
    assert kappas == pytest.approx([0.20794, 0.37973, 0.52458], abs=1e-5)


def test_weights_are_offered_only_on_a_declared_scale():
    assert "weights" not in agreement.using([1, 2, 3], [1, 3, 3]).controls
    gap = agreement.using([1, 2, 5], [1, 5, 5], order=range(1, 6))(weights="linear").result()
    assert gap.kappa == pytest.approx(stats.cohen_kappa([1, 2, 5], [1, 5, 5], weights="linear"))
    assert gap.kappa == pytest.approx(from_the_tables(gap))


@pytest.mark.parametrize("order", [None, range(40)])
def test_sharing_lines_of_the_table_changes_no_score(order):
    a, b = noisy(5000, 40)
    demo = agreement.using(a, b, order=order)
    result = demo.result()
    assert result.observed.counts.shape == (10, 10)
    assert result.observed.agreement == pytest.approx(np.mean(a == b))
    assert from_the_tables(result) == pytest.approx(stats.cohen_kappa(a, b))
    assert abs(demo(shuffled=True).result().kappa) < 0.01
    assert faults(demo.figure()) == []


def test_own_labels_show_as_typed():
    a, b = noisy(200, 4)
    figure = agreement.using(ODD[a], ODD[b]).figure()
    assert set(ODD[:3]) <= {text for text, _, _ in drawn_words(figure)}
    assert faults(figure) == []


@pytest.mark.parametrize(
    ("labels", "is_scale", "shown"),
    [
        (["Somewhat disagree", "No", "Somewhat agree"], False, {"…disagree", "No", "…agree"}),
        (["Somewhat disagree", "No", "Somewhat agree"], True, {"…disagree", "No", "…agree"}),
        ([f"grade_of_illness_{i}" for i in range(11)], True, {"…0 to …1", "…8 to …9", "…10"}),
    ],
)
def test_long_labels_that_begin_alike_are_told_apart(labels, is_scale, shown):
    a, b = (np.array(labels)[each] for each in noisy(200, len(labels)))
    figure = agreement.using(a, b, order=labels if is_scale else None).figure()
    assert shown <= {text for text, _, _ in drawn_words(figure)}
    assert faults(figure) == []


def test_row_order_and_later_changes_do_not_matter():
    a, b = noisy(200, 4)
    demo = agreement.using(a, b, order=range(4))
    expected = frames(agreement.using(a[::-1], b[::-1], order=range(4)))
    a[:] = 0
    assert frames(demo) == expected


@pytest.mark.parametrize("order", [None, ["x"], ["x", "y"]])
def test_one_label_gives_an_undefined_kappa_and_the_reason(order):
    for drawn in frames(agreement.using(["x"] * 5, ["x"] * 5, order=order)):
        assert re.search("undefined[^.<]*same", drawn)
        assert "nan" not in drawn


def test_a_million_rows_make_no_bigger_a_frame():
    small, large = (frames(agreement.using(*noisy(n, 4)))[0] for n in (1000, 1_000_000))
    assert len(large) < 1.02 * len(small)


def test_bad_columns_are_refused():
    with pytest.raises(ValueError, match="column of ids"):
        agreement.using(np.arange(100_000), np.arange(100_000))
    with pytest.raises(ValueError, match="'mid'"):
        agreement.using(["low", "mid"], ["low", "high"], order=["low", "high"])
    with pytest.raises(ValueError, match="look like one label"):
        agreement.using(["Spam", "ham"], ["spam ", "ham"])
