"""Which statement is the answer: what is marked as such, else the result of the last chain, else the one value."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial

from grader.errors import Unreadable, quote
from grader.reading.beside.labels import names_the_part
from grader.reading.beside.surroundings import check_its_clause, check_surroundings
from grader.reading.clauses import Clause, Role, check_affirmed
from grader.reading.english import found, pattern, phrases
from grader.reading.rules import PERSON, rule
from grader.reading.statements import Statement
from grader.reading.steps import same, uses
from grader.reading.values import Notation

_MARK_IT = "Put “Answer:” before the one that counts."
_GIVE_ONE = "Give exactly one."
_Sign = Callable[[Statement], bool]  # that a value is the one that its clause is about


def final_statement(clauses: Sequence[Clause], groups: Sequence[list[Statement]], notation: Notation) -> Statement:
    """`groups` are the statements of each clause. Raises Unreadable."""
    everything = [statement for group in groups for statement in group]
    if not everything:
        check_affirmed(" ".join(f"{clause.opener} {clause.text}" for clause in clauses))
        words = quote(" ".join(clause.text for clause in clauses))
        wanted = f"a formula in {', '.join(notation.names)}" if notation.names else "a number, like 0.75 or 3/4"
        raise Unreadable(f"There is no value in {words}. Give {wanted}.")
    main = [group for group in groups if group and group[0].clause.role != Role.REMARK]
    reasons = [statement for statement in everything if statement.clause.role == Role.REMARK]
    if not main:
        _only_a_remark(clauses, everything[-1])
        main, reasons = [group for group in groups if group], []
    choice = _Choice(notation, clauses, [reason for reason in reasons if reason.is_calculated])
    final = choice.among(main)
    if final.clause.around:
        final = _in_its_sentence(final)
    check_surroundings(final, clauses, everything, notation, is_borne_out=choice.is_borne_out(final))
    for group in groups[clauses.index(final.clause) + 1 :]:
        if group:
            choice.reason_that_ends_elsewhere(final, group[-1])
    return final


@rule(takes={"vs 0.5": PERSON, "assuming 0.5": PERSON}, leaves={"because 2/4 = 0.5": "1/2", "e.g. 0.5": "1/2"})
def _only_a_remark(clauses: Sequence[Clause], last: Statement) -> None:
    """A reason may be all that there is, if it states a value."""
    check_affirmed(" ".join(f"{clause.opener} {clause.text}" for clause in clauses))
    opener = last.clause.opener.strip(" ,.")
    if not last.is_stated and opener not in ("", "(") and not found(opener, "examples", "harmless", "roughly"):
        raise Unreadable(f"With {quote(opener)} it is not clear that this is the answer. Give the answer alone.")


@rule(takes={r"It is not \boxed{0.5}": PERSON, r"It is \boxed{0.5} in all": "1/2"}, leaves={"Answer: 0.5": "1/2"})
def _in_its_sentence(boxed: Statement) -> Statement:
    """A box marks the answer, but the words that touch it still count."""
    assert boxed.clause.around
    before, after = boxed.clause.around
    return boxed._replace(before=boxed.before or before, after=boxed.after or after, is_boxed=True)


class _Choice:
    def __init__(self, notation: Notation, clauses: Sequence[Clause], reasons: list[Statement]) -> None:
        self._notation, self._clauses, self._reasons = notation, clauses, reasons

    def among(self, groups: list[list[Statement]]) -> Statement:
        results: list[Statement] = []
        for group in groups:
            results.append(self._of_clause(group, results))
        if marked := self._marked_as_the_answer(results):
            return marked
        # Before the last calculation, values may stand side by side without being answers.
        start = max((at for at, statement in enumerate(results) if statement.is_calculated), default=0)
        for at in range(start, len(results)):
            _alternatives(results[at - 1] if at else None, results[at])
        final = self._last_result(results, start) or results[start]
        final = self._answer_and_then_working(results, final) or final
        return self._labelled_with_the_parts_name(final, results) or final

    # The marked answer

    @rule(
        takes={"Answer: 0.5\n2 + 2 = 4": "1/2", "It is 4 or 5 by the rule.\nAnswer: 5": "5", "Answer: 5 or 4": PERSON},
        leaves={"Answer: TP = 2, so P = 2/4": "1/2"},
    )
    def _marked_as_the_answer(self, results: list[Statement]) -> Statement | None:
        """What follows "Answer:", or is boxed, outranks the working before it."""
        places = [at for at, statement in enumerate(results) if self._is_marked(statement, results[at + 1 :])]
        if not places:
            return None
        final, later = results[places[-1]], results[places[-1] + 1 :]
        for at in places[:-1]:
            if not same(results[at].result, final.result):
                raise _several(results[at], final, _GIVE_ONE)
        for at, statement in enumerate(later):
            if _is_offered_instead(statement, final, is_next=not at):
                _alternatives(final, statement)
            is_listed_with_it = not at and statement.is_bare and statement.clause.line == final.clause.line
            if is_listed_with_it and not statement.is_calculated and not same(final.result, statement.result):
                raise _several(final, statement, _GIVE_ONE)
        if later and not same(final.result, later[-1].result) and self._is_a_conclusion(later[-1]):
            raise _several(final, later[-1], _GIVE_ONE)
        earlier = [statement for statement in results[: places[-1]] if same(statement.result, final.result)]
        return _continued(earlier[-1], final) if earlier else final

    def _is_marked(self, statement: Statement, later: list[Statement]) -> bool:
        """Students also write "Answer:" before all of their working."""
        if statement.clause.role != Role.MARKED:
            return False
        if later and _label(statement) and not statement.clause.around:
            return False
        return not any(other.clause.role == Role.CONCLUSION and self._uses(other, statement) for other in later)

    def _is_a_conclusion(self, statement: Statement) -> bool:
        """Whether its sentence opens with "so" or "therefore", and it gives a value that is no symbol's."""
        if statement.is_calculated or "=" in statement.before or statement.result.fault:
            return False
        for clause in reversed(self._clauses[: self._clauses.index(statement.clause) + 1]):
            if clause.opens_sentence:
                return bool(found(clause.opener, "inferences"))
        return False

    # One value for each clause

    def _of_clause(self, group: list[Statement], earlier: list[Statement]) -> Statement:
        """The value that a clause is about. If that is not clear, the statement carries the fault."""
        if len(group) == 1:
            return group[0]
        if chosen := _equation_in_a_clause(group) or _compared_with_another(group):
            return chosen
        is_a_list = found(group[0].clause.text, "alternatives") or re.match(r"and \d", group[0].after)
        if not is_a_list:
            for likelier in self._likelier(group, earlier):
                group = likelier or group
        if all(same(statement.result, group[-1].result) for statement in group[:-1]):
            return group[-1]
        fault = group[-1].result.fault or str(_several(group[-2], group[-1]))
        return group[-1]._replace(chain=(group[-1].result._replace(fault=fault),))

    def _likelier(self, group: list[Statement], earlier: list[Statement]) -> Iterator[list[Statement]]:
        """The group, narrowed by each sign that a value is the one that its clause is about, the surest first."""
        signs: list[_Sign] = [_is_of_the_right_kind, self.is_borne_out, _ends_its_clause_as_stated]
        if earlier:
            signs.append(partial(_repeats, earlier[-1]))
        signs += [_is_no_count, _is_stated_without_counting]
        if earlier:
            signs += [partial(_is_new, earlier), partial(self._is_no_operand_of, earlier[-1])]
        for sign in signs:
            group = list(filter(sign, group)) or group
            yield group

    def _is_no_operand_of(self, calculation: Statement, statement: Statement) -> bool:
        return not self._uses(calculation, statement)

    def is_borne_out(self, statement: Statement) -> bool:
        """As 10 is in "10 a week, because 70/7 = 10"."""
        on_its_line = (reason for reason in self._reasons if reason.clause.line == statement.clause.line)
        return any(same(reason.result, statement.result) for reason in on_its_line)

    # The last result

    @rule(takes={"N = 4\nP = 0.5": "1/2", "2/4 = 0.5\nSo it is 50%": "1/2"}, leaves={"P = 2/4 = 0.5": "1/2"})
    def _last_result(self, results: list[Statement], start: int) -> Statement | None:
        """From the last calculation on, each later value is the answer, unless it only explains the one before."""
        final, doubt = results[start], None
        for statement in results[start + 1 :]:
            if not statement.result.fault and same(final.result, statement.result):
                final, doubt = _continued(final, statement), None
                continue
            try:
                is_beside_the_point = self._comparison(statement, final) or self._only_explains(statement, final)
            except Unreadable as error:  # a later result may settle it
                is_beside_the_point, doubt = True, error
            if not is_beside_the_point:
                self._second_answer(statement, final)
                final, doubt = statement, None
        if doubt:
            raise doubt
        return None if final is results[start] else final

    @rule(takes={"48 + 24 = 72\nThat is 24 more than in April": "72"}, leaves={"48 + 24 = 72\nShe has 72": "72"})
    def _comparison(self, statement: Statement, final: Statement) -> bool:
        """A later value that the result is only compared with is no answer."""
        is_a_margin = found(statement.after, "comparisons") and self._uses(final, statement)
        is_compared = found(statement.before, "comparisons") or pattern("<<multiples>>").match(statement.after)
        return bool(is_a_margin or is_compared) and not final.result.fault

    def _only_explains(self, statement: Statement, final: Statement) -> bool:
        if final.result.fault or statement.clause.role == Role.CONCLUSION or self._is_a_conclusion(statement):
            return False
        if statement.result.measures_something_else and not final.result.measures_something_else:
            return _quantity_of_another_kind(statement, final)
        if statement.is_bare or self._is_named(statement) or self.is_borne_out(statement):
            return False
        return (
            _detail_after_a_comma(statement, final)
            or _symbols_in_a_later_sentence(statement, final)
            or self._where_a_number_came_from(statement, final)
        )

    @rule(
        takes={"2/4 = 0.5. There are 4 predictions": "1/2", "40 + 5 = 45 laps.\nI will swim 40 laps.": PERSON},
        leaves={"40 + 5 = 45 laps.\nSo I will swim 40 laps.": "40"},
    )
    def _where_a_number_came_from(self, statement: Statement, final: Statement) -> bool:
        """A later value may only say where a number in the result came from."""
        if statement.result.fault or not self._uses(final, statement):
            return False
        if not _is_a_counted_result(final):
            return True
        if len(statement.before.split()) < 2 or "=" in statement.before:
            return False
        if statement.clause.opener.strip(", ") != "and":
            raise _several(final, statement)
        return True

    @rule(takes={"0.4\n0.5": PERSON, "P = 0.4\nP = 0.5": PERSON}, leaves={"N = 4\nP = 0.5": "1/2"})
    def _second_answer(self, statement: Statement, final: Statement) -> None:
        """Two bare values, or two with one label, are two answers."""
        if statement.clause.role == Role.CONCLUSION or self._uses(statement, final):
            return
        if statement.result.fault or final.result.fault or final.result.measures_something_else:
            return
        has_its_label = _label(statement) and _label(statement) == _label(final)
        is_unnamed = not _label(final) or self._is_named(final)
        if has_its_label or (statement.is_bare and is_unnamed and not final.after):
            raise _several(final, statement)

    @rule(takes={"0.5\nTP = 2, FP = 2": "1/2", "0.5\n3/4 = 0.75": PERSON}, leaves={"4\n2/4 = 0.5": "1/2"})
    def _answer_and_then_working(self, results: list[Statement], final: Statement) -> Statement | None:
        """A bare value at the start is the answer, if the working after it does not end in another."""
        first = results[0]
        is_opening = first.is_bare and not first.is_calculated and not first.result.fault
        is_opening = is_opening and (first.clause.role != Role.CONCLUSION or first.clause == self._clauses[0])
        if not is_opening or final is first or first.result.measures_something_else:
            return None
        if same(first.result, final.result) or self._leads_to(first, results):
            return None
        if final.is_a_count and not first.is_a_count and final.clause.role != Role.CONCLUSION:
            return first
        raise _several(first, final)

    @rule(
        takes={"precision = 0.75, recall = 0.5": "3/4"},
        leaves={"recall = 0.5, precision = 0.75": "3/4"},
        part={"ask": "What is the precision?"},
    )
    def _labelled_with_the_parts_name(self, final: Statement, results: list[Statement]) -> Statement | None:
        """Among labelled values, the answer is the one whose label is what the part asks for."""
        if len(results) == 1 or not _label(final) or self._is_named(final):
            return None
        named = [statement for statement in results if self._is_named(statement)]
        if not named or self._leads_to(named[-1], results):
            return None
        return None if same(named[-1].result, final.result) and not self._has_a_name(final) else named[-1]

    @rule(takes={"600*2 = 1200\nSince 100 is off he pays 1100": PERSON}, leaves={"600*2 = 1200, since 2 go": "1200"})
    def reason_that_ends_elsewhere(self, final: Statement, later: Statement) -> None:
        """A later sentence that opens like a reason may yet end in the answer."""
        is_a_reason = later.clause.role == Role.REMARK and later.clause.opens_sentence
        is_new = not same(later.result, final.result) and not self._uses(final, later)
        if is_a_reason and is_new and final.is_calculated and final.clause.role != Role.MARKED:
            raise _several(final, later)

    def _uses(self, statement: Statement, other: Statement) -> bool:
        number = other.result.digits.number
        return number is not None and any(uses(value, number, self._notation) for value in statement.chain)

    def _leads_to(self, statement: Statement, results: list[Statement]) -> bool:
        return any(self._uses(later, statement) for later in results[results.index(statement) + 1 :])

    def _is_named(self, statement: Statement) -> bool:
        """Whether its label is the part's own name, the first letter of that, or the statistic that it asks for."""
        label, name = _label(statement), self._notation.question.name.lower().split("_")
        if not label:
            return False
        if label == [name[-1][:1]] or (name[-1] in label and {*label} <= {*name}):
            return True
        return len(label) == 1 and names_the_part(re.split("[=:~]", statement.before)[0], self._notation.question)

    def _has_a_name(self, statement: Statement) -> bool:
        return len(_label(statement)) == 1 and self._notation.question.is_known


