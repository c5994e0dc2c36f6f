"""Reading a confusion matrix, and the baselines to hold it against."""

from random import Random

from sympy import Rational

from grader import Given, Work
from grader.solutions.nlp import Confusion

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
    labels, size = given.labels, len(given.labels)
    rows = list(zip(*given.rows, strict=True)) if work.mistake("transposed") else given.rows
    table = Confusion(rows)
    focus = table.classes[labels.index(given.focus)]
    mean_recall = sum(overlap.recall for overlap in table.classes) / size
    accuracy = work.part("accuracy", mean_recall if work.mistake("mean_of_rates") else table.accuracy)
    work.part("recall", focus.recall)
    work.part("precision", focus.precision)
    work.part("macro_f1", accuracy if work.mistake("micro_for_macro") else table.macro_f1)

    cell = max(((i, j) for i in range(size) for j in range(size) if i != j), key=lambda at: rows[at[0]][at[1]])
    work.part("most_confused", [labels[cell[0]], labels[cell[1]]], options=labels)
    largest = max(table.diagonal if work.mistake("largest_diagonal") else table.row_totals)
    work.part("majority", Rational(largest, table.total))
    uniform = work.part("uniform", Rational(1, size**2 if work.mistake("all_cells") else size))
    squares = Rational(sum(total**2 for total in table.row_totals), table.total**2)
    work.part("proportional", uniform if work.mistake("same_as_uniform") else squares)
    work.show(table=table, focus_counts=focus, cell=cell)
