"""Which claim is the answer: what is marked as such, else the result of the last chain, else the one value."""

import re
from collections.abc import Sequence

from grader.errors import Unreadable, quote
from grader.reading.claims import Claim, Notation
from grader.reading.clauses import Clause, Role, check_affirmed
from grader.reading.steps import same, uses
from grader.reading.wording import found, pattern, phrases

_MARK_IT = "Put “Answer:” before the one that counts."


def final_claim(parts: Sequence[Clause], claims: Sequence[list[Claim]], notation: Notation, name: str) -> Claim:
    """`claims` are those of each clause. Raises Unreadable."""
    main = [group for clause, group in zip(parts, claims, strict=True) if group and clause.role != Role.REMARK]
    remarks = [claim for group in claims for claim in group if claim.clause.role == Role.REMARK]
    if not main:  # a reason may be all that there is
        check_affirmed(" ".join(f"{clause.opener} {clause.text}" for clause in parts))
        main, remarks = [group for group in claims if group], []
    if not main:
        words = quote(" ".join(clause.text for clause in parts))
        wanted = f"a formula in {', '.join(notation.names)}" if notation.names else "a number, like 0.75 or 3/4"
        raise Unreadable(f"There is no value in {words}. Give {wanted}.")
    choice = _Choice(notation, name, [claim for claim in remarks if claim.is_calculated])
    final = choice.among(main)
    _check_words(final, parts)
    return final


class _Choice:
    def __init__(self, notation: Notation, name: str, reasons: list[Claim]) -> None:
        self._notation, self._name, self._reasons = notation, name.lower().split("_"), reasons

    def among(self, groups: list[list[Claim]]) -> Claim:
        results: list[Claim] = []
        for group in groups:
            results.append(self._of_clause(group, results))
        # Before the last calculation, values may stand side by side without being answers.
        start = max((at for at, claim in enumerate(results) if claim.is_calculated), default=0)
        for before, claim in list(zip([None, *results], results, strict=False))[start:]:
            if claim.clause.role == Role.ALTERNATIVE and not (before and _is_restated(before, claim)):
                if before:
                    raise _several(before, claim, "Give exactly one.")
                check_affirmed(claim.clause.opener)
        if marked := [c for at, c in enumerate(results) if self._is_marked(c, results[at + 1 :])]:
            if rival := next((claim for claim in marked if not same(claim.result, marked[-1].result)), None):
                if rival is not marked[-1]:
                    raise _several(rival, marked[-1], "Give exactly one.")
            earlier = [claim for claim in results[: results.index(marked[-1])] if same(claim.result, marked[-1].result)]
            return _continued(earlier[-1], marked[-1]) if earlier else marked[-1]
        final = self._last(results, start)
        named = [claim for claim in results if self._is_named(claim)]
        if named and not self._is_named(final) and _label(final) and not self._leads_to(named[-1], results):
            return final if same(named[-1].result, final.result) else named[-1]
        return final

    def _of_clause(self, group: list[Claim], earlier: list[Claim]) -> Claim:
        """The value that a clause is about. If that is not clear, the claim carries the fault."""
        # In "with α = 2 we get 0.8", the equation only sets a symbol.
        equated = [c for c in group if c.is_calculated or re.search(r"(?:\w\w|\d|\)) ?[=~]$", c.before)]
        if equated:
            return equated[-1]
        if len(group) > 1 and group[0].is_stated and re.match(r"[<>≤≥]", group[0].after):
            return group[0]  # "p = 0.099 > 0.05"
        seen = {value.number for claim in earlier for value in claim.chain}
        tests = [
            lambda claim: self._is_borne_out(claim),
            lambda claim: claim.is_stated and not claim.after,
            lambda claim: bool(earlier) and same(earlier[-1].result, claim.result),
            lambda claim: not _is_count(claim),
            lambda claim: claim.is_stated and not re.search(r"(?i)\bthere \w+$", claim.before),
            lambda claim: bool(earlier) and claim.result.number not in seen,
        ]
        if not found(group[0].clause.text, "alternatives"):
            for test in tests:
                group = list(filter(test, group)) or group
        if all(same(claim.result, group[-1].result) for claim in group[:-1]):
            return group[-1]
        fault = group[-1].result.fault or str(_several(group[-2], group[-1]))
        return group[-1]._replace(chain=(group[-1].result._replace(fault=fault),))

    def _last(self, results: list[Claim], start: int) -> Claim:
        first, final = results[0], results[start]
        is_opening = first.is_bare and not first.is_calculated and not self._leads_to(first, results)
        for claim in results[start + 1 :]:
            if not claim.is_calculated and same(final.result, claim.result) and not claim.result.fault:
                final = _continued(final, claim)
            elif self._explains(claim, final):
                continue
            elif self._competes(claim, final):
                raise _several(final, claim)
            else:
                final = claim
        if is_opening and not first.result.fault and final is not first and not same(first.result, final.result):
            # An answer, and then working that ends somewhere else.
            if _is_count(final) and not _is_count(first) and final.clause.role != Role.CONCLUSION:
                return first
            raise _several(first, final)
        return final

    def _explains(self, claim: Claim, final: Claim) -> bool:
        """Whether `claim` only says where a number in the answer came from, or compares the answer with it."""
        if re.search(r"\bthan\b", claim.before) or re.match(r"times (?:as|more|less|\w+er)\b", claim.after):
            return not final.result.fault
        if claim.is_calculated or claim.is_bare or claim.clause.role == Role.CONCLUSION or final.result.fault:
            return False
        if self._is_named(claim) or self._is_borne_out(claim):
            return False
        if claim.result.fault:
            return claim.result.number is not None or (final.is_bare and not claim.is_stated)
        return self._uses(final, claim) and (
            len(claim.before.split()) > 1 or not final.is_calculated or not _is_count(final)
        )

    def _competes(self, claim: Claim, final: Claim) -> bool:
        """Whether `claim` is another answer, and no further step."""
        if claim.clause.role == Role.CONCLUSION or self._uses(claim, final) or claim.result.fault:
            return False
        if _label(claim) and _label(claim) == _label(final) and not claim.is_calculated:
            return True
        is_unnamed = not _label(final) or self._is_named(final)
        return claim.is_bare and not claim.is_calculated and is_unnamed and not final.result.fault and not final.after

    def _uses(self, claim: Claim, other: Claim) -> bool:
        number = other.result.number
        return number is not None and any(uses(value, number, self._notation) for value in claim.chain)

    def _leads_to(self, claim: Claim, results: list[Claim]) -> bool:
        return any(self._uses(later, claim) for later in results[results.index(claim) + 1 :])

    def _is_marked(self, claim: Claim, later: list[Claim]) -> bool:
        """Students also write "Answer:" before all of their working."""
        is_step = any(self._uses(other, claim) and other.clause.role == Role.CONCLUSION for other in later)
        return claim.clause.role == Role.MARKED and not is_step and not (later and _label(claim))

    def _is_named(self, claim: Claim) -> bool:
        """Whether its label is the part's own name, or the first letter of that."""
        label = _label(claim)
        return bool(label) and (
            label == [self._name[-1][:1]] or (self._name[-1] in label and {*label} <= {*self._name})
        )

    def _is_borne_out(self, claim: Claim) -> bool:
        """As 10 is in "10 a week, because 70/7 = 10"."""
        return any(c.clause.line == claim.clause.line and same(c.result, claim.result) for c in self._reasons)


