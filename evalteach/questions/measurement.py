"""Lessons 1 to 4: a score is a measurement."""

from math import comb, hypot, sqrt
from random import Random

from evalteach.questions.drawn import Calculation, Judgement, Option, question
from evalteach.questions.forms import judge_a_gain


@question(lesson=1)
def accuracy_to_report(rng: Random) -> Calculation | None:
    names = ["Decision tree", "Nearest neighbours", "Logistic regression"]
    training, validation, test = (
        [each / 100 for each in rng.sample(span, 3)]
        for span in (range(89, 101), range(74, 89), range(72, 88))
    )
    fits, chosen, lucky = (scores.index(max(scores)) for scores in (training, validation, test))
    if chosen in (fits, lucky):
        return None
    rows = "\n".join(
        f"{name}: training {training[k]:.2f}, validation {validation[k]:.2f}, test {test[k]:.2f}."
        for k, name in enumerate(names)
    )
    return Calculation(
        text="A team has trained three classifiers, and will hand over one of them as it is. "
        f"By mistake, its program printed every accuracy, so you can see them all.\n{rows}\n"
        "Use each set only for its proper job. Which accuracy belongs in the report? "
        "Give it as it is printed, to two decimals.",
        answer=test[chosen],
        decimals=2,
        exact=True,
        mistakes=[
            (validation[chosen], "That score made the choice, so it is too high on average."),
            (test[lucky], "That lets the test set choose, so its score gains selection bias."),
            (test[fits], "That chooses by the training set, which rewards overfitting."),
            (training[chosen], "That score comes from the cases that the classifier learnt from."),
        ],
        clue="One set chooses the classifier, and another set measures it.",
        why=f"The validation set chooses: the winner is {names[chosen].lower()}, with "
        f"{validation[chosen]:.2f}. The test set measures the winner, at {test[chosen]:.2f}.",
    )


@question(lesson=1)
def untouched_cases(rng: Random) -> Judgement:
    sites = rng.sample(["red", "green", "blue"], 3)
    tries, sizes = rng.randrange(8, 60), rng.sample(range(200, 650, 50), 3)
    chose = "made a choice, so its score has selection bias"
    trained = "was used for training, so its score can come from remembering"
    first = f"She trained {tries} classifiers on the {sites[0]} set, and kept the one that scored "
    first += f"best on the {sites[1]} set."
    then, spoilt = rng.choice(
        [
            (f"She then trained it again on the {sites[0]} and {sites[1]} sets together.", ""),
            (f"She then read its mistakes on the {sites[1]} set, and added a feature.", ""),
            (f"She then tried {tries + 5} more on the {sites[1]} set, and kept the best.", ""),
            (f"She then trained it again on the {sites[0]} and {sites[2]} sets together.", trained),
            (
                f"She then tried {tries + 5} small changes to it, and kept those that raised its "
                f"score on the {sites[2]} set.",
                chose,
            ),
        ]
    )
    last = spoilt or "played no part in training or choosing, so its score is fair"
    reasons = {
        site: f"The {site} set {use}."
        for site, use in zip(sites, [trained, chose, last], strict=True)
    }
    return Judgement(
        text=f"A student splits her cases at random into a red set of {sizes[0]}, a green set of "
        f"{sizes[1]} and a blue set of {sizes[2]}. {first} {then}\nAt the end, she scores her "
        "final classifier on all three sets. Which score is a fair estimate of its accuracy on "
        "new cases?",
        options=[
            *(
                Option(f"The score on the {site} set.", site == sites[2] and not spoilt, reason)
                for site, reason in sorted(reasons.items())
            ),
            Option("None of the three scores.", bool(spoilt), reasons[sites[2]]),
        ],
        clue="For each set, ask whether it had any effect on the final classifier.",
        why=" ".join(reasons.values()),
    )


