def draw(rng):
    return {"takings": rng.sample(range(11, 99), 4)}


def solve(given, work):
    """Read earlier cells back from the grid, and one slip that is followed through costs one cell."""
    totals = work.grid("totals", rows=["total"], columns=["Mon", "Tue", "Wed", "Thu"])
    totals.give(0, 0, given.takings[0])
    for day in range(1, 4):
        before = 0 if work.mistake("not_added") else totals[0, day - 1]
        totals[0, day] = before + given.takings[day]
    work.part("totals", totals)
