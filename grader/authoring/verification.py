"""Finding an exercise's faults and weak parts by trying many variants of it."""

import hashlib
import json
import os
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from fractions import Fraction
from functools import lru_cache, partial
from pathlib import Path
from typing import NamedTuple

from grader.authoring.checks import CHECKS, Sample
from grader.authoring.guessing import Guessing, guessing
from grader.authoring.tutoring import Tutoring, blind_sheets, carried_share, tutoring
from grader.courses.course import Course
from grader.courses.spec import ExerciseSpec
from grader.courses.terms import Terms
from grader.courses.variant import ORIGINAL, Variant, draw_question
from grader.errors import CourseError, Failure, GraderError
from grader.rendering.sheets import key_file, sheet_files
from grader.workers.pool import Progress, Workers

WEAK = Fraction(1, 2)  # a part is weak if one answer earns more than this share, over all variants
_GUESSES = 4
_TUTORED = 20  # variants on which slips and fixed sheets are tried


class PartFigures(NamedTuple):
    name: str
    distinct: int
    guess: str
    share: Fraction


@dataclass
class Findings:
    name: str
    faults: dict[str, list[str]] = field(default_factory=dict)  # each with the variants that show it
    warnings: list[str] = field(default_factory=list)
    variants: int = 0
    redraws: Fraction = Fraction(0)
    is_fixed: bool = False
    parts: list[PartFigures] = field(default_factory=list)
    blind_share: Fraction = Fraction(0)
    explained: Fraction | None = None  # the share of simulated slips that are given a cause
    carried_sheet: dict[str, str] = field(default_factory=dict)  # the one that gets most by being consistent
    carried_share: Fraction = Fraction(0)
    tried: list[dict[str, dict[str, Fraction]]] = field(default_factory=list)  # by variant, part and guess: its credit
    # Of an assignment with checks or sittings
    terms: Terms | None = None
    guessing: Guessing | None = None

    @property
    def weak(self) -> list[PartFigures]:
        return [] if self.is_fixed or self.variants < 10 else [part for part in self.parts if part.share > WEAK]


class _Key(NamedTuple):
    shown: str
    fingerprint: str


class _Retrial(NamedTuple):
    digest: str
    credits: dict[str, dict[str, Fraction]]  # by part and guess
    carried: tuple[Fraction, ...] = ()  # for each fixed sheet
    fault: str = ""


class _Trial(NamedTuple):
    faults: list[str]
    draws: int = 1
    digest: str = ""
    keys: dict[str, _Key] = {}  # noqa: RUF012  # never changed
    tutored: Tutoring = Tutoring()
    sheets: tuple[dict[str, str], ...] = ()


def verify(folder: Path | None, name: str | None, count: int, progress: Progress) -> Iterator[Findings]:
    course = Course(folder)
    if name and name not in course and not name.endswith(".toml"):
        course.spec(name)
    assignments = {}
    for entry in [name] if name else course.names():
        try:
            assignments[entry] = course.named_by_instructor(entry)
        except CourseError as error:
            yield Findings(entry, {str(error): []})
    retried = [each for each in assignments.values() if each.terms.checks or each.terms.is_mastery]
    own = [each for entry, each in assignments.items() if name or isinstance(course.spec(entry), ExerciseSpec)]
    guesses = max([_GUESSES, *(each.terms.checks + 1 for each in retried)])
    found = {}
    with Workers(progress) as first, Workers(progress, fresh=True) as second:
        for exercise in dict.fromkeys(exercise for each in (*own, *retried) for exercise in each.exercises):
            found[exercise] = _verify(course, exercise, count, guesses, first, second)
            yield found[exercise]
    for each in retried:
        tried = {exercise: found[exercise].tried for exercise in each.exercises}
        if all(tried.values()):
            yield Findings(each.name, terms=each.terms, guessing=guessing(each, tried))


@contextmanager
def _another_hash_seed() -> Iterator[None]:
    """Fresh workers started inside order their sets unlike this process and its other workers."""
    before = os.environ.get("PYTHONHASHSEED", "random")
    os.environ["PYTHONHASHSEED"] = "1" if before == "2" else "2"
    try:
        yield
    finally:
        os.environ["PYTHONHASHSEED"] = before


def _warnings(spec: ExerciseSpec) -> Iterator[str]:
    for name, part in spec.parts.items():
        if part.rubric and (total := sum(item.points for item in part.rubric.values())) != part.points:
            yield f"parts.{name}: the rubric's points add up to {total}, and the part is worth {part.points}."


