"""How a class and a term stand."""

from collections import Counter
from datetime import datetime
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

from flask import abort, request

from grader.classes import service
from grader.classes.decisions.window import Stage
from grader.classes.results import class_report as reporting
from grader.classes.results.following import follow_up
from grader.classes.results.gate import Gate, require_current
from grader.classes.results.outcome import Outcome
from grader.classes.results.publish import CLASS_REPORT, publish, survey
from grader.classes.results.sittings import lessons_of, tries_of
from grader.classes.store.facts import EVERYONE
from grader.term.book import Book, book_of
from grader.term.output import term_page
from grader.web.staff.desk import Desk, Desks
from grader.web.student.state import current_sitting, on_the_clock
from grader.web.visit import Page, Visit


class Row(NamedTuple):
    outcome: Outcome
    variant: str
    step: str  # how far they are with their current sitting
    answered: int  # in their draft
    when: datetime | None
    word: str  # the instructor's, on their reports
    parts: int
    ends: datetime | None  # while their clock runs


def classes(visit: Visit, desks: Desks) -> Page:
    rows = []
    for served in visit.site.classes.values():
        with (desk := desks.of(served)).lock:
            desk.visit, room = visit, desk.room
            room.refresh()
            waiting = sum(total - done for done, total in desk.progress().values())
            appeals = sum(not each.reply for each in service.list_appeals(room, visit.staff_actor()))
            rows.append((request.script_root + served.base, room.assignment, waiting, appeals))
    return visit.page(
        visit.site.templates, "site/classes.html", title=visit.site.title, rows=rows, fault=visit.site.fault
    )


def progress(desk: Desk) -> Page:
    room, gate, rows = desk.room, Gate(desk.room), []
    drafts = room.drafts.overview() if room.has_drafts else {}
    for outcome in desk.queue.standings:
        entrant = current_sitting(room, outcome.student)
        handed, (answered, time) = room.inbox.of(entrant), drafts.get(entrant.variant, (0, ""))
        step = "started" if answered or handed.started else "not started"
        if handed.terms.on_paper:
            step = "on paper"
        ends = handed.window.ends if room.stage_of(entrant) is Stage.OPEN else None
        if not ends and (attempt := next(reversed(handed.attempts or handed.refused), None)):
            step, time = "draft counted" if attempt.arrival.on_site == "draft" else "handed in", attempt.handed_in
        when = on_the_clock(room, entrant, time) if time else None
        word, parts = gate.word_on(outcome.student.id), len(room.assignment_of(entrant).points)
        rows.append(Row(outcome, outcome.entrant.variant, step, answered, when, word, parts, ends))
    return desk.page(
        "progress.html",
        rows=rows,
        steps=Counter(row.step for row in rows if row.outcome.state not in ("excused", "withdrawn")),
        word=gate.word_on(EVERYONE),
        has_due=room.assignment.terms.due is not None,
        still_working=gate.still_working,
    )


def sittings(desk: Desk) -> Page:
    standings = desk.queue.standings
    everyone = [tries_of(outcome, standings) for outcome in standings if outcome.state not in ("excused", "withdrawn")]
    return desk.page("sittings.html", everyone=everyone, lessons=lessons_of(everyone))


def _with_a_way_back(page: str, address: str) -> str:
    """These pages are also written as files, so they have no links to the site of their own."""
    return page.replace("<main>", f'<main>\n<p class="screen"><a href="{quote(address)}">Back to the site</a></p>', 1)


def class_report(visit: Visit) -> Page:
    with visit.served.room(files_too=True) as room:
        follow_up(room)
        publish(room, found := survey(room))
        return _with_a_way_back(reporting.class_report(found.tally), f"{visit.base}/queue")


def term_book(visit: Visit) -> Book:
    if (term := visit.site.term) is None:
        abort(404, "This site serves one class, and no term.")
    people = visit.site.read_people()
    with visit.site.rooms() as rooms:
        for room in rooms.values():
            require_current(room)
        return book_of(term, rooms, people, datetime.now().astimezone())


def term(visit: Visit) -> Page:
    bases = {served.folder: request.script_root + served.base for served in visit.site.classes.values()}

    def link(path: str | Path) -> str:
        file = Path(path)
        is_the_classes = file.name == CLASS_REPORT and file.parent in bases
        return quote(f"{bases[file.parent]}/report" if is_the_classes else f"{bases[file.parents[1]]}/as/{file.stem}/")

    return _with_a_way_back(term_page(term_book(visit), visit.site.templates, link), f"{request.script_root}/")
