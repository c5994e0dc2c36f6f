"""Minimum edit distance, and an alignment that reaches it."""

from random import Random

from grader import Given, Work
from grader.solutions.nlp import Editing

WORDS = """
alert aside boats brace bread cares chart cheat coast crane dates diner drain earth grape heart later least notes
paste place plant rates react share slate smart spare stale stone tears trace trade train water
acre arts bear cart dare east hare lane near pale part rest sale scar seat star tale tern
"""


def draw(rng: Random) -> dict[str, object]:
    while True:
        source, target = rng.sample(WORDS.split(), 2)
        if set(Editing(source, target).alignment()[0]) > {"C", "S"}:
            return {"source": source, "target": target, "cost": rng.choice([1, 2])}


def solve(given: Given, work: Work) -> None:
    source, target = given.source, given.target
    cost = work.quantity("cost", 3 - given.cost if work.mistake("other_cost") else given.cost)
    editing = Editing(source, target, cost, copy=cost if work.mistake("copy_charged") else 0)
    table = work.grid("table", rows=["ε", *source], columns=["ε", *target])
    for (row, column), value in editing.borders().items():
        table.give(row, column, value)
    work.part("table", editing.fill(table))
    distance = work.part("distance", table[-1, -1])

    def is_cheapest(operations: list[str]) -> object:
        row = column = 0
        for number, operation in enumerate(operations, 1):
            row, column = row + (operation != "I"), column + (operation != "D")
            if row > len(source) or column > len(target):
                return work.unmet("too_long", number=number)
            if operation == "C" and source[row - 1] != target[column - 1]:
                return work.unmet("no_copy", number=number, a=source[row - 1], b=target[column - 1])
        if (row, column) != (len(source), len(target)):
            return work.unmet("unfinished")
        spent = editing.cost(operations)
        return spent in (distance, editing.distance()) or work.unmet("dear", spent=spent)

    operations, cells = editing.alignment()
    work.part("alignment", operations, check=is_cheapest)
    work.show(cells=cells, ways=editing.ways_into(table, len(source), len(target)))
