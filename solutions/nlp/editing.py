"""Minimum edit distance. An insertion and a deletion each cost 1."""

from typing import Any, NamedTuple


class Editing(NamedTuple):
    """The ways to turn `source` into `target`.

    >>> Editing("cat", "cuts").distance()  # substitute u, and insert s
    2
    >>> Editing("cat", "cuts").alignment()[0]
    ['C', 'S', 'C', 'I']
    >>> Editing("cat", "cuts", substitution=2).distance()
    3
    """

    source: str
    target: str
    substitution: Any = 1
    copy: int = 0

    def ways_into(self, table: Any, row: int, column: int) -> dict[str, Any]:
        """By operation: Copy, Substitute, Delete or Insert."""
        ways = {}
        if row and column:
            is_same = self.source[row - 1] == self.target[column - 1]
            ways["C" if is_same else "S"] = table[row - 1, column - 1] + (self.copy if is_same else self.substitution)
        if row:
            ways["D"] = table[row - 1, column] + 1
        if column:
            ways["I"] = table[row, column - 1] + 1
        return ways

    def fill(self, table: Any) -> Any:
        """Set the cells below the first row and right of the first column."""
        for row in range(1, len(self.source) + 1):
            for column in range(1, len(self.target) + 1):
                table[row, column] = min(self.ways_into(table, row, column).values())
        return table

    def borders(self) -> dict[tuple[int, int], int]:
        down = {(row, 0): row for row in range(len(self.source) + 1)}
        return down | {(0, column): column for column in range(len(self.target) + 1)}

    def distance(self) -> Any:
        return self.fill(self.borders())[len(self.source), len(self.target)]

    def alignment(self) -> tuple[list[str], list[tuple[int, int]]]:
        """The operations of a cheapest one, and its cells."""
        table, operations, cells = self.fill(self.borders()), list[str](), [(len(self.source), len(self.target))]
        while cells[0] != (0, 0):
            row, column = cells[0]
            ways = self.ways_into(table, row, column)
            operations.insert(0, operation := min(ways, key=ways.__getitem__))
            cells.insert(0, (row - (operation != "I"), column - (operation != "D")))
        return operations, cells

    def cost(self, operations: list[str]) -> Any:
        return sum({"C": self.copy, "S": self.substitution}.get(operation, 1) for operation in operations)
