"""When an entrant's work is due."""

from collections.abc import Iterable
from dataclasses import replace
from datetime import datetime
from fractions import Fraction

from grader.classes.roster.entrant import Entrant
from grader.classes.roster.roster import Roster
from grader.courses.assignment import Terms


def terms_of(entrant: Entrant, roster: Roster, terms: Terms) -> Terms:
    """A re-sit has a due date of its own, or none."""
    if not entrant.is_resit:
        return terms
    resit = roster.resit_terms(entrant)
    if resit and resit.due:
        due = datetime.fromisoformat(resit.due)
        return replace(terms, due=due, zone=terms.zone or due.tzinfo)
    return replace(terms, due=None, penalty=Fraction(0))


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
    own = [ruling.value for ruling in roster.rulings(entrant.id, "extension")]
    granted = [*own, *accommodations(entrant, roster, terms), *dates_in_the_lms(entrant, roster), *from_moodle]
    return max(filter(None, granted), key=terms.seconds, default="")