def _is_of_the_right_kind(statement: Statement) -> bool:
    return not statement.result.measures_something_else


def _ends_its_clause_as_stated(statement: Statement) -> bool:
    return statement.is_stated and not statement.after


def _repeats(previous: Statement, statement: Statement) -> bool:
    return same(previous.result, statement.result)


def _is_no_count(statement: Statement) -> bool:
    return not statement.is_a_count


def _is_stated_without_counting(statement: Statement) -> bool:
    return statement.is_stated and not pattern(r"<<counting>>$").search(statement.before)


def _is_new(earlier: list[Statement], statement: Statement) -> bool:
    return all(value.number != statement.result.number for other in earlier for value in other.chain)


@rule(
    takes={"2.5 m. The load is 3 kg": "2.5 m"}, leaves={"The load is 3 kg. It moves 2.5 m": "2.5 m"}, part={"unit": "m"}
)
def _quantity_of_another_kind(statement: Statement, final: Statement) -> bool:
    """After a result in the part's unit, a value that measures something else is no answer."""
    is_in_the_parts_unit = final.result.measure is not None and not final.result.measures_something_else
    return is_in_the_parts_unit and statement.result.measures_something_else


@rule(
    takes={"0.5, 4 predictions": "1/2", "12, nicht 4 apples": PERSON},
    leaves={"2/4 = 0.5. There are 4 predictions": "1/2"},
)
def _detail_after_a_comma(statement: Statement, final: Statement) -> bool:
    """A count or a plain phrase after a comma only adds to the result."""
    is_after_a_comma = statement.clause.line == final.clause.line and statement.clause.opener == ", "
    if not is_after_a_comma or statement.is_stated:
        return False
    if statement.is_a_count and not final.is_a_count:
        return True
    if not statement.before:
        return False
    is_plain = pattern("<<filler|places|harmless>>").match(statement.before)
    if not is_plain or len(re.findall(r"[\d.]*\d", statement.clause.text)) > 1:
        raise _several(final, statement)
    return True