@question(lesson=2)
def what_the_contract_pays(rng: Random) -> Judgement | None:
    n, least = rng.randrange(200, 1300, 50), rng.randrange(66, 80)
    bonus = least + rng.randrange(2, 7)
    right = round(n * (bonus + rng.uniform(0.4, 2.7) ** 2) / 100)
    score, error = 100 * right / n, 100 * sqrt(right * (n - right) / n**3)
    low = score - 1.96 * error
    if min(abs(low - least), abs(low - bonus)) < 0.6 * error:
        return None
    if low < bonus and not any(low < limit < score - error for limit in (least, bonus)):
        return None  # going only one standard error down would give the same verdict
    end = f"The interval's low end is {low:.1f}%"
    return Judgement(
        text=f"A supplier's classifier gets {right:,} of {n:,} i.i.d. test cases right. The "
        f"contract pays a fee if the true accuracy is shown to be above {least}%, and also a "
        f"bonus if it is shown to be above {bonus}%. Both sides agree to decide by a 95% "
        "confidence interval. The shortcut of 1.96 standard errors each way is good enough.\n"
        "What has the supplier earned?",
        options=[
            Option(
                "Both the fee and the bonus.",
                low > bonus,
                f"The test score is above {bonus}%, but the true accuracy may not be. {end}.",
            ),
            Option(
                "The fee, but not the bonus.",
                least < low < bonus,
                f"That needs a low end between {least}% and {bonus}%. {end}.",
            ),
            Option(
                "Neither the fee nor the bonus.",
                low < least,
                f"{end}, so the whole interval is above {least}%.",
            ),
        ],
        clue="The standard error is √(a(1 − a)/n). Where is the interval's low end?",
        why=f"The score is {score:.1f}%, with a standard error of √({right / n:.3f} × "
        f"{1 - right / n:.3f} / {n:,}), or {error:.2f} points. The low end is 1.96 of those below "
        f"the score, at {low:.1f}%. To earn a payment, that end must be above its limit.",
    )


@question(lesson=2)
def a_narrower_interval(rng: Random) -> Calculation:
    n, accuracy = rng.randrange(120, 900, 20), rng.randrange(65, 90)
    times, part = rng.choice([(2, "half"), (3, "a third"), (4, "a quarter"), (5, "a fifth")])
    return Calculation(
        text=f"On {n} test cases, a classifier scores {accuracy}%. Its interval goes 1.96 "
        f"standard errors each way. The client wants an interval that is {part} as wide. You keep "
        "the cases that you have, and expect the accuracy to stay the same.\n"
        "How many more cases must be labelled? Give the exact whole number.",
        answer=n * (times**2 - 1),
        decimals=0,
        exact=True,
        mistakes=[
            (n * times**2, f"That is the size of the whole test set. You already have {n}."),
            (n * (times - 1), "The width falls with the square root of the number of cases."),
            (n * times, "The width falls with the square root of n, and you keep the old cases."),
        ],
        clue="In the standard error, n is under a square root.",
        why=f"To divide the width by {times}, you need {times}² = {times**2} times the cases, "
        f"which is {n * times**2:,}. You have {n}, so you need {n * (times**2 - 1):,} more.",
    )


@question(lesson=3)
def a_live_trial(rng: Random) -> Judgement | None:
    n, old = 100 * round(2 ** rng.uniform(1, 6)), rng.randrange(62, 85)
    new = old + rng.randrange(3, 9)
    errors = [sqrt(score * (100 - score) / n) for score in (old, new)]
    error = hypot(*errors)
    return judge_a_gain(
        f"In a live trial, each customer is served by one of two classifiers, chosen at random. "
        f"The old one is right for {old}% of its {n:,} customers, and the new one for {new}% of "
        f"its {n:,}. An interval goes 1.96 standard errors each way.",
        gap=new - old,
        reach=1.96 * error,
        careless=[1.96 * errors[1], 1.96 * sum(errors)],  # one variance; two separate intervals
        needed=rng.choice([1.5, 2, 2.5, 3, 4]),
        clue="The two scores come from different cases, so their variances add.",
        working=f"The gap's standard error is √(({old / 100:.2f} × {1 - old / 100:.2f} + "
        f"{new / 100:.2f} × {1 - new / 100:.2f}) / {n:,}), or {error:.2f} points.",
    )


