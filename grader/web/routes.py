"""Every page of the site, with who may have it."""

from collections.abc import Callable, Collection
from typing import NamedTuple

from grader.answer_files.submission import MAX_FILE_SIZE
from grader.classes.service import Role
from grader.web.lms.routes import lms_view
from grader.web.server import MAX_REQUEST, MAX_UPLOAD
from grader.web.site import Site
from grader.web.staff import appeal_pages, correcting, downloads, overview, people_page, settling
from grader.web.staff.desk import Desk, Desks
from grader.web.student import feedback, handing_in, homework, starting, typing_page
from grader.web.student.practising import Practising
from grader.web.visit import Page, Visit

STUDENT, STAFF, INSTRUCTOR = {Role.STUDENT}, {Role.MARKER, Role.INSTRUCTOR}, {Role.INSTRUCTOR}
_WITH_A_FILE = 2 * MAX_FILE_SIZE  # a form carries it in base 64

_LMS_ACTIONS = "invite, register, deployments, unregister, rotate, tie, untie, roster, settle, unmatch"


class Route(NamedTuple):
    method: str
    rule: str
    roles: Collection[Role]
    view: Callable[..., Page]
    largest: int = MAX_REQUEST  # bytes


def routes_of(site: Site) -> list[Route]:
    desks, practising = Desks(), Practising()

    def home(visit: Visit) -> Page:
        if visit.account.role is Role.STUDENT:
            return homework.listing(visit)
        return overview.classes(visit, desks) if site.term else desks.view(Desk.home)(visit)

    to_read = [
        Route("GET", "/sheet", STUDENT, typing_page.sheet),
        Route("GET", "/receipt/<int(max=1000000000):number>", STUDENT, handing_in.receipt),
        Route("GET", "/feedback/<int(max=1000):sitting>", STUDENT, feedback.report),
    ]
    of_a_class = [
        *to_read,
        Route("GET", "/answers.txt", STUDENT, typing_page.blank_file),
        Route("POST", "/draft", STUDENT, typing_page.save),
        Route("POST", "/reading", STUDENT, typing_page.read),
        Route("POST", "/check", STUDENT, typing_page.check),
        Route("POST", "/start", STUDENT, starting.start_clock),
        Route("POST", "/new-sitting", STUDENT, starting.new_sitting),
        Route("GET", "/hand-in", STUDENT, handing_in.check_draft),
        Route("POST", "/upload", STUDENT, handing_in.check_upload, _WITH_A_FILE),
        Route("POST", "/hand-in", STUDENT, handing_in.confirm, _WITH_A_FILE),
        Route("POST", "/ask", STUDENT, feedback.ask),
        Route("GET", "/practice/exercise/<name>", STUDENT, practising.fresh),
        Route("GET", "/practice/exercise/<name>/<number>", STUDENT, practising.exercise),
        Route(
            "POST", "/practice/exercise/<name>/<number>/<any(read, check, hint, solution):act>", STUDENT, practising.act
        ),
        Route("GET", "/queue", STAFF, desks.view(Desk.home)),
        Route("GET", "/part/<part>", STAFF, desks.view(Desk.next_answer)),
        Route("GET", "/part/<part>/<key>", STAFF, desks.view(Desk.answer)),
        Route("POST", "/part/<part>/<key>", STAFF, desks.view(Desk.save)),
        Route("POST", "/part/<part>/<key>/read", STAFF, desks.view(Desk.read)),
        Route("POST", "/undo", STAFF, desks.view(Desk.undo)),
        Route("GET", "/appeals", STAFF, desks.view(appeal_pages.listing)),
        Route("GET", "/appeals/<int(max=1000000000):id>", STAFF, desks.view(appeal_pages.one)),
        Route("POST", "/appeals/<int(max=1000000000):id>", STAFF, desks.view(appeal_pages.reply)),
        Route("POST", "/marker", INSTRUCTOR, desks.view(Desk.set_preferences)),
        Route("POST", "/part/<part>/<key>/rubric", INSTRUCTOR, desks.view(Desk.reweigh)),
        Route("GET", "/students", INSTRUCTOR, desks.view(correcting.students)),
        Route("GET", "/student/<label>", INSTRUCTOR, desks.view(correcting.student)),
        Route("POST", "/student/<label>", INSTRUCTOR, desks.view(correcting.override)),
        Route("GET", "/decisions", INSTRUCTOR, desks.view(correcting.decisions)),
        Route("POST", "/decisions/<action>", INSTRUCTOR, desks.view(correcting.decide)),
        Route("GET", "/progress", INSTRUCTOR, desks.view(overview.progress)),
        Route("GET", "/sittings", INSTRUCTOR, desks.view(overview.sittings)),
        Route("GET", "/downloads/marks.csv", INSTRUCTOR, downloads.blank_marks),
        Route("GET", "/report", INSTRUCTOR, overview.class_report),
        Route("GET", "/doubts", INSTRUCTOR, desks.view(settling.doubts)),
        Route("POST", "/doubts/<action>", INSTRUCTOR, desks.view(settling.settle), MAX_UPLOAD),
        Route("GET", "/downloads", INSTRUCTOR, desks.view(downloads.offer)),
        Route("POST", "/downloads", INSTRUCTOR, desks.view(downloads.export)),
        Route("GET", "/downloads/grades.csv", INSTRUCTOR, downloads.gradebook),
        Route("GET", "/downloads/exports/<name>", INSTRUCTOR, downloads.exported),
        Route("GET", "/lms-grades", INSTRUCTOR, lms_view("grades_page.show")),
        Route(
            "POST",
            "/lms-grades/<any(again, send, column, individually):action>",
            INSTRUCTOR,
            lms_view("grades_page.change"),
        ),
        Route("GET", "/as/<as_student>/", INSTRUCTOR, homework.listing),
        *(route._replace(rule=f"/as/<as_student>{route.rule}", roles=INSTRUCTOR) for route in to_read),
    ]
    prefix = "/c/<slug>" if site.term else ""
    return [
        Route("GET", "/", STUDENT | STAFF, home),
        Route("GET", "/term", INSTRUCTOR, overview.term),
        Route("GET", "/term/<any(grades, canvas, moodle):which>.csv", INSTRUCTOR, downloads.of_the_term),
        Route("GET", "/backup.zip", INSTRUCTOR, downloads.backup),
        Route("GET", "/people", INSTRUCTOR, people_page.people),
        Route("POST", "/people/<any(show, replace, add, remove):action>", INSTRUCTOR, people_page.change),
        Route("GET", "/people/links.csv", INSTRUCTOR, people_page.table),
        Route("GET", "/lms", INSTRUCTOR, lms_view("setup_page.show")),
        Route("POST", f"/lms/<any({_LMS_ACTIONS}):action>", INSTRUCTOR, lms_view("setup_page.change")),
        *(route._replace(rule=prefix + route.rule) for route in of_a_class),
    ]
