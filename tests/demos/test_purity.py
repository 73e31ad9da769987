import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score, rand_score

from evalteach import stats
from evalteach.demos import purity
from tests.lessons.reading import holds
from tests.pictures import drawn_words, faults, frame

SEEDS = range(20)
ODD = np.array(["<b>x</b>", "$5 to $9", "_a", "a label that goes on for far too long"])


def scores(**settings):
    return purity(**settings).result().scores


def noisy(n, classes):
    rng = np.random.default_rng(0)
    truth = rng.integers(classes, size=n)
    return truth, np.where(rng.random(n) < 0.7, truth, rng.integers(classes, size=n))


def frames(demo):
    return [frame(demo(**settings)) for settings in demo.presets.values()]


def test_two_clusterings_of_equal_purity_and_one_is_no_better_than_the_largest_class():
    earned, empty = (
        purity(**purity.presets[name]).result() for name in ("12 of 16", "12 of 16 for nothing")
    )
    for result in (earned, empty):
        assert list(result.counts.sum(axis=1)) == [6, 5, 5]
        assert sorted(result.counts.max(axis=1)) == [3, 4, 5]
        assert result.scores.purity == 0.75
    assert (earned.scores.largest_class, empty.scores.largest_class) == (6 / 16, 0.75)
    assert empty.scores.adjusted_rand < 0 < 0.3 < earned.scores.adjusted_rand


@pytest.mark.slow
def test_purity_only_rises_while_the_adjusted_index_peaks_near_three():
    peaks = []
    for seed in SEEDS:
        sweep = [scores(seed=seed, clusters=k) for k in (1, 2, 3, 4, 5, 6, 10, 30, 60)]
        assert np.all(np.diff([each.purity for each in sweep]) >= 0)
        assert (sweep[-1].purity, sweep[-1].adjusted_rand) == (1, 0)
        peaks.append(max(sweep, key=lambda each: each.adjusted_rand).clusters)
    assert set(peaks) <= {3, 4, 5, 6}
    assert np.median(peaks) == 3


@pytest.mark.slow
def test_forty_random_clusters_are_pure_and_worthless():
    dealt = [scores(seed=seed, clusters=40, shuffled=True) for seed in range(40)]
    assert purity.guess.answer(purity.ask().result()) == dealt[0].purity
    assert np.std([each.purity for each in dealt]) < 0.04
    assert all(40 / 60 <= each.purity < 0.9 for each in dealt)
    assert np.mean([each.purity for each in dealt]) == pytest.approx(0.75, abs=0.04)
    assert np.mean([each.adjusted_rand for each in dealt]) == pytest.approx(0, abs=0.01)


def test_the_baselines_are_the_means_over_shuffles():
    result, rng = purity(clusters=8, largest_class=0.5).result(), np.random.default_rng(5)
    shuffles = [rng.permutation(result.clusters) for _ in range(600)]
    for measure, chance in [
        (stats.purity, result.scores.chance_purity),
        (stats.rand_index, result.scores.chance_rand),
    ]:
        mean = np.mean([measure(result.truth, each) for each in shuffles])
        assert chance == pytest.approx(mean, abs=0.01)


@pytest.mark.parametrize("clusters", [1, 3, 12, 40])
def test_the_picture_and_the_scores_tell_one_story(clusters):
    result = purity(clusters=clusters, shuffled=True).result()
    assert result.right.sum() == result.in_majority.sum() == round(60 * result.scores.purity)
    assert result.scores.rand == pytest.approx(rand_score(result.truth, result.clusters))


def test_sixteen_cases_make_at_most_sixteen_clusters():
    assert holds(purity(n=16, clusters=60).summary(), "16 clusters", "most")
    assert "most" not in purity(n=16, clusters=16).summary()


@pytest.mark.parametrize("noise", [-1, -1.0, "-1"])
def test_the_sentence_says_that_noise_is_counted_as_a_cluster(noise):
    other = type(noise)(1)
    assert "−1" in purity.using(list("aabb"), [noise, other, other, noise]).summary()
    assert "−1" not in purity.using(list("aabb"), [other] * 4).summary()


def test_own_data_is_scored_in_full_when_the_table_is_cut_down():
    truth, clusters = noisy(5000, 40)
    demo = purity.using(truth, clusters)
    result = demo.result()
    assert result.counts.shape == (12, 10)
    assert result.counts.sum() == 5000
    assert result.right.sum() / 5000 == stats.purity(truth, clusters)
    assert result.scores.adjusted_rand == pytest.approx(adjusted_rand_score(truth, clusters))
    assert abs(demo(shuffled=True).result().scores.adjusted_rand) < 0.01
    assert faults(demo.figure()) == []


def test_own_labels_show_as_typed():
    truth, clusters = noisy(200, 4)
    figure = purity.using(ODD[truth], ODD[clusters]).figure()
    assert set(ODD[:3]) <= {text for text, _, _ in drawn_words(figure)}
    assert faults(figure) == []


def test_long_labels_that_begin_alike_are_told_apart():
    labels = np.array(["talk.politics.guns", "talk.politics.misc", "W" * 20 + "a", "W" * 20 + "b"])
    truth, clusters = noisy(200, 4)
    figure = purity.using(labels[truth], clusters).figure()
    names = {label.get_text() for label in figure.axes[0].get_xticklabels()}
    assert len(names) == 4
    assert {"…guns", "…misc"} < names
    assert faults(figure) == []


def test_row_order_and_later_changes_do_not_matter():
    truth, clusters = noisy(200, 4)
    demo, backwards = purity.using(truth, clusters), purity.using(truth[::-1], clusters[::-1])
    expected = frames(backwards)
    truth[:] = 0
    assert frames(demo) == expected


@pytest.mark.parametrize(
    ("truth", "clusters"), [(["a"], [1]), (["a"] * 5, [1] * 5), (range(50_000), range(50_000))]
)
def test_an_undefined_score_comes_with_its_reason(truth, clusters):
    demo = purity.using(list(truth), list(clusters))
    assert holds(demo.summary(), "undefined", "because")
    assert "nan" not in "".join(frames(demo))


def test_a_million_rows_make_no_bigger_a_frame():
    small, large = (frames(purity.using(*noisy(n, 4)))[0] for n in (1000, 1_000_000))
    assert len(large) < 1.02 * len(small)


def test_bad_columns_are_refused():
    with pytest.raises(ValueError, match="truth"):
        purity.using(["a", None], [1, 2])
    with pytest.raises(ValueError, match="clusters"):
        purity.using(["a", "b"], [1, 2, 3])