@question(lesson=3)
def size_of_a_trial(rng: Random) -> Judgement | None:
    old, gain = rng.randrange(60, 90), rng.randrange(2, 7)
    mean = (old + gain / 2) / 100
    needed = 2 * mean * (1 - mean) * (280 / gain) ** 2
    smallest = 50 * round(needed * 2 ** rng.uniform(-3, 1) / 50)
    sizes = [smallest * 2**k for k in range(4)]
    if not smallest or any(0.85 < size / needed < 1.15 for size in sizes):
        return None
    need = f"Each classifier needs about {round(needed, -1):,.0f} cases"
    return Judgement(
        text=f"Your classifier is {old}% accurate, and you hope that a new one is "
        f"{old + gain}% accurate. You plan a trial in which each gets its own cases, with a "
        "two-sided z-test at a level of 0.05. For a power of 80%, the true gap must be 2.8 "
        "standard errors.\nWhich is the smallest of these trials that has that power or more?",
        options=[
            Option(
                f"{size:,} cases for each classifier.",
                needed < size < 2 * needed,
                f"{need}, so this trial has too little power."
                if size < needed
                else f"{need}, so a smaller trial on the list is enough.",
            )
            for size in sizes
        ],
        clue="The gap's standard error is √(2a(1 − a)/n), where a is the mean of the accuracies.",
        why=f"The mean accuracy is {mean:.3f}, so n = 2 × {mean:.3f} × {1 - mean:.3f} × (2.8 / "
        f"{gain / 100})². {need}. Take the first size above that.",
    )


@question(lesson=4)
def the_same_test(rng: Random) -> Judgement | None:
    n = rng.randrange(500, 1600, 100)
    only_old, shared = rng.randrange(12, n // 12), rng.randrange(n // 12, n // 4)
    only_new = only_old + rng.randrange(n // 50, n // 14)
    gap, differ = (only_new - only_old) / n, (only_new + only_old) / n
    error = 100 * sqrt((differ - gap**2) / n)
    unpaired = 100 * sqrt(sum((k + shared) * (n - k - shared) for k in (only_old, only_new)) / n**3)
    return judge_a_gain(
        f"Two classifiers take the same test of {n:,} independent cases. The old one makes "
        f"{only_new + shared} mistakes, and the new one makes {only_old + shared}. There are "
        f"{shared} cases that both get wrong. An interval goes 1.96 standard errors each way.",
        gap=100 * gap,
        reach=1.96 * error,
        careless=[1.96 * unpaired],
        needed=rng.choice([1.5, 2, 2.5, 3]),
        clue="Mark each case +1, −1 or 0. The variance of the marks is the share of "
        "disagreements, minus the square of the gap.",
        working=f"Only the new one is right on {only_new} cases, and only the old one on "
        f"{only_old}. So the gap is {gap:.4f}, and the share of disagreements is {differ:.4f}. The "
        f"standard error is √(({differ:.4f} − {gap:.4f}²) / {n:,}), or {error:.2f} points.",
    )


@question(lesson=4)
def a_few_disagreements(rng: Random) -> Calculation | None:
    fewer, more = rng.randrange(1, 4), rng.randrange(4, 10)
    both_right, both_wrong = rng.randrange(120, 400), rng.randrange(10, 50)
    tosses = fewer + more
    if more - fewer < 2:
        return None
    ways = [comb(tosses, k) for k in range(fewer + 1)]
    p = 2 * sum(ways) / 2**tosses
    tree, network = rng.sample([fewer, more], 2)
    return Calculation(
        text=f"A tree and a network take the same test. Both are right on {both_right} cases, and "
        f"both are wrong on {both_wrong}. Only the tree is right on {tree}, and only the network "
        f"on {network}.\nWhat is the two-sided p-value of McNemar's exact test? "
        "Give three decimals.",
        answer=p,
        decimals=3,
        mistakes=[
            (p / 2, "That is one tail. A lead for the other classifier would count too."),
            (2 * ways[-1] / 2**tosses, "That leaves out the splits that are even more uneven."),
        ],
        clue="Only the disagreements count. How often would a fair coin split them so unevenly?",
        why=f"There are {tosses} disagreements. A fair coin gives one side {fewer} or fewer in "
        f"{' + '.join(map(str, ways))} = {sum(ways)} of {2**tosses:,} ways. Doubling that share "
        f"for the other tail gives {p:.3f}.",
    )
