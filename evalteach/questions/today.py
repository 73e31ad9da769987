"""Lessons 19 to 24: evaluation today."""

from math import sqrt
from random import Random

from evalteach.questions.drawn import Calculation, Judgement, Option, question
from evalteach.questions.forms import (
    SHARE,
    Step,
    each_of_two,
    find_the_fault,
    highest,
    judge_a_gain,
    lowest,
)
from evalteach.wording import decimal, number, series


@question(lesson=19)
def cost_of_the_errors(rng: Random) -> Judgement | None:
    names = ["line", "tree", "network"]
    steady = [rng.randrange(3, 9) for _ in range(5)]
    wild = [rng.randrange(1, 4) for _ in range(4)] + [rng.randrange(11, 22)]
    between = [rng.randrange(1, 12) for _ in range(5)]
    residuals = {
        name: [size * rng.choice([-1, 1]) for size in rng.sample(sizes, 5)]
        for name, sizes in zip(names, rng.sample([steady, wild, between], 3), strict=True)
    }
    sizes = {name: sum(map(abs, each)) for name, each in residuals.items()}
    squares = {name: sum(r**2 for r in each) for name, each in residuals.items()}
    by_size, by_square = lowest(sizes, lead=1), lowest(squares, lead=10)
    if not by_size or not by_square or by_size == by_square:
        return None
    cost, measure, totals, best = rng.choice(
        [
            ("twice as much", "MAE, so add up the sizes", sizes, by_size),
            ("four times as much", "RMSE, so add up the squares", squares, by_square),
        ]
    )
    rows = "\n".join(f"The {n}: {series([number(r) for r in e])}." for n, e in residuals.items())
    why = (
        f"This cost is ranked by {measure} of the residuals. That gives "
        f"{series([f'{total} for the {name}' for name, total in totals.items()])}."
    )
    return Judgement(
        text="Three models predict how long the same five deliveries will take. These are their "
        f"residuals, in minutes.\n{rows}\nEarly and late are equally bad, and an error that is "
        f"twice as large always costs {cost}. Which model costs least on these deliveries?",
        options=[
            Option(
                f"The {name}.",
                name == best,
                f"This cost is ranked by {measure} of the residuals. The {name} has "
                f"{totals[name]}, and the {best} only {totals[best]}.",
            )
            for name in names
        ],
        clue="Does the cost grow as the size of the error, or as its square?",
        why=why,
    )


@question(lesson=19)
def r_squared_elsewhere(rng: Random) -> Calculation:
    rmse = rng.randrange(14, 40)
    city, street = rmse * 2 + rng.randrange(5, 40), round(rmse * rng.uniform(0.65, 1.6))
    answer = 1 - (rmse / street) ** 2
    return Calculation(
        text=f"A model of house prices has an RMSE of {rmse} thousand across a city, where prices "
        f"have a standard deviation of {city} thousand. You test it on one district. Its RMSE "
        f"there is the same, and the district's prices have a standard deviation of {street} "
        "thousand (dividing by n).\nWhat is its R² on the district? Give three decimals.",
        answer=answer,
        decimals=3,
        mistakes=[
            (1 - (rmse / city) ** 2, "That is R² for the city. It does not carry to another set."),
            (1 - rmse / street, "R² compares squared errors, so square both numbers."),
            (-answer, "Check the sign. R² is negative only if the test mean predicts better."),
        ],
        clue="R² compares the model's mean squared error with that of the test set's own mean.",
        why=f"R² = 1 − {rmse}² / {street}² = {decimal(answer, 3)}. The errors are the same as in "
        "the city, but the district's own mean is a harder baseline to beat.",
    )