@rule(takes={"0.5\nWe use N - 1 here": "1/2"}, leaves={"P = 0.5\nWe use N - 1 here": PERSON})
def _symbols_in_a_later_sentence(statement: Statement, final: Statement) -> bool:
    """After a bare answer, a sentence may hold mathematics that has no value."""
    is_in_a_sentence = len(statement.clause.text.split()) > 2 and not statement.is_stated
    return bool(statement.result.fault) and is_in_a_sentence and final.is_bare and not _is_a_counted_result(final)


def _is_a_counted_result(statement: Statement) -> bool:
    return statement.is_calculated and statement.is_a_count


@rule(takes={"With α = 2 we get 3*4 = 12": "12"}, leaves={"With α = 2 we get 0.82": "0.82"})
def _equation_in_a_clause(group: list[Statement]) -> Statement | None:
    """Of a clause's values, the result of an equation counts. One that only sets a symbol does not."""
    equated = [s for s in group if s.is_calculated or re.search(r"(?:\w\w|\d|\)) ?[=~]$", s.before)]
    return equated[-1] if equated else None


@rule(takes={"p = 0.099 > 0.05": "0.099"}, leaves={"0.099 > 0.05": PERSON})
def _compared_with_another(group: list[Statement]) -> Statement | None:
    """A stated value may go on to be compared with another."""
    return group[0] if group[0].is_stated and re.match(r"[<>≤≥]", group[0].after) else None


