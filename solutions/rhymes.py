"""Scoring a system whose output is a set of words."""

from random import Random

from sympy import sqrt

from grader import Given, Work
from grader.solutions.nlp import Overlap, f1

# For each word: its rhymes, and words that only look or sound a little like it.
FAMILIES = {
    "light": (
        "bite bright fight flight height kite knight might night right sight slight tight white write polite",
        "eight weight lift freight lint straight list heat",
    ),
    "cake": (
        "ache awake bake brake fake flake lake make mistake rake sake shake snake stake take wake",
        "beak cape cook speak khaki leak back neck",
    ),
    "rain": (
        "brain cane chain crane drain gain grain lane main pain plain reign sane train vein explain",
        "ran ruin mountain rail captain certain raid brawn",
    ),
    "blue": (
        "chew clue crew drew flew glue grew queue shoe stew through true two who zoo canoe",
        "sew blow plague tongue though toe blur rogue",
    ),
    "care": (
        "air bear chair dare fair flair glare hair pair prayer rare share spare square stair where",
        "are car ear fear were here core cure",
    ),
}
ACTIVITIES = {
    "enjoyed the book": ("reading skimming perusing", "eating"),
    "began the letter": ("writing drafting reading", "wearing"),
    "finished the soup": ("eating cooking drinking", "reading"),
    "enjoyed the film": ("watching seeing making", "drinking"),
    "started the wall": ("building painting plastering", "singing"),
    "tried the piano": ("playing tuning", "eating"),
    "finished the lawn": ("mowing watering raking", "writing"),
    "enjoyed the song": ("hearing singing playing", "mowing"),
}


def draw(rng: Random) -> dict[str, object]:
    word = rng.choice(sorted(FAMILIES))
    rhymes, others = (words.split() for words in FAMILIES[word])
    # Precision and recall must be well apart, or their two means could not be told from each other.
    missed, invented = rng.choice([(m, i) for m in range(1, 9) for i in range(1, 9) if abs(m - i) >= 3])
    gold = rng.sample(rhymes, missed + rng.randint(3, 8))
    system = gold[missed:] + rng.sample(others, invented)
    paraphrases = []
    for phrase in rng.sample(sorted(ACTIVITIES), rng.randint(4, 7)):
        accepted, odd = ACTIVITIES[phrase][0].split(), ACTIVITIES[phrase][1]
        paraphrases.append((phrase, accepted, rng.choice([*accepted, odd])))
    dictionary = rng.choice([200, 250, 400, 500, 800, 1000, 2000])
    return {
        "word": word,
        "gold": sorted(gold),
        "system": sorted(system),
        "dictionary": dictionary,
        "paraphrases": paraphrases,
    }


def solve(given: Given, work: Work) -> None:
    gold, system = set(given.gold), set(given.system)
    if work.mistake("errors_swapped"):
        gold, system = system, gold
    listed, wanted = work.quantity("listed", len(system)), work.quantity("gold", len(gold))
    tp = work.part("tp", work.quantity("shared", len(gold & system)))
    fp, fn = work.part("fp", listed - tp), work.part("fn", wanted - tp)

    counts = Overlap(tp, fp, fn)
    p, r = (counts.recall, counts.precision) if work.mistake("swapped") else (counts.precision, counts.recall)
    p, r = work.part("precision", p), work.part("recall", r)
    work.quantity("f1_terms", [p * r, 2 * p * r, p + r])
    score = (p + r) / 2 if work.mistake("arithmetic_mean") else f1(p, r)
    score = sqrt(p * r) if work.mistake("geometric_mean") else score
    work.part("f1", score / 2 if work.mistake("no_factor_two") else score)

    invented, missed = system - gold, gold - system
    first, second = (missed, invented) if work.mistake("types_swapped") else (invented, missed)
    work.part("type_one", first, options=sorted(gold | system))
    work.part("type_two", second, options=sorted(gold | system))

    size = work.quantity("dictionary", given.dictionary)
    tn = work.quantity("true_negatives", size - tp - fp - fn)
    accuracy = tp / (tp + fp + fn) if work.mistake("no_true_negatives") else (tp + tn) / size
    accuracy = tp / size if work.mistake("yes_only") else tn / size if work.mistake("no_only") else accuracy
    work.part("accuracy", accuracy)

    cut = 1 if work.mistake("first_only") else None
    right = [guess for _, accepted, guess in given.paraphrases if guess in accepted[:cut]]
    answers = sum(len(accepted) for _, accepted, _ in given.paraphrases)
    work.require(len(right) < len(given.paraphrases))
    phrases = work.quantity("phrases", answers if work.mistake("per_reference") else len(given.paraphrases))
    work.part("paraphrase", work.quantity("accepted", len(right)) / phrases)
    work.show(right=right)
