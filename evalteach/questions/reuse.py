"""Lessons 8 to 13: reusing data honestly."""

from itertools import combinations, takewhile
from math import log, sqrt
from random import Random
from statistics import fmean

from evalteach.questions.drawn import Calculation, Judgement, Option, question
from evalteach.questions.forms import (
    SHARE,
    Step,
    count_options,
    each_of_two,
    find_the_fault,
    highest,
    judge_a_gain,
    lowest,
)
from evalteach.wording import decimal, series


@question(lesson=8)
def repeats_add_no_cases(rng: Random) -> Calculation:
    n, folds, repeats = rng.randrange(120, 500, 10), rng.choice([5, 10]), rng.randrange(3, 21)
    accuracy = rng.randrange(68, 88) / 100
    reach = 1.96 * sqrt(accuracy * (1 - accuracy) / n)
    return Calculation(
        text=f"A laboratory has {n} samples. It runs {folds}-fold cross-validation {repeats} "
        f"times, with a new shuffle each time. That makes {folds * repeats} fold scores from "
        f"{n * repeats:,} held-out predictions, and their mean accuracy is {accuracy:.2f}.\n"
        "For a rough 95% interval, it will go 1.96 standard errors each way, by the formula for "
        f"an accuracy. How far should the interval reach on each side? {SHARE}",
        answer=reach,
        decimals=3,
        mistakes=[
            (reach / sqrt(repeats), "That counts every prediction. Repeats add no new cases."),
            (reach * sqrt(folds), "That counts one fold's cases, but every case was tested."),
            (reach * sqrt(n / (folds * repeats)), "That counts the fold scores as the cases."),
            (reach / 1.96, "That is one standard error. The interval reaches 1.96 of them."),
        ],
        clue="The standard error is √(a(1 − a)/n). How many different cases were tested?",
        why=f"Every repeat uses the same {n} cases, so n is {n}. The interval reaches "
        f"1.96 × √({accuracy:.2f} × {1 - accuracy:.2f} / {n}) = {reach:.3f}.",
    )