@question(lesson=20)
def which_bootstrap(rng: Random) -> Judgement | None:
    speakers, each = rng.randrange(40, 130, 10), rng.randrange(15, 45, 5)
    gap, reach = rng.randrange(35, 80) / 10, round(2 ** rng.uniform(0.5, 3.5), 1)
    reaches = {
        "Drawing speakers, the same ones for both models": reach,
        "Drawing speakers, different ones for each model": reach * rng.uniform(1.7, 2.4),
        "Drawing recordings, the same ones for both models": reach * rng.uniform(0.3, 0.45),
    }
    reaches["Drawing recordings, different ones for each model"] = reach * rng.uniform(0.55, 0.75)
    rows = [f"{how}: {decimal(gap - r, 1)} to {decimal(gap + r, 1)}." for how, r in reaches.items()]
    return judge_a_gain(
        f"Two speech models, for new speakers, are tested on the same {speakers * each:,} "
        f"recordings, {each} from each of {speakers} speakers. On a rare class, the new one "
        f"leads in F1 by {gap} points. Four bootstraps give these 95% intervals for the gain. Use "
        "the right one.\n" + "\n".join(rng.sample(rows, 4)),
        gap=gap,
        reach=reach,
        careless=[each for each in reaches.values() if each != reach],
        needed=rng.choice([1.5, 2, 3]),
        clue="A bootstrap must imitate the real experiment. What would a new test set consist of?",
        working="A new test set would have new speakers, and both models would take it. So draw "
        "whole speakers, the same ones for both models.",
    )


@question(lesson=20)
def count_the_swaps(rng: Random) -> Calculation:
    swaps, gap = rng.choice([99, 199]), rng.randrange(15, 60) / 10
    above, below = rng.randrange(1, 9), rng.randrange(1, 9)
    p = (above + below + 1) / (swaps + 1)
    return Calculation(
        text=f"The new model leads the old one in F1 by {gap} points. A paired permutation test "
        f"swaps their predictions at random, {swaps} times. In {above} of those, the new model "
        f"leads by {gap} points or more. In {below}, the old model leads by that much or "
        "more. Count the real result as one more random swap.\n"
        "What is the two-sided p-value? Count each tail, and do not double one. "
        "Give three decimals.",
        answer=p,
        decimals=3,
        mistakes=[
            ((above + 1) / (swaps + 1), "That is one tail. A lead for the old model counts too."),
            ((above + below) / swaps, "Add the real result to the numerator and the denominator."),
        ],
        clue="Count the gaps that are at least as far from 0 as the real one, including itself.",
        why=f"Both tails count, and so does the real result: ({above} + {below} + 1) / ({swaps} + "
        f"1) = {p:.3f}.",
    )


@question(lesson=21)
def best_on_our_mix(rng: Random) -> Judgement | None:
    ours = rng.choice([10, 20, 30, 40, 60, 70, 80])
    days, nights = sorted(rng.sample(range(78, 98), 3)), sorted(rng.sample(range(52, 77), 3))
    pairs = rng.sample(list(zip(days, reversed(nights), strict=True)), 3)  # none wins both slices
    slices = dict(zip(["first", "second", "third"], pairs, strict=True))
    here = {name: day + (night - day) * ours / 100 for name, (day, night) in slices.items()}
    if not (best := highest(here, lead=1.2)):
        return None
    rows = []
    for name, (day, night) in slices.items():
        theirs = rng.randrange(10, 80, 10)
        rows.append(
            f"The {name} supplier: {day}% by day and {night}% at night, and "
            f"{day + (night - day) * theirs / 100:.1f}% overall on its own test set."
        )
    sums = {
        name: f"The {name} would score {1 - ours / 100:.1f} × {day} + {ours / 100} × {night} = "
        f"{here[name]:.1f}%."
        for name, (day, night) in slices.items()
    }
    return Judgement(
        text="Three suppliers report how accurately their models read number plates, each from a "
        "very large test set.\n"
        + "\n".join(rows)
        + f"\nAt your site, {ours}% of the photographs are taken at night. Within each slice, "
        "your cases are like theirs. Whose model should be the most accurate at your site?",
        options=[
            Option(f"The {name} supplier's.", name == best, f"{sums[name]} {sums[best]}")
            for name in slices
        ],
        clue="Each overall score uses that supplier's mix of cases. Reweight it to yours.",
        why="Weight the slices by your own shares. " + " ".join(sums.values()),
    )


