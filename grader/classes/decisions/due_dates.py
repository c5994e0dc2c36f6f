"""When an entrant's work is due, and how long they have for it."""

from collections.abc import Iterable
from dataclasses import replace
from datetime import datetime, timedelta
from fractions import Fraction

from grader.classes.roster.entrant import Entrant
from grader.classes.roster.roster import Roster
from grader.classes.store.facts import EVERYONE
from grader.courses.terms import Terms


def terms_of(entrant: Entrant, roster: Roster, terms: Terms) -> Terms:
    if entrant.is_resit:
        terms = _of_a_resit(entrant, roster, terms)
    elif terms.penalty:
        terms = replace(terms, free_days=_free_days(entrant, roster))
    if not terms.time_limit or not (extra := _extra_time(entrant, roster, terms.time_limit)):
        return terms
    # The dates give way too, or extra time would be of no use in a quiz that closes when the others' time is up.
    closes = terms.closes and terms.after(terms.closes, extra)
    return replace(terms, time_limit=terms.time_limit + extra, grace=terms.grace + extra, closes=closes)


def _of_a_resit(entrant: Entrant, roster: Roster, terms: Terms) -> Terms:
    """It has a due date of its own, or none. If the assignment closes, the re-sit closes when it is due."""
    resit = roster.resit_terms(entrant)
    if resit and resit.due:
        due = datetime.fromisoformat(resit.due)
        return replace(terms, due=due, closes=terms.closes and due, zone=terms.zone or due.tzinfo)
    return replace(terms, due=None, closes=None, penalty=Fraction(0))


def _free_days(entrant: Entrant, roster: Roster) -> int:
    """The late days that the term has left for this class. A group can spend only those that every member has."""
    members = [member for member in roster.members(entrant) if roster.is_expected(member)]
    left = [sum(int(ruling.value) for ruling in roster.rulings(member.id, "late_days")) for member in members]
    return min(left, default=0)


def _extra_time(entrant: Entrant, roster: Roster, limit: timedelta) -> timedelta:
    """An accommodation's share of the limit, and the minutes that an instructor has added."""
    shares = (ruling for member in roster.members(entrant) for ruling in roster.rulings(member.id, "extra_time"))
    share = max((Fraction(ruling.value) for ruling in shares), default=Fraction(0))
    added = roster.rulings(entrant.id, "minutes") + ([] if entrant.is_resit else roster.rulings(EVERYONE, "minutes"))
    return limit * float(share) + timedelta(minutes=sum(int(ruling.value) for ruling in added))


def accommodations(entrant: Entrant, roster: Roster, terms: Terms) -> list[str]:
    """The dates that a term's extra days give. A group keeps those of a member who leaves: it may have used them."""
    granted = (ruling for member in roster.members(entrant) for ruling in roster.rulings(member.id, "extra_days"))
    return [terms.later_by(Fraction(ruling.value)) for ruling in granted]


def dates_in_the_lms(entrant: Entrant, roster: Roster) -> list[str]:
    """Those that its members' launches gave. An LMS knows nothing of re-sits."""
    members = [] if entrant.is_resit else roster.members(entrant)
    return [ruling.value for member in members for ruling in roster.rulings(member.id, "lms_due")]


def extension_of(entrant: Entrant, roster: Roster, terms: Terms, from_moodle: Iterable[str]) -> str:
    """The latest that anyone has granted, or nothing."""
    own = [ruling.value for ruling in roster.rulings(entrant.owner if entrant.is_own else entrant.id, "extension")]
    granted = [*own, *accommodations(entrant, roster, terms), *dates_in_the_lms(entrant, roster), *from_moodle]
    return max(filter(None, granted), key=terms.seconds, default="")