def _verify(course: Course, name: str, count: int, most_guesses: int, first: Workers, second: Workers) -> Findings:
    exercise = course.exercise(name)
    seeds = [str(number) for number in range(1, count + 1)]
    if exercise.spec.original:
        seeds.insert(0, ORIGINAL)
    findings, trials = Findings(name, warnings=list(_warnings(exercise.spec))), {}
    for seed, trial in first.map(name, partial(_try, course.folder, name), seeds, len(seeds)):
        if isinstance(trial, Failure):
            findings.faults[f"{exercise.solver_path}: {trial.value}"] = [seed]
            return findings
        for fault in trial.faults:
            findings.faults.setdefault(fault, []).append(seed)
        if trial.digest:
            trials[seed] = trial
        elif len(findings.faults) > 10 or (not trials and seed == "3"):
            return findings
    drawn = [trial for seed, trial in trials.items() if seed != ORIGINAL]
    if not drawn:
        return findings
    findings.variants = len(drawn)
    findings.redraws = 1 - Fraction(len(drawn), sum(trial.draws for trial in drawn))
    findings.is_fixed = len({tuple(trial.keys.items()) for trial in drawn}) == 1 and not exercise.solver_path.exists()
    findings.warnings += dict.fromkeys(warning for trial in drawn for warning in trial.tutored.warnings)
    if slips := sum(trial.tutored.slips for trial in drawn):
        findings.explained = Fraction(sum(trial.tutored.explained for trial in drawn), slips)
    sheets, carried = drawn[0].sheets, []
    guesses = {part: _likely_answers([trial.keys[part] for trial in drawn], most_guesses) for part in drawn[0].keys}
    with _another_hash_seed():
        for seed, outcome in second.map(
            name, partial(_try_again, course.folder, name, guesses, sheets), trials, len(trials)
        ):
            if isinstance(outcome, Failure) or outcome.fault:
                cause = outcome.value if isinstance(outcome, Failure) else outcome.fault
                fault = f"in a second process, which also marks other variants' keys as guesses: {cause}"
                findings.faults.setdefault(f"{exercise.solver_path}: {fault}", []).append(seed)
            elif outcome.digest != trials[seed].digest:
                fault = (
                    "the same seed gave two different variants. "
                    "Take all randomness from rng, and sort any set before use."
                )
                findings.faults.setdefault(f"{exercise.solver_path}: {fault}", []).append(seed)
            elif seed != ORIGINAL:
                if outcome.carried:
                    carried.append(outcome.carried)
                findings.tried.append(outcome.credits)
    for sheet, shares in zip(sheets, zip(*carried, strict=True), strict=False):
        if (share := sum(shares, Fraction(0)) / len(shares)) > findings.carried_share:
            findings.carried_sheet, findings.carried_share = sheet, share
    for part, texts in guesses.items():
        credits = {guess: sum(tried[part][guess] for tried in findings.tried) for guess in texts}
        guess, total = max(credits.items(), key=lambda item: item[1], default=("", 0))
        findings.parts.append(
            PartFigures(part, len({t.keys[part].shown for t in drawn}), guess, Fraction(total) / len(drawn))
        )
    worth = [Fraction(exercise.spec.parts[part.name].points) for part in findings.parts]
    findings.blind_share = sum((p.share * w for p, w in zip(findings.parts, worth, strict=True)), Fraction(0)) / (
        sum(worth) or 1
    )
    return findings


def _likely_answers(keys: list[_Key], most: int) -> list[str]:
    """The commonest keys, as they are and as they round."""
    example = {fingerprint: key for key, fingerprint in keys}
    common = [fingerprint for fingerprint, _ in Counter(fingerprint for _, fingerprint in keys).most_common(most)]
    return list(dict.fromkeys([*(example[fingerprint] for fingerprint in common), *common]))


_course = lru_cache(maxsize=1)(Course)


def _drawn(folder: Path | None, name: str, seed: str) -> tuple[Variant, int]:
    assignment = _course(folder).assignment(name)
    question, draws = draw_question(assignment.exercises[name], seed)
    return Variant(seed, assignment, {name: question}), draws


def _digest(sample: Sample) -> str:
    variant, view = sample.variant, sample.view
    whole = json.dumps(variant.data) + sheet_files(variant, view=view)["answers.txt"] + key_file(variant, view=view)
    return hashlib.sha256(whole.encode()).hexdigest()


def _try(folder: Path | None, name: str, seed: str) -> _Trial:
    faults: list[str] = []
    try:
        variant, draws = _drawn(folder, name, seed)
        sample = Sample.of(variant)
        question, spec = sample.question, sample.question.exercise.spec_path
        for check in CHECKS:
            faults += [fault if str(spec.parent.parent) in fault else f"{spec}: {fault}" for fault in check(sample)]
        keys = {}
        for part, item in question.spec.parts.items():
            if not item.own.by_person:
                form, value = question.form(part), question.key(part).value
                keys[part] = _Key(form.show(value), form.fingerprint(value))
        trial = _Trial(list(dict.fromkeys(faults)), draws, _digest(sample), keys)
        if _is_tutored(seed):
            return trial._replace(tutored=tutoring(sample), sheets=tuple(blind_sheets(question)))
        return trial
    except GraderError as error:
        return _Trial([*faults, str(error)])


def _is_tutored(seed: str) -> bool:
    return seed != ORIGINAL and int(seed) <= _TUTORED


def _try_again(
    folder: Path | None, name: str, guesses: dict[str, list[str]], sheets: tuple[dict[str, str], ...], seed: str
) -> _Retrial:
    """The variant's digest in another process, and what each blind guess earns on it."""
    try:
        variant, _ = _drawn(folder, name, seed)
        digest = _digest(sample := Sample.of(variant))
        carried = tuple(carried_share(sample, sheet) for sheet in sheets if _is_tutored(seed))
    except GraderError as error:
        return _Retrial("", {}, fault=str(error))
    question = variant.questions[name]

    def credit(part: str, guess: str) -> Fraction:
        try:
            return question.judge(part, question.form(part).read(guess).value, question.key(part)).credit
        except GraderError:
            return Fraction(0)

    return _Retrial(
        digest, {part: {guess: credit(part, guess) for guess in texts} for part, texts in guesses.items()}, carried
    )