@question(lesson=8)
def check_a_cross_validation(rng: Random) -> Judgement | None:
    folds, repeats = rng.choice([3, 4, 5]), rng.randrange(3, 7)
    n, scores = folds * rng.choice([100, 200]), sorted(rng.sample(range(74, 90), folds))
    mean, remainder = divmod(sum(scores), folds)
    if remainder or scores[-1] - mean < 4:
        return None
    listed = series([f"{score}%" for score in rng.sample(scores, folds)])
    final = "It is trained on {:,} images."
    quoted = f"The first repeat's folds score {listed}. The other repeats have the same mean. "
    quoted += "The report gives {}% as the estimate."
    interval = "It is an approximate Wilson interval, with n = {:,}."
    return find_the_fault(
        rng,
        f"A student has {n} independent images. She runs stratified {folds}-fold cross-validation "
        f"{repeats} times, with a new shuffle each time.",
        [
            Step(
                "The estimate",
                quoted.format(mean),
                f"The estimate is the mean of the fold scores, {mean}%, as it should be.",
                quoted.format(scores[-1]),
                f"The best fold, at {scores[-1]}%, was most likely the easiest. The estimate "
                f"should be the mean, {mean}%.",
            ),
            Step(
                "The interval",
                interval.format(n),
                f"The interval rightly counts the {n} images, and not the repeats.",
                interval.format(n * repeats),
                f"The interval counts each image {repeats} times. Repeats add no cases, so n "
                f"should be {n}.",
            ),
            Step(
                "The final model",
                final.format(n),
                f"The final model rightly learns from all {n} images.",
                final.format(n - n // folds),
                f"A model from one round has missed {n // folds} images. The final model should "
                f"be trained on all {n}.",
            ),
        ],
        clue="Check each number against the number of images and the fold scores.",
    )


@question(lesson=9)
def split_for_the_use(rng: Random) -> Judgement:
    who, label = rng.choice(
        [("shops", "ran out of stock"), ("farms", "had a pest"), ("ships", "needed a repair")]
    )
    count, months = rng.randrange(60, 400, 10), rng.randrange(24, 61, 6)
    new, later = rng.random() < 0.5, rng.random() < 0.5
    uses = {
        (False, False): f"fill in the labels of some more rows, of these {who} in these months, "
        "whose labels were lost at random",
        (True, False): f"label the rows of other {who}, which have no labels, for these months",
        (False, True): f"label the rows of these {who} in the months to come",
        (True, True): f"label the rows of other {who}, which have no labels, in the months to come",
    }
    splits = {
        (False, False): f"Test on random rows of any {who}, and train on all the other rows.",
        (True, False): f"Test on all the rows of some {who}, and train on all those of the rest.",
        (False, True): f"Test on the late rows of all the {who}, and train on their early rows.",
        (True, True): f"Test on the late rows of some {who}, and train on early rows of the rest.",
    }
    reasons = [
        f"In use, the model will {'not ' if unseen else ''}have learnt from {what}, so "
        f"the test must {'not ' if unseen else ''}allow that."
        for unseen, what in ((new, f"the same {who}"), (later, "the same months"))
    ]
    return Judgement(
        text=f"A table has monthly rows for {count} {who}, over {months} months. The label says "
        f"whether the {who[:-1]} {label} in that month. One {who[:-1]}'s rows are much alike, and "
        f"so are one month's rows. A model will be used to {uses[new, later]}.\n"
        "Which split imitates that use?",
        options=each_of_two(splits, (new, later), reasons),
        clue=f"In use, will the model have learnt from the same {who}? From the same months?",
        why=" ".join(reasons),
    )


@question(lesson=9)
def known_in_time(rng: Random) -> Judgement:
    names = rng.sample(["blood test", "scan", "nurse's rating", "heart trace", "breath test"], 3)
    hour, *hours = rng.sample(range(1, 13), 4)
    strengths = rng.sample(range(54, 84, 2), 3)
    rows, reasons = [], {}
    for name, ready, strength in zip(names, hours, strengths, strict=True):
        rows.append(
            f"The {name} is done at hour {rng.randrange(min(ready, hour))}, and its result is "
            f"known at hour {ready}. Alone, it gives a balanced accuracy of {strength}%."
        )
        reasons[name] = f"The result of the {name} is known at hour {ready}, " + (
            "which is too late." if ready > hour else "which is in time."
        )
    why = f"The prediction is made at hour {hour}. {' '.join(reasons.values())}"
    return Judgement(
        text=f"A hospital will predict, at hour {hour} of each stay, whether the stay will last "
        "over a week. It trains on the records of finished stays, with three features.\n"
        + "\n".join(rows)
        + "\nWhich feature, if any, is target leakage?",
        options=[
            *(
                Option(f"The {name}.", ready > hour, f"{reasons[name]}")
                for name, ready in zip(names, hours, strict=True)
            ),
            Option("None of them.", max(hours) < hour, why),
        ],
        clue="Stand at the moment of the prediction. What is known then?",
        why=f"{why} How well a feature predicts does not decide whether it leaks.",
    )


@question(lesson=10)
def holm_count(rng: Random) -> Judgement | None:
    ps = sorted(round(0.05 / (5 - k) * 2 ** rng.uniform(-1.6, 1), 3) for k in range(5))
    products = [p * (5 - k) for k, p in enumerate(ps)]
    passed = len(list(takewhile(lambda product: product < 0.05, products)))
    close = any(abs(product - 0.05) < 0.0035 for product in products)
    if close or len(set(ps)) < 5 or passed == sum(p < 0.05 for p in ps):
        return None
    if passed > 1 and ps[passed - 1] < 0.0105:  # Bonferroni's correction would give the same count
        return None
    steps = series([f"{5 - k} × {ps[k]:.3f} = {products[k]:.3f}" for k in range(passed + 1)])
    why = (
        f"From the smallest p-value: {steps}. Holm's correction stops at that first product "
        "above 0.05. Only the tests before it are significant."
    )
    counts = ["None of them.", "One of them.", "Two of them.", "Three of them."]
    return Judgement(
        text="A team tests five changes to its model, and gets the p-values "
        f"{series([f'{p:.3f}' for p in rng.sample(ps, 5)])}. It wants the chance of any false "
        "alarm to be at most 5%, and uses Holm's correction.\nHow many changes are significant?",
        options=count_options(
            counts,
            passed,
            too_few=f"The multiplier falls by 1 at each step, from 5. {why}",
            too_many=f"A p-value below 0.05 is not enough, and nothing counts after a stop. {why}",
        ),
        clue="Sort the p-values. Multiply the smallest by 5, the next by 4, and so on.",
        why=why,
    )


@question(lesson=10)
def after_a_nested_search(rng: Random) -> Calculation:
    level = rng.randrange(68, 84)
    outer = [(level + rng.randrange(-6, 7)) / 100 for _ in range(4)]
    inner = [(level + rng.randrange(2, 9)) / 100 for _ in range(4)]
    final, mean = (level + rng.randrange(2, 9)) / 100, fmean(outer)
    rounds = "\n".join(
        f"Round {k + 1}: the search's best score is {inner[k]:.2f}, and its tree scores "
        f"{outer[k]:.2f} on the sealed fold."
        for k in range(4)
    )
    return Calculation(
        text=f"You tune a tree on 400 cases, by a grid search over {rng.randrange(20, 90, 5)} "
        f"settings. You run nested cross-validation, with four equal outer folds.\n{rounds}\n"
        f"A last search, on all the cases, has a best score of {final:.2f}. You hand over its "
        f"tree. Which accuracy should you report for it? {SHARE}",
        answer=mean,
        decimals=3,
        mistakes=[
            (final, "That score chose the setting, so it suffers from the winner's curse."),
            (fmean(inner), "Each inner score chose a setting, so it is too high on average."),
            (max(outer), "The best round most likely had the easiest fold. Use all four rounds."),
        ],
        clue="Which scores come from cases that had no part in choosing the setting?",
        why="Only the sealed folds judge without choosing. Their mean is "
        f"({' + '.join(f'{score:.2f}' for score in outer)}) / 4 = {mean:.3f}.",
    )


@question(lesson=11)
def splits_or_halves(rng: Random) -> Judgement | None:
    gap, spread = rng.randrange(20, 80) / 10, rng.uniform(1, 4.5)
    cuts = [round(rng.gauss(0, spread), 1) for _ in range(5)]
    square = fmean(cut**2 for cut in cuts)
    error = sqrt(square / 4)
    if error < 0.6:
        return None
    return judge_a_gain(
        f"On one data set, a new learning algorithm beats the old one by {gap} points, averaged "
        f"over 100 random splits. A t-test on those splits gives the interval {gap} ± "
        f"{error * rng.uniform(0.3, 0.5):.1f}.\nThe data set is also cut into random halves, "
        "five times. The differences between the two halves' gaps are "
        f"{series([decimal(cut, 1) for cut in cuts])} points. The method of halves has the "
        "standard error √(mean squared difference / 4), and its interval goes 2.57 standard "
        "errors each way.\nUse the method that supports a claim about the algorithms.",
        gap=gap,
        reach=2.57 * error,
        needed=rng.choice([1.5, 2, 3]),
        clue="Which of the two methods can see the luck of the data set?",
        working="The splits all reuse one data set, so the t-test misses its luck. The halves "
        f"have a mean squared difference of {square:.2f}, so the standard error is {error:.2f}.",
    )


@question(lesson=11)
def many_data_sets(rng: Random) -> Judgement:
    count, limit = rng.choice([(9, 5), (10, 8)])
    sizes, usual = sorted(rng.sample(range(2, 70), count)), rng.choice([-1, 1])
    # The number of losses is drawn apart from the verdict, so counting wins tells nothing of it.
    possible = combinations(range(1, count + 1), rng.choice([1, 2]))
    sums = rng.choice([range(limit), range(limit + 2, 2 * count)])
    losses = rng.choice([ranks for ranks in possible if sum(ranks) in sums])
    gaps = [usual * size / 10 * (-1 if k in losses else 1) for k, size in enumerate(sizes, 1)]
    forest = sum(rank for rank, gap in enumerate(gaps, 1) if gap > 0)
    network = count * (count + 1) // 2 - forest
    why = (
        f"Rank the gaps by size, from 1 for the smallest. The forest's wins have the rank sum "
        f"{forest}, and the network's have {network}. The smaller sum is "
        f"{'within' if min(forest, network) <= limit else 'above'} the limit of {limit}."
    )
    return Judgement(
        text=f"A forest and a network are compared on {count} unrelated data sets. The forest's "
        "accuracy minus the network's, in points, is "
        f"{series([decimal(gap, 1) for gap in rng.sample(gaps, count)], most=count)}.\n"
        "With this many data sets, the two-sided Wilcoxon signed-rank test is significant at 0.05 "
        f"if the smaller rank sum is {limit} or less. What does the test show?",
        options=[
            Option(
                "The forest is significantly better than the network.",
                network <= limit,
                f"For that, the network's rank sum must be {limit} or less. It is {network}.",
            ),
            Option(
                "The network is significantly better than the forest.",
                forest <= limit,
                f"For that, the forest's rank sum must be {limit} or less. It is {forest}.",
            ),
            Option(
                "Neither is significantly better than the other.",
                min(forest, network) > limit,
                f"The smaller rank sum is {min(forest, network)}, which is within the limit.",
            ),
        ],
        clue="Rank the gaps without their signs. Then add up the ranks that each algorithm won.",
        why=why,
    )


@question(lesson=12)
def above_the_noise(rng: Random) -> Judgement | None:
    luckiest = rng.randrange(40, 84, 2)
    typical = luckiest - rng.randrange(20, 34, 2)
    frequencies = rng.sample(range(typical + 2, 101, 2), 3)
    if any(luckiest - 4 < each < luckiest + 14 for each in frequencies):
        return None
    above = sum(each > luckiest for each in frequencies)
    why = (
        f"A real feature is one column, so it must be compared with single columns of noise, and "
        f"not with their average. The luckiest of those was kept {luckiest}% of the time. Only a "
        "frequency well above that is evidence."
    )
    counts = ["None of the three.", "One of the three.", "Two of the three.", "All of the three."]
    return Judgement(
        text="A lasso is fitted to 50 resamples of a training set. Three features have the "
        f"selection frequencies {series([f'{each}%' for each in frequencies])}. Twenty columns of "
        "noise are tried too, one at a time, at the same penalty. Their frequencies run from "
        f"{rng.randrange(0, typical // 2, 2)}% to {luckiest}%, with a mean of {typical}%.\n"
        "For how many of the features is there good evidence that they are not noise?",
        options=count_options(
            counts,
            above,
            too_few=f"A frequency need not be 100%. It must be well above the noise's {luckiest}%.",
            too_many=f"Beating the mean is not enough, since one useless column got {luckiest}%.",
        ),
        clue="A useless feature could be as lucky as any one of the columns of noise.",
        why=why,
    )


@question(lesson=12)
def which_stability(rng: Random) -> Judgement:
    fits = rng.randrange(40, 101, 10)
    often, seldom = fits - rng.randrange(0, 4), rng.randrange(3, fits // 5)
    same = f"and gets her list in {{}} of {fits} tries"
    to_data, computational = rng.random() < 0.5, rng.random() < 0.5
    resampled = "resamples the training cases, trains again each time,"
    first, why_first = rng.choice(
        [(f"{resampled} {same.format(often)}", "The list survives other training cases.")]
        if to_data
        else [
            (f"{resampled} {same.format(seldom)}", "Other training cases seldom give the list."),
            (
                f"resamples the test cases, keeps the fitted model, {same.format(fits)}",
                "Other test cases cannot change a fitted model's list, so that tests nothing.",
            ),
        ]
    )
    changed = "trains on her own data with other seeds and other reasonable settings,"
    second, why_second = rng.choice(
        [(f"{changed} {same.format(often)}", "The list survives other seeds and settings.")]
        if computational
        else [
            (f"{changed} {same.format(seldom)}", "Other seeds and settings seldom give the list."),
            (
                f"trains on her own data with the same seed and the same settings, "
                f"{same.format(fits)}",
                "Running the same seed and settings again changes nothing, so it tests nothing.",
            ),
        ]
    )
    first, second = rng.sample([first, second], 2)
    findings = {
        (True, True): "Both stability to the data and computational stability.",
        (True, False): "Stability to the data, but not computational stability.",
        (False, True): "Computational stability, but not stability to the data.",
        (False, False): "Neither stability to the data nor computational stability.",
    }
    return Judgement(
        text="A researcher's algorithm makes random choices as it trains, and returns a list of "
        f"features. She checks her list in two ways.\nFirst, she {first}.\nSecond, she {second}.\n"
        "Which kinds of stability has she shown that the list has?",
        options=each_of_two(findings, (to_data, computational), [why_first, why_second]),
        clue="For each check, ask what was changed, and whether the list survived the change.",
        why=f"{why_first} {why_second}",
    )


@question(lesson=13)
def criterion_for_the_aim(rng: Random) -> Judgement | None:
    n, rss = rng.randrange(200, 420, 20), [rng.randrange(3000, 9000)]
    for _ in range(2):
        fall = rng.uniform(*rng.choice([(1, 3), (9, 13), (9, 13), (21, 30)]))
        rss.append(round(rss[-1] / (1 + fall / n)))
    aim, name, penalty = rng.choice(
        [
            ("to predict new cases as well as she can", "AIC", 2),
            (
                "to find the model that really made the data, which she believes is one of these",
                "BIC",
                log(n),
            ),
        ]
    )
    columns = rng.randrange(2, 5)
    sizes = {"small": columns, "middle": columns + 3, "large": columns + 6}
    sums = dict(zip(sizes, rss, strict=True))
    values = {size: n * log(sums[size] / n) + penalty * (sizes[size] + 1) for size in sizes}
    if not (best := lowest(values, lead=2.5)):
        return None
    rows = "\n".join(f"The {s} model has {sizes[s]} columns, and RSS {sums[s]:,}." for s in sizes)
    scores = series([f"{value:.1f} for the {size} model" for size, value in values.items()])
    why = f"The criterion with this aim is {name}. It is {scores}. The lowest value wins."
    return Judgement(
        text=f"An engineer fits three linear models, each with an intercept, to n = {n} cases.\n"
        f"{rows}\nWith m coefficients, AIC is n ln(RSS/n) + 2m, and BIC is n ln(RSS/n) + m ln n. "
        f"Her aim is {aim}. By the criterion that has this aim, which model should she choose?",
        options=[
            Option(
                f"The {size} model.",
                size == best,
                f"Her aim calls for {name}. This model's is {values[size]:.1f}, and the {best} "
                f"model's is lower, at {values[best]:.1f}.",
            )
            for size in sizes
        ],
        clue="AIC aims at the best predictions, and BIC at the model that made the data.",
        why=why,
    )


@question(lesson=13)
def hidden_by_leverage(rng: Random) -> Judgement | None:
    names = ["January", "April", "July", "October"]
    residuals = {name: rng.choice([-1, 1]) * rng.randrange(8, 50) / 10 for name in names}
    leverages = {name: rng.randrange(10, 85, 5) / 100 for name in names}
    deleted = {name: abs(residuals[name]) / (1 - leverages[name]) for name in names}
    worst = highest(deleted, lead=0.12 * max(deleted.values()))
    largest = highest({name: abs(residual) for name, residual in residuals.items()})
    if not worst or (worst == largest and rng.random() < 0.7) or sum(leverages.values()) > 2.2:
        return None
    if worst == highest(leverages) and rng.random() < 0.7:  # no one column should tell
        return None
    sums = {
        name: f"{abs(residuals[name])} / (1 − {leverages[name]:.2f}) = {deleted[name]:.1f}"
        for name in names
    }
    rows = "\n".join(
        f"{name}: residual {decimal(residuals[name], 1)}, leverage {leverages[name]:.2f}."
        for name in names
    )
    return Judgement(
        text="A least-squares model with four coefficients is fitted to twelve months of sales. "
        f"Here are four of the months.\n{rows}\nEach month in turn is now left out, and predicted "
        "from the other eleven. Which of these four is missed by the most?",
        options=[
            Option(
                f"{name}.",
                name == worst,
                f"{name} is missed by {sums[name]}, and {worst} by {sums[worst]}.",
            )
            for name in names
        ],
        clue="A case with leverage h shows only a share 1 − h of its leave-one-out error.",
        why="Divide the size of each residual by 1 minus its leverage. "
        + " ".join(f"{name}: {total}." for name, total in sums.items()),
    )