@rule(takes={"0.5 or 0.4": PERSON, "maybe 0.5": PERSON}, leaves={"1/2 or 50%": "1/2"})
def _alternatives(before: Statement | None, statement: Statement) -> None:
    """After "or" and "maybe", only the same value may come again."""
    if statement.clause.role != Role.ALTERNATIVE:
        return
    if before is None:
        check_affirmed(statement.clause.opener)
        return
    first, second = before.result.number, statement.result.number
    is_close = first is not None and second is not None and abs(first - second) * 20 <= abs(first)
    if not is_close or not same(before.result, statement.result):
        raise _several(before, statement, _GIVE_ONE)


def _is_offered_instead(later: Statement, marked: Statement, *, is_next: bool) -> bool:
    """After a marked answer, an "or" within a sentence is working, and "Alternatively" starts another method."""
    opener = later.clause.opener.strip(",. ").lower()
    if is_next and later.clause.line == marked.clause.line and opener != "alternatively":
        return True
    if opener in ("or", "alternatively"):
        return later.clause.opens_sentence and later.is_bare and not later.is_calculated
    return True


def _label(statement: Statement) -> list[str]:
    if not statement.is_stated:
        return []
    first_member = re.split(r"[=:~]", statement.before.lower().replace("_", "").replace("'s", ""))[0]
    words = re.findall(r"[^\W_]+", first_member)
    return words if words == ["a"] else [word for word in words if word not in phrases("filler", "copulas", "roughly")]


def _continued(earlier: Statement, statement: Statement) -> Statement:
    """`statement` says the same as `earlier`, perhaps with fewer digits."""
    if statement.clause.role != Role.MARKED and not earlier.result.fault:
        check_its_clause(earlier)
    if statement.is_calculated or earlier.result.fault:
        return statement
    return statement._replace(chain=(*earlier.chain, statement.result), is_restated=True)


def _several(first: Statement, second: Statement, remedy: str = _MARK_IT) -> Unreadable:
    both = f"{quote(first.result.with_unit)} and {quote(second.result.with_unit)}"
    return Unreadable(f"There is more than one answer here: {both}. {remedy}")