@question(lesson=21)
def equal_in_which_way(rng: Random) -> Judgement | None:
    positives, negatives = rng.sample([100, 200, 300, 400], 2), rng.sample(range(500, 1100, 100), 2)
    recall, false = rng.randrange(50, 90, 5), rng.randrange(40, 130, 10)
    found = [positives[0] * recall // 100, positives[1] * rng.choice([recall, recall - 15]) // 100]
    other = false * rng.choice([negatives[1] / negatives[0], found[1] / found[0], 1])
    if abs(other - round(other)) > 1e-9 or other > negatives[1] / 2:
        return None
    groups = list(zip(positives, negatives, found, [false, round(other)], strict=True))
    rates = [(tp / p, fp / n, tp / (tp + fp)) for p, n, tp, fp in groups]
    gaps = [abs(one - two) for one, two in zip(*rates, strict=True)]
    if any(1e-9 < gap < 0.04 for gap in gaps):
        return None
    equal = (max(gaps[:2]) < 1e-9, gaps[2] < 1e-9)
    names = ["younger", "older"]
    rows = "\n".join(
        f"The {name} group: it flags {tp} of {p} positives, and {fp} of {n:,} negatives."
        for name, (p, n, tp, fp) in zip(names, groups, strict=True)
    )
    recalls, false_rates, precisions = (f"{a:.1%} and {b:.1%}" for a, b in zip(*rates, strict=True))
    reasons = [
        f"The recalls are {recalls}, and the false-positive rates are {false_rates}. "
        "Equalised odds needs both pairs to be equal.",
        f"The precisions are {precisions}.",
    ]
    why = " ".join(reasons)
    findings = {
        (True, False): "They have equalised odds, but not equal precision.",
        (False, True): "They have equal precision, but not equalised odds.",
        (False, False): "They have neither equalised odds nor equal precision.",
    }
    return Judgement(
        text=f"A model flags applications for a longer check. It is tested on two groups of "
        f"people.\n{rows}\nTreat these rates as exact. How do the two groups compare?",
        options=each_of_two(findings, equal, reasons),
        myths={"They have both equalised odds and equal precision.": reasons[equal[0]]},
        clue="Work out the recall, the false-positive rate and the precision of each group.",
        why=why,
    )


@question(lesson=22)
def questions_not_attempts(rng: Random) -> Calculation:
    n, attempts = rng.randrange(80, 520, 20), rng.choice([5, 8, 10, 16, 20])
    score, spread = rng.randrange(30, 71) / 100, rng.randrange(30, 42) / 100
    error, binomial = spread / sqrt(n), sqrt(score * (1 - score) / n)
    return Calculation(
        text=f"A language model makes {attempts} attempts at each of a benchmark's {n} questions, "
        f"and {score:.0%} of its {n * attempts:,} answers are right. A question's score is the "
        f"share of its attempts that are right. These scores have a standard deviation of "
        f"{spread:.2f}.\nThe questions stand for many others of the same kind. What is the "
        "standard error of the model's score? Give it as a share, to four decimals.",
        answer=error,
        decimals=4,
        mistakes=[
            (
                binomial / sqrt(attempts),
                "That counts answers, but a question's attempts are alike.",
            ),
            (error / sqrt(attempts), "The standard deviation is of questions, so count questions."),
            (binomial, "That is for one attempt at each question. Several remove some noise."),
        ],
        clue="The attempts at one question are a group. The score is a mean of how many groups?",
        why=f"The score is the mean of {n} question scores, so its clustered standard error is "
        f"{spread:.2f} / √{n} = {error:.4f}.",
    )


@question(lesson=22)
def two_systems(rng: Random) -> Judgement | None:
    old, gap = rng.randrange(300, 650) / 10, rng.randrange(15, 70) / 10
    first = rng.randrange(14, 26) / 10
    second, r = round(first + rng.choice([-0.1, 0, 0.1]), 1), rng.randrange(40, 90, 5) / 100
    error = sqrt(first**2 + second**2 - 2 * r * first * second)
    return judge_a_gain(
        f"Two systems make ten attempts at each of the same questions. The old one scores {old}%, "
        f"with a clustered standard error of {first} points. The new one scores {old + gap:.1f}%, "
        f"with {second} points. Their question scores have a correlation of {r:.2f}.\nWith "
        "standard errors s and t, and a correlation r, the gap's variance is s² + t² − 2rst. "
        "An interval goes 1.96 standard errors each way.",
        gap=gap,
        reach=1.96 * error,
        needed=rng.choice([1.5, 2, 3]),
        clue="The systems took the same questions, so much of their luck cancels in the gap.",
        working=f"The gap's standard error is √({first}² + {second}² − 2 × {r:.2f} × {first} × "
        f"{second}) = {error:.2f} points.",
    )


@question(lesson=23)
def what_the_judge_reports(rng: Random) -> Calculation:
    truth, false, missed = rng.randrange(25, 76), rng.randrange(8, 36), rng.randrange(5, 30)
    gained, lost = (100 - truth) * false / 10_000, truth * missed / 10_000
    answer = truth / 100 + gained - lost
    return Calculation(
        text=f"People prefer a new chatbot's answer to the old one's on {truth}% of requests, and "
        f"there are no ties. Where people prefer the old one, a judge picks the new one {false}% "
        f"of the time. Where people prefer the new one, it picks the old one {missed}% of the "
        "time.\nThe judge is run on a million requests. What win rate will it report for the new "
        f"chatbot? {SHARE}",
        answer=answer,
        decimals=3,
        mistakes=[
            (truth / 100, "That is the true win rate. More judged cases do not shrink a bias."),
            ((truth + false - missed) / 100, "Each rate is a share of only some of the requests."),
            (truth / 100 + gained, "The judge also misses some of the new chatbot's true wins."),
        ],
        clue="Start from the true wins. Add the false wins, and take away the missed wins.",
        why=f"The false wins are {1 - truth / 100:.2f} × {false / 100:.2f} = {gained:.4f}, and the "
        f"missed wins are {truth / 100:.2f} × {missed / 100:.2f} = {lost:.4f}. The judge reports "
        f"{truth / 100:.2f} + {gained:.4f} − {lost:.4f} = {answer:.3f}.",
    )


@question(lesson=23)
def correct_the_judge(rng: Random) -> Judgement | None:
    judged, n, share = (
        rng.randrange(4000, 12_000, 1000),
        rng.choice([200, 400]),
        rng.randint(43, 57),
    )
    false, missed = rng.randrange(n // 50, n // 6), rng.randrange(n // 50, n // 6)
    bias = (false - missed) / n
    variance = share * (100 - share) / 10_000 / judged + ((false + missed) / n - bias**2) / n
    error, estimate = round(100 * sqrt(variance), 1), share - 100 * bias
    if share == 50 or 1.4 < abs(estimate - 50) / error < 2.6:
        return None
    low, high = estimate - 1.96 * error, estimate + 1.96 * error
    ends = f"After the correction, it runs from {low:.1f}% to {high:.1f}%."
    why = (
        f"The judge's bias is estimated as ({false} − {missed}) / {n}, or {decimal(100 * bias, 1)} "
        f"points. Subtracting that from {share}% gives {estimate:.1f}%, with the interval "
        f"{low:.1f}% to {high:.1f}%. Compare that interval with 50%."
    )
    return Judgement(
        text=f"A judge picks a new chatbot's answer over the old one's on {share}% of {judged:,} "
        f"requests. People label {n} other requests, drawn at random from the same source. On "
        f"{false} of those, the judge picks the new one and people pick the old. On {missed}, the "
        "judge picks the old one and people pick the new. There are no ties.\nCorrect the win rate "
        f"by prediction-powered inference. The result has a standard error of {error} points, and "
        "a 95% interval goes 1.96 of those each way. What does it show?",
        options=[
            Option(
                "People prefer the new chatbot more often than the old.",
                low > 50,
                f"That needs the whole interval to be above 50%. {ends}",
            ),
            Option(
                "People prefer the old chatbot more often than the new.",
                high < 50,
                f"That needs the whole interval to be below 50%. {ends}",
            ),
            Option(
                "People's preference could be for either of the chatbots.",
                low < 50 < high,
                f"That needs an interval that includes 50%. {ends}",
            ),
        ],
        clue="The bias is the share of false wins, minus the share of missed wins.",
        why=why,
    )


@question(lesson=24)
def runs_and_cases(rng: Random) -> Judgement | None:
    runs, n = rng.choice([5, 6, 8, 10]), rng.choice([200, 300, 500, 800, 1000, 2000])
    cases, gap = rng.randrange(20, 45), rng.randrange(20, 55) / 10
    level = cases * sqrt(runs / (2 * n))  # at which the runs add as much variance as the cases
    old, new = (round(level * rng.uniform(0.7, 1.3), 1) for _ in range(2))
    variances = [(old**2 + new**2) / runs, cases**2 / n]
    error = sqrt(sum(variances))
    return judge_a_gain(
        f"An old and a new training procedure get equal tuning, and then {runs} runs each, with "
        f"independent seeds. All the runs take the same test of {n:,} cases. The new procedure "
        f"leads by {gap} points on average.\nThe runs' accuracies have a standard deviation of "
        f"{old} points for the old one, and {new} points for the new one. Each case has its own "
        f"gap, averaged over the runs, and these gaps have a standard deviation of {cases} points."
        "\nThe claim is about new runs on new cases. With so few runs, go 2.3 standard errors "
        "each way.",
        gap=gap,
        reach=2.3 * error,
        careless=[2.3 * sqrt(each) for each in variances],
        needed=rng.choice([1, 1.5, 2]),
        clue="The old runs, the new runs and the cases are three samples. Their variances add.",
        working=f"The gap's standard error is √({old}²/{runs} + {new}²/{runs} + {cases}²/{n:,}) = "
        f"{error:.2f} points.",
    )


@question(lesson=24)
def check_an_experiment(rng: Random) -> Judgement:
    search, by_hand, runs = rng.randrange(10, 25, 5), rng.randrange(25, 65, 5), rng.randrange(5, 9)
    tuning = (
        f"The new system gets {by_hand} tries by hand and then {search} in a search. The baseline "
        "gets {} in all. Validation cases choose the settings."
    )
    seeds = "Each system is then trained with {} fresh seeds, and {} its runs are averaged."
    extra = rng.choice(["wider layers", "longer training", "noisy copies of the training cases"])
    parts = (
        f"The paper puts the old loss back, {{}} the {extra}, and tunes and trains again. The "
        "score falls, so the paper concludes that the new loss helps."
    )
    return find_the_fault(
        rng,
        f"A paper's new system differs from a strong baseline in two ways: a new loss, and {extra}."
        " It scores higher on the test set.",
        [
            Step(
                "The tuning",
                tuning.format(search + by_hand),
                f"Both sides had a budget of {search + by_hand} tries, which is fair.",
                tuning.format(search),
                f"Tries by hand count too, so the budgets were {search + by_hand} against {search}."
                " The gain may come from the tuning.",
            ),
            Step(
                "The runs",
                seeds.format(runs, "all of"),
                f"All {runs} runs of each system are reported, as they should be.",
                seeds.format(2 * runs, "the better half of"),
                f"Only the best {runs} of {2 * runs} runs are used. That hides the luck of the "
                "seeds, and favours the system whose runs vary more.",
            ),
            Step(
                "The ablation",
                parts.format("keeps"),
                "The ablation takes out the new loss alone, so the fall is what that part adds.",
                parts.format("removes"),
                f"The ablation takes out two parts at once. The fall may come from the {extra}.",
            ),
        ],
        clue="Apart from the new loss, what else could explain the gain?",
    )
