"""What markers decide, through the queue's own pages."""

import html
import re
from contextlib import ExitStack
from pathlib import Path

import pytest
from support import TERMS, answers, edit, grade, grades, hand_in, run, scores, standing, total_of

from grader.web.address import Address
from grader.web.app_factory import site_app
from grader.web.signing_in import ByToken
from grader.web.site import Site
from grader.workers.pool import Workers


class Marker:
    def __init__(self, app, name):
        self.client = app.test_client()
        self.client.set_cookie("marker", name)
        self.open("/?token=t")

    def _shows(self, response):
        self.url, self.page = response.request.path, html.unescape(response.text)
        return self.page

    def open(self, url):
        return self._shows(self.client.get(url, follow_redirects=True))

    def post(self, url, **fields):
        return self._shows(self.client.post(url, data={"token": "t", **fields}, follow_redirects=True))

    def hidden(self, name, after=""):
        return re.search(rf'name="{name}" value="([^"]*)"', self.page[self.page.index(after) :])[1]

    def save(self, **fields):
        return self.post(self.url, seen=self.hidden("seen", 'id="mark"'), **fields)

    def open_student(self):
        """The one whose answer is on the page."""
        return self.open(re.search(r'href="(/student/[^"#]*)', self.page)[1])

    def override(self, part, score):
        seen = {name: self.hidden(name, f'id="{part}"') for name in ("seen", "answer")}
        return self.post(self.url, part=part, score=score, reason="Why not.", **seen)


@pytest.fixture
def markers():
    with ExitStack() as stack:

        def start(*names):
            site = stack.enter_context(Site(Path("class"), None, stack.enter_context(Workers())))
            app = site_app(site, ByToken("t"), Address())
            return [Marker(app, name) for name in names]

        yield start


@pytest.fixture
def waiting(issued, markers):
    """Two markers, who both have the one prose answer before them."""
    issued("sums")
    hand_in(a=answers("007", why="It commutes."))
    both = markers("ann", "ben")
    for marker in both:
        marker.open("/part/sums.why")
    return both


def score():
    grade()
    return standing("007")


def test_what_one_students_answer_meant_is_theirs_alone(issued, markers):
    issued()
    hand_in(a=answers("007", third="(("), b=answers("s3", third="(("))
    (ann,) = markers("ann")
    ann.open("/part/sums.third")
    said = ann.save(meant=f"{total_of('007')}/3", comment="Write it out.")
    assert "which is correct and earns 3 of 3" in said
    grade()
    assert scores() == {"007": "4", "s_2": "", "s3": "1"}
    assert "Write it out." in Path("class/reports/007.html").read_text("utf-8")


def test_points_beside_a_reading_are_refused_not_dropped(issued, markers):
    issued()
    hand_in(a=answers("007", third="(("))
    (ann,) = markers("ann")
    ann.open("/part/sums.third")
    assert "Not both" in ann.save(meant="1", score="2")


@pytest.mark.parametrize(("model", "others"), [("addition commutes", "final"), ("{{ a }} commutes", "pending")])
def test_a_prose_mark_is_shared_only_where_it_must_be_the_same(issued, markers, model, others):
    edit("course/exercises/sums.toml", "addition commutes", model)
    issued("sums")
    hand_in(a=answers("007", why="It commutes."), b=answers("s3", why="It commutes."))
    (ann,) = markers("ann")
    ann.open("/part/sums.why")
    ann.save(ticked="law")
    hand_in(c=answers("s_2", why="It commutes."))
    assert [row["status"] for row in grades().values()] == ["final", others, others]


def test_dropping_an_exercise_keeps_the_prose_above_it(issued, markers):
    Path("course/exercises/more.toml").write_text('title = "More"\n[parts.one]\nask = "One?"\nkey = "1"')
    Path("course/exercises/hw.toml").write_text('exercises = ["sums", "more"]\n')
    issued()
    hand_in(a=answers("007", why="It commutes.") + "more.one: 1\n")
    (ann,) = markers("ann")
    ann.open("/part/sums.why")
    ann.save(ticked="law")
    edit("course/exercises/hw.toml", ', "more"', "")
    assert score() == ("final", "5.5")


def test_an_override_from_an_old_page_replaces_nothing(waiting):
    ann, ben = waiting
    ann.open_student()
    ben.save(ticked="law")
    assert "ben has changed this mark" in ann.override("sums.why", "0")
    assert score() == ("final", "5.5")


def test_an_override_leaves_the_queue_and_the_mark_below_it(waiting):
    ann, ben = waiting
    ann.save(ticked="law")
    run("override", "class", "007", "sums.why", "2", "--reason", "On appeal.")
    assert "would not count" in ben.save(ticked="example")
    assert score() == ("final", "6")
    run("override", "class", "007", "sums.why", "none", "--reason", "A slip.")
    assert score() == ("final", "5.5")
    assert "Nothing waits" in ann.open("/")


def test_undo_says_what_it_undid_and_never_jams(waiting):
    ann, ben = waiting
    here = ann.url
    ann.save(ticked="law")
    ann.post(f"{here}/rubric", item="law", score="1", seen="1.5")
    assert "add up to 1.5, but the part is worth 2" in ann.page
    ann.open_student()
    ann.override("sums.total", "0")
    ann.override("sums.third", "0")
    ben.open(ann.url)
    ben.override("sums.third", "1")
    assert score() == ("final", "2")

    assert "ben has changed that mark since" in ann.post("/undo")
    assert 'action="/undo"' in ann.page
    seen = [(re.search("Undone: ([^<]*)", ann.post("/undo"))[1], score()) for _ in range(3)]
    assert seen == [
        ("the override of sums.total.", ("final", "3")),
        ("the change to the rubric of sums.why.", ("final", "3.5")),
        ("the mark for sums.why, on “It commutes.”.", ("pending", "2")),
    ]
    assert "no mark to undo" in ann.post("/undo")


def test_an_undone_mark_returns_to_its_marker(waiting):
    ann, ben = waiting
    here = ann.url
    ann.save(ticked="law")
    ben.open(here)
    ben.save(score="2")
    assert "ann gave this 1.5" in ben.post("/undo")
    assert "Undone: the mark" in ann.post("/undo")
    assert score() == ("pending", "4")


def test_a_zero_must_be_chosen(waiting):
    ann, _ = waiting
    assert "just one of these" in ann.save(none="on", score="2")
    assert "Nothing is ticked" in ann.save()
    assert score() == ("pending", "4")
    ann.save(none="on")
    assert score() == ("final", "4")


def test_a_conflict_keeps_what_was_typed(waiting):
    ann, ben = waiting
    ann.save(ticked="law")
    assert "A long comment.</textarea>" in ben.save(ticked="example", comment="A long comment.")


def test_the_marker_sees_earlier_answers_lateness_and_refusals(issued, markers):
    Path("course/exercises/hw.toml").write_text('exercises = ["sums"]\n')
    issued(terms=TERMS)
    Path("007.pdf").write_bytes(b"%PDF-1.4")
    hand_in("007.pdf", status=1, a=answers("007", third="123.45", why="See above."))
    run("received", "class", "007", "2027-01-16 09:00")
    (ann,) = markers("ann")
    page = ann.open("/part/sums.why")
    assert "123.45" in page
    assert "loses 25% for lateness" in page
    assert re.search("007.pdf: .*PDF", ann.open_student())
