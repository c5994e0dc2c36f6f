"""Which claim is the answer: what is marked as such, else the result of the last chain, else the one value."""

import re
from collections.abc import Iterator, Sequence

from grader.errors import Unreadable, quote
from grader.reading.claims import Claim, Notation
from grader.reading.clauses import Clause, Role, check_affirmed
from grader.reading.english import found, pattern, phrases
from grader.reading.steps import same, uses
from grader.reading.vetoes import check_claim, check_later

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
    check_claim(final)
    later = parts[parts.index(final.clause) + 1 :]
    check_later(later)
    choice.check_last_word(
        final, [group[-1] for clause, group in zip(parts, claims, strict=True) if group and clause in later]
    )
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
            if rival := next((claim for claim in marked[:-1] if not same(claim.result, marked[-1].result)), None):
                raise _several(rival, marked[-1], "Give exactly one.")
            earlier = [claim for claim in results[: results.index(marked[-1])] if same(claim.result, marked[-1].result)]
            return _continued(earlier[-1], marked[-1]) if earlier else marked[-1]
        final = self._last(results, start)
        named = [claim for claim in results if self._is_named(claim)]
        if named and not self._is_named(final) and _label(final) and not self._leads_to(named[-1], results):
            return final if same(named[-1].result, final.result) else named[-1]
        return final

    def check_last_word(self, final: Claim, later: list[Claim]) -> None:
        """A sentence that opens like a reason may yet end in the answer: "Since 100 is off he pays 1100"."""
        for claim in later:
            is_new = not same(claim.result, final.result) and not self._uses(final, claim)
            if claim.clause.role == Role.REMARK and claim.clause.opens_sentence and final.is_calculated and is_new:
                raise _several(final, claim)

    def _of_clause(self, group: list[Claim], earlier: list[Claim]) -> Claim:
        """The value that a clause is about. If that is not clear, the claim carries the fault."""
        # In "with α = 2 we get 0.8", the equation only sets a symbol.
        equated = [c for c in group if c.is_calculated or re.search(r"(?:\w\w|\d|\)) ?[=~]$", c.before)]
        if equated:
            return equated[-1]
        if len(group) > 1 and group[0].is_stated and re.match(r"[<>≤≥]", group[0].after):
            return group[0]  # "p = 0.099 > 0.05"
        if not found(group[0].clause.text, "alternatives") and not any(re.match(r"and \d", c.after) for c in group):
            for likelier in self._likelier(group, earlier):
                group = [claim for claim in group if claim in likelier] or group
        if all(same(claim.result, group[-1].result) for claim in group[:-1]):
            return group[-1]
        fault = group[-1].result.fault or str(_several(group[-2], group[-1]))
        return group[-1]._replace(chain=(group[-1].result._replace(fault=fault),))

    def _likelier(self, group: list[Claim], earlier: list[Claim]) -> Iterator[list[Claim]]:
        """Signs that a value is the one that its clause is about, the surest first."""
        seen = {value.number for claim in earlier for value in claim.chain}
        yield [claim for claim in group if self._is_borne_out(claim)]
        yield [claim for claim in group if claim.is_stated and not claim.after]
        yield [claim for claim in group if earlier and same(earlier[-1].result, claim.result)]
        yield [claim for claim in group if not _is_count(claim)]
        yield [claim for claim in group if claim.is_stated and not pattern(r"<<counting>>$").search(claim.before)]
        yield [claim for claim in group if earlier and claim.result.number not in seen]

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
        is_a_margin = found(claim.after, "comparisons") and self._uses(final, claim)
        if is_a_margin or found(claim.before, "comparisons") or pattern("<<multiples>>").match(claim.after):
            return not final.result.fault
        if claim.is_calculated or claim.is_bare or claim.clause.role == Role.CONCLUSION or final.result.fault:
            return False
        if self._is_named(claim) or self._is_borne_out(claim):
            return False
        if claim.clause.line == final.clause.line and claim.clause.opener == ", " and not claim.is_stated:
            if claim.before or (_is_count(claim) and not _is_count(final)):
                return True
        if claim.result.fault:
            return final.is_bare and not claim.is_stated and not (final.is_calculated and _is_count(final))
        return self._uses(final, claim) and (
            len(claim.before.split()) > 1 or not final.is_calculated or not _is_count(final)
        )

    def _competes(self, claim: Claim, final: Claim) -> bool:
        """Whether `claim` is another answer, and no further step."""
        if claim.clause.role == Role.CONCLUSION or self._uses(claim, final) or claim.result.fault or final.result.fault:
            return False
        if _label(claim) and _label(claim) == _label(final) and not claim.is_calculated:
            return True
        is_unnamed = not _label(final) or self._is_named(final)
        return claim.is_bare and not claim.is_calculated and is_unnamed and not final.after

    def _uses(self, claim: Claim, other: Claim) -> bool:
        number = other.result.number
        return number is not None and any(uses(value, number, self._notation) for value in claim.chain)

    def _leads_to(self, claim: Claim, results: list[Claim]) -> bool:
        return any(self._uses(later, claim) for later in results[results.index(claim) + 1 :])

    def _is_marked(self, claim: Claim, later: list[Claim]) -> bool:
        """Students also write "Answer:" before all of their working."""
        if claim.clause.role != Role.MARKED or (later and _label(claim)):
            return False
        return not any(other.clause.role == Role.CONCLUSION and self._uses(other, claim) for other in later)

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
    if not claim.is_stated:
        return []
    words = re.findall(r"[^\W_]+", re.split(r"[=:~]", claim.before.lower().replace("_", "").replace("'s", ""))[0])
    return words if words == ["a"] else [word for word in words if word not in phrases("filler", "copulas", "roughly")]


def _is_count(claim: Claim) -> bool:
    return claim.result.number is not None and claim.result.number.denominator == 1 and "%" not in claim.result.text


def _is_restated(first: Claim, second: Claim) -> bool:
    a, b = first.result.number, second.result.number
    return a is not None and b is not None and same(first.result, second.result) and abs(a - b) * 20 <= abs(a)


def _continued(earlier: Claim, claim: Claim) -> Claim:
    """`claim` says the same as `earlier`, perhaps with fewer digits."""
    check_claim(earlier)
    return claim if claim.is_calculated else claim._replace(chain=(*earlier.chain, claim.result))


def _several(first: Claim, second: Claim, remedy: str = _MARK_IT) -> Unreadable:
    both = f"{quote(first.result.text)} and {quote(second.result.text)}"
    return Unreadable(f"There is more than one answer here: {both}. {remedy}")
