"""Issuing and grading, beside an earlier commit. STUDENTS and ROUNDS in the environment make it shorter."""

import os
import shutil
import statistics
import subprocess
import sys
from pathlib import Path

from classes import BIN, ERROR_RATE, Cost, cost_of, hand_in, write_roster

COMMIT = "9394e78"
_REPOSITORY = Path(__file__).resolve().parent.parent
_STEPS = ("issuing", "grading")


def _install(commit: str) -> Path:
    """Its `grader` command, in an environment of its own."""
    source = Path(f"source-{commit}").resolve()
    subprocess.run(["git", "-C", _REPOSITORY, "archive", "--output", f"{source}.tar", commit], check=True)
    shutil.unpack_archive(f"{source}.tar", source)
    subprocess.run([sys.executable, "-m", "venv", source / ".venv"], check=True)
    subprocess.run([source / ".venv/bin/pip", "install", "--quiet", source], check=True)
    return source / ".venv/bin/grader"


def _one_class(grader: Path, name: str, size: int) -> dict[str, Cost]:
    folder, copy = Path(f"{name}{size}"), Path(f"{name}{size}-copy")
    issuing = cost_of(grader, "issue", "tutorial", "--roster", write_roster(size), "--out", folder, "--seed", 1)
    if not copy.exists():  # the students are simulated by this version, which would upgrade the other's class
        hand_in(shutil.copytree(folder, copy), ERROR_RATE)
    grading = cost_of(grader, "grade", "--class", folder, f"{copy}-in")
    shutil.rmtree(folder)
    return {"issuing": issuing, "grading": grading}


def _summed_up(costs: list[Cost]) -> Cost:
    seconds, cpu, megabytes = zip(*costs, strict=True)
    return Cost(statistics.median(seconds), statistics.median(cpu), max(megabytes))


def side_by_side() -> None:
    size, rounds = int(os.environ.get("STUDENTS", 1000)), int(os.environ.get("ROUNDS", 3))
    versions = {COMMIT: _install(COMMIT), "current": BIN / "grader"}
    for name, grader in versions.items():
        _one_class(grader, name, 2)  # compiles the grammar and the templates
    runs = [{name: _one_class(grader, name, size) for name, grader in versions.items()} for _ in range(rounds)]
    costs = {(name, step): _summed_up([run[name][step] for run in runs]) for name in versions for step in _STEPS}
    print(f"  {size:,} students, the median of {rounds} rounds")
    for (name, step), cost in costs.items():
        print(f"  {name} {step}: {cost.seconds:.1f} s, {cost.cpu:.1f} s of CPU, {cost.megabytes:.0f} MB (bar 300)")
    for steps, bar in ((["grading"], 1.3), (["issuing", "grading"], 1)):
        old, new = ([costs[name, step] for step in steps] for name in versions)
        wall = sum(cost.seconds for cost in old) / sum(cost.seconds for cost in new)
        cpu = sum(cost.cpu for cost in old) / sum(cost.cpu for cost in new)
        print(f"  {' plus '.join(steps)}: {wall:.2f} times the speed of {COMMIT}, {cpu:.2f} by CPU time (bar {bar})")
