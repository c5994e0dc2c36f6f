"""Reading a confusion matrix, and the baselines to hold it against."""

from itertools import product
from random import Random

from sympy import Rational

from grader import Given, Work
from grader.solutions.nlp import Confusion, f1

EMOTIONS = ["Anger", "Boredom", "Disgust", "Fear", "Happiness", "Sadness", "Surprise", "Neutral"]


def draw(rng: Random) -> dict[str, object]:
    labels = sorted(rng.sample(EMOTIONS, rng.randint(4, 7)), key=EMOTIONS.index)
    rows = [[rng.choice([0, 0, 0, 1, 1, 2, 3]) for _ in labels] for _ in labels]
    for at, row in enumerate(rows):
        row[at] = rng.choice([rng.randint(3, 9), rng.randint(10, 28)])
    true, predicted = rng.sample(range(len(labels)), 2)
    rows[true][predicted] = rng.randint(5, 9)
    return {"labels": labels, "rows": rows, "focus": rng.choice(labels)}


def solve(given: Given, work: Work) -> None:
    labels = given.labels
    rows = list(zip(*given.rows, strict=True)) if work.mistake("transposed") else given.rows
    table, at = Confusion(rows), labels.index(given.focus)
    size, total = work.quantity("emotions", len(labels)), work.quantity("total", table.total)
    hits = work.quantity("hits", sum(table.diagonal))
    work.quantity("errors", table.total - sum(table.diagonal))
    accuracy = table.macro_recall if work.mistake("mean_of_rates") else hits / total
    accuracy = work.part("accuracy", accuracy)

    found = work.quantity("found", table.diagonal[at])
    work.part("recall", found / work.quantity("row", table.row_totals[at]))
    work.part("precision", found / work.quantity("column", table.column_totals[at]))

    scores = work.quantity("f1_scores", [overlap.f1 for overlap in table.classes])
    macro = accuracy if work.mistake("micro_for_macro") else sum(scores) / size
    if work.mistake("f1_of_means"):
        macro = f1(table.macro_precision, table.macro_recall)
    if work.mistake("weighted_f1"):
        macro = sum(score * weight for score, weight in zip(scores, table.row_totals, strict=True)) / total
    work.part("macro_f1", macro)

    takes_hits = work.mistake("on_the_diagonal")
    cells = [(i, j) for i, j in product(range(len(labels)), repeat=2) if i != j or takes_hits]
    cell = max(cells, key=lambda at: rows[at[0]][at[1]])
    work.part("most_confused", [labels[cell[0]], labels[cell[1]]], options=labels)

    largest = max(table.diagonal if work.mistake("largest_diagonal") else table.row_totals)
    largest = max(table.column_totals) if work.mistake("largest_column") else largest
    work.part("majority", work.quantity("largest_row", largest) / total)
    uniform = 1 / (size**2 if work.mistake("all_cells") else size)
    uniform = work.part("uniform", Rational(1, 2) if work.mistake("coin_toss") else uniform)

    shares = work.quantity("shares", [true / total for true in table.row_totals])
    squares = sum(work.quantity("squares", [share * share for share in shares]))
    squares = table.chance if work.mistake("predicted_shares") else squares
    work.part("proportional", uniform if work.mistake("same_as_uniform") else squares)
    work.show(table=table, focus_counts=table.classes[at], cell=cell)