def _label(claim: Claim) -> list[str]:
    words = (
        re.findall(r"[^\W_]+", re.split(r"[=:~]", claim.before.lower().replace("_", ""))[0]) if claim.is_stated else []
    )
    return [
        word
        for word in words
        if word not in phrases("filler", "copulas", "roughly") or (word == "a" and len(words) == 1)
    ]


def _is_count(claim: Claim) -> bool:
    return claim.result.number is not None and claim.result.number.denominator == 1 and "%" not in claim.result.text


def _is_restated(first: Claim, second: Claim) -> bool:
    a, b = first.result.number, second.result.number
    return a is not None and b is not None and same(first.result, second.result) and abs(a - b) * 20 <= abs(a)


def _continued(earlier: Claim, claim: Claim) -> Claim:
    """`claim` says the same as `earlier`, perhaps with fewer digits."""
    _check_words(earlier, ())
    return claim if claim.is_calculated else claim._replace(chain=(*earlier.chain, claim.result))


def _several(first: Claim, second: Claim, remedy: str = _MARK_IT) -> Unreadable:
    both = f"{quote(first.result.text)} and {quote(second.result.text)}"
    return Unreadable(f"There is more than one answer here: {both}. {remedy}")


def _check_words(final: Claim, parts: Sequence[Clause]) -> None:
    """Refuse a value that the words around it deny, bound or change."""
    if final.result.fault:
        raise Unreadable(final.result.fault)
    if re.search(r"[=~]$", final.after):
        raise Unreadable(f"{quote(final.clause.text)} stops before the value. Write the value after the equals sign.")
    before = pattern(r"(?: ?<<roughly>>\.?)*$").sub("", final.before, count=1)
    is_compared = re.match(r"[<>≤≥≠]|!=", final.after) and not final.is_stated
    if is_compared or re.search(r"[<>≤≥≠]|!=", before if not final.is_calculated else before[-2:]):
        raise Unreadable("Give one value, not a range or an inequality.")
    later = parts[parts.index(final.clause) + 1 :] if final.clause in parts else ()
    asides = (clause.text for clause in later if clause.line == final.clause.line)
    changer = (
        (not final.is_calculated and pattern(r"<<before>>$").search(before))
        or pattern(r"<<after>>").match(final.after)
        or next(filter(None, map(pattern(r"<<after|changers>>|(?i:negative)").fullmatch, asides)), None)
        or (not final.is_calculated and "=" not in before and pattern("<<changers>>").search(final.clause.text))
    )
    if changer:
        raise Unreadable(f"{quote(changer[0])} changes the value beside it. Work that out, and give the result.")
    denial = (
        found(final.clause.text, "denials")
        or (pattern(r"<<negations>>(?: be| equal(?: to)?)? ?[=~]?$").search(before) or [""])[0]
    )
    check_affirmed(denial)
    if not final.is_calculated and "=" not in before:
        # "6 words were not found" denies nothing about the 6.
        is_about_it = pattern("<<copulas|negations|hedges>>|would|can|could|does").match(final.after)
        check_affirmed(f"{before} {final.after if is_about_it else found(final.after, 'hedges')}")
    for clause in later:
        if clause.role != Role.REMARK and (further := found(clause.text, "changers", "operations")):
            raise Unreadable(f"With {quote(further)} the working goes on after its last value. Give the result.")
        if clause.role == Role.ALTERNATIVE and pattern("<<after>>").match(f"or {clause.text}"):
            raise Unreadable("Give one value, not a range or an inequality.")
        if clause.role != Role.REMARK and pattern(r"<<negations>>|(?i:no|wrong|nope)").fullmatch(clause.text):
            raise Unreadable(f"{quote(clause.text)} takes something back. Delete what does not count.")
