"""Verdicts that were once wrong, and verdicts under other luck than the checks' own."""

from functools import partial
from importlib import import_module

import pytest

from tests.exercises.test_answers import LABS, passes


def lab_and_answer(name):
    lesson, answer = name.split(".")
    return LABS[lesson], getattr(import_module(f"tests.exercises.answers.{lesson}"), answer)


@pytest.mark.parametrize(
    ("name", "measured"),
    [
        ("lesson_01.faulty_chooses_by_balanced_accuracy", "Choose the highest accuracy"),
        ("lesson_01.faulty_counts_a_quarter_of_the_tumours", "142 of the 1,989 cases"),
        ("lesson_04.faulty_chi_squared", "chi-squared approximation"),
        ("lesson_22.faulty_adds_the_variance_of_attempts", "luck of the attempts twice"),
        ("lesson_06.faulty_maximises_f1", "more than the best threshold"),
        ("lesson_02.faulty_smaller_resamples", "resamples had 150"),
        ("lesson_02.faulty_wilson_for_another_measure", "never gave a resample"),
        ("lesson_07.faulty_learns_on_all_that_undersampling_left", "Of your validation cases"),
        ("lesson_03.faulty_one_sided", "power of 7"),
        ("lesson_03.faulty_one_variance", "standard error of one score"),
        ("lesson_21.faulty_90_percent", "90%"),
        ("lesson_23.faulty_first_and_last_rows", "spread"),
        ("lesson_23.faulty_half_passed_and_half_not", "usual mix"),
        ("lesson_23.faulty_hardly_uses_the_judge", "labels alone"),
        ("lesson_04.faulty_fixed_disagreements", "B wins most disagreements"),
    ],
)
def test_a_faulty_answer_is_told_what_was_measured(name, measured):
    lab, answer = lab_and_answer(name)
    feedback = lab.check(answer)
    assert not feedback
    assert measured in feedback.message


@pytest.mark.slow
def test_a_slip_that_the_rows_rule_out_is_not_offered():
    lab, answer = lab_and_answer("lesson_04.faulty_90_percent_bootstrap")
    message = lab.check(answer).message
    assert not any(each in message for each in lab.mistakes.values())


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "tries"),
    [
        ("lesson_03.sound_simulation", 10),
        ("lesson_06.sound_grid", 40),
        ("lesson_06.faulty_maximises_f1", 10),
        ("lesson_20.sound_200_resamples", 2),
        ("lesson_17.sound_mean_of_the_correlations", 3),
        ("lesson_17.faulty_90_percent_bootstrap", 3),
        ("lesson_01.faulty_chooses_by_balanced_accuracy", 5),
        ("lesson_22.faulty_bootstrap_of_both_levels", 3),
        ("lesson_23.sound_toolkit_with_replacement", 10),
        ("lesson_23.faulty_90_percent_with_replacement", 10),
        ("lesson_23.sound_regression", 10),
        ("lesson_23.sound_half_and_half_weighted_back", 5),
        ("lesson_23.sound_undoes_the_error_rates", 5),
        ("lesson_23.faulty_90_percent_toolkit", 10),
        ("lesson_23.faulty_spread_of_absolute_errors", 10),
    ],
)
def test_the_verdict_does_not_depend_on_luck(name, tries):
    lab, answer = lab_and_answer(name)
    verdicts = {passes(lab, partial(answer, seed=seed), seed) for seed in range(tries)}
    assert verdicts == {".sound_" in name}


@pytest.mark.slow
@pytest.mark.parametrize("lesson", [name for name, lab in LABS.items() if lab.worlds])
def test_a_solutions_intervals_hold_the_truth_in_its_replay(lesson):
    replay = LABS[lesson].replay(LABS[lesson].answer)
    if replay.coverage is None:
        pytest.skip("this lab asks for no interval")
    assert replay.coverage >= 0.85
