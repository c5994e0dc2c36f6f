"""Two markers and their slips, where a browser adds nothing."""

import html
import re
from contextlib import ExitStack
from pathlib import Path

import pytest
from support import TERMS, answers, filled_in, grade, grades, hand_in, run, total_of

from grader.web.address import Address
from grader.web.app_factory import site_app
from grader.web.signing_in import ByToken
from grader.web.site import Site
from grader.workers.pool import Workers

WHY = ("--reason", "Agreed.")


class Marker:
    def __init__(self, app, name):
        self.client = app.test_client()
        self.client.set_cookie("marker", name)
        self.client.set_cookie("names", "shown")
        self.open("/?token=t")

    def open(self, path):
        return self._show(self.client.get(path, follow_redirects=True))

    def _show(self, response):
        self.page, self.path, self.status = response.text, response.request.path, response.status_code
        self.words = " ".join(html.unescape(re.sub(r"<[^>]+>", " ", self.page.partition("<body>")[2])).split())
        return self

    def open_student(self, id):
        return self.open(re.search(rf'href="(/student/[^"]+)">[^<]*\({id}\)', self.open("/students").page)[1])

    def form(self, holding):
        """Returns what sends the first form of this page that holds that text, as often as it is called."""
        form = next(form for form in re.findall(r"(?s)<form.*?</form>", self.page) if holding in form)
        action = re.search(r'action="(.*?)"', form)[1]
        hidden = dict(re.findall(r'type="hidden" name="(\w+)" value="(.*?)"', form))
        return lambda **fields: self._show(self.client.post(action, data=hidden | fields, follow_redirects=True))


@pytest.fixture
def markers():
    with ExitStack() as stack:

        def start():
            site = stack.enter_context(Site(Path("class"), None, stack.enter_context(Workers())))
            app = site_app(site, ByToken("t"), Address())
            return Marker(app, "Ada"), Marker(app, "Ben")

        yield start


@pytest.fixture
def pair(issued, markers):
    issued("sums")
    hand_in(
        a=answers("007", why="It commutes."),
        b=answers("s_2", third="a third of it", why="It commutes."),
        c=answers("s3", why="No idea."),
    )
    return markers()


def cells(part):
    grade()
    return [row[part] for row in grades().values()]


def test_a_shared_mark_reaches_one_whose_excuse_is_taken_back(pair):
    ada, ben = pair
    stale = ben.open("/part/sums.why").form('id="mark"')
    assert "goes to all 2" in ben.words
    run("excuse", "class", "007", *WHY)
    ada.open(ben.path).form('id="mark"')(ticked="law")
    ada.open("/decisions").form("Take back: Excused")(take_back="")
    assert "sums.why 1 of 2" in ada.open("/").words
    assert stale(none="on").status == 409
    assert cells("sums.why") == ["1.5", "1.5", "pending"]


def test_a_form_that_is_sent_twice_is_saved_once_and_can_be_undone(pair):
    ada, _ = pair
    sends = [
        (ada.open("/part/sums.why").form('id="mark"'), {"ticked": "law"}),
        (ada.form('name="item"'), {"score": "1"}),
        (ada.open("/part/sums.third").form('id="mark"'), {"meant": f"{total_of('s_2')}/3"}),
        (ada.open_student("s3").form('value="sums.total"'), {"score": "0", "reason": "Copied."}),
    ]
    for send, fields in sends:
        assert [send(**fields).status, send(**fields).status] == [200, 200]
        undo = ada.form("/undo")
        assert ["Undone" in undo().words, "Undone" in undo().words] == [True, True]
    assert (cells("sums.why"), cells("sums.total")) == (["pending"] * 3, ["1"] * 3)


@pytest.mark.parametrize(
    ("action", "fields"),
    [
        ("adjustment", {"value": "1"}),
        ("extension", {"value": "+2d"}),
        ("extensions", {"value": "student\tdays\ns3\t2"}),
        ("credit", {"value": "sums.third"}),
        ("excused", {}),
        ("withdrawn", {}),
        ("resit", {"cap": "50%"}),
        ("group", {"value": "Team 1"}),
    ],
)
def test_a_decision_that_is_sent_twice_is_made_once(issued, markers, action, fields):
    issued(terms=TERMS)
    ada, _ = markers()
    send = ada.open("/decisions").form(f'/decisions/{action}"')
    first = send(student="s3", reason="Agreed.", **fields).words.partition("In force")[2]
    assert "Agreed. Ada" in first
    assert send(student="s3", reason="Agreed.", **fields).status == 200
    assert ada.words.partition("In force")[2] == first
    if action != "group":
        take_back = ada.form("Take back:")
        assert [take_back(take_back="").status, take_back(take_back="").status] == [200, 200]


def test_undo_after_an_unchanged_save_leaves_an_override(pair):
    ada, _ = pair
    path = ada.open("/part/sums.why").path
    ada.form('id="mark"')(ticked="law")
    ada.open_student("s3").form('value="sums.total"')(score="0", reason="Copied.")
    ada.open(path).form('id="mark"')(ticked="law")
    assert "nothing was undone" in ada.form("/undo")().words
    assert "Override of sums.total: 0 of 1 Copied. Ada" in ada.open("/decisions").words


def test_empty_points_take_back_only_an_override_that_is_there(pair):
    ada, _ = pair
    assert "Leave empty" not in ada.open_student("s3").words
    ada.form('value="sums.total"')(score="", reason="Neat work.")
    assert (ada.status, "taken back" in ada.words, 'value="Neat work."' in ada.page) == (400, False, True)
    ada.form('value="sums.total"')(score="0", reason="Copied.")
    assert "was taken back" in ada.form('value="sums.total"')(score="", reason="It was not.").words
    assert cells("sums.total") == ["1"] * 3


def test_mending_a_slip_does_not_replace_a_colleagues_mark(pair):
    ada, ben = pair
    send = ada.open("/part/sums.why").form('id="mark"')
    ben.open(ada.path).form('id="mark"')(ticked="law")
    assert send(score="lots").status == 400
    assert ada.form('id="mark"')(score="0").status == 409
    send = ada.open_student("s3").form('value="sums.total"')
    ben.open_student("s3").form('value="sums.total"')(score="0.5", reason="Half.")
    assert send(score="lots", reason="All.").status == 400
    assert ada.form('value="sums.total"')(score="0", reason="None.").status == 409


def test_a_stale_page_does_not_shorten_an_extension(issued, markers):
    issued(terms=TERMS)
    ada, ben = markers()
    stale = ada.open("/decisions").form('/decisions/extension"')
    ben.open("/decisions").form('/decisions/extension"')(student="s3", value="2027-01-25 12:00", reason="Ill.")
    assert stale(student="s3", value="2027-01-17 12:00", reason="Late bus.").status == 409
    assert "Extension until 2027-01-25 12:00" in ada.words


def test_a_cancelled_resit_takes_no_marks(pair):
    ada, ben = pair
    run("resit", "class", "s3", *WHY)
    hand_in(d=filled_in("s3-resit", third="a third of it"))
    ada.open("/part/sums.third")
    if "s3-resit" not in ada.words:
        ada.open(re.search(r'data-key="j" href="(.*?)"', ada.page)[1])
    mark, override = ada.form('id="mark"'), ada.open_student("s3-resit").form('value="sums.total"')
    ben.open("/decisions").form("Take back: Re-sit")(take_back="")
    assert [mark(score="3").status, override(score="0", reason="Copied.").status] == [409, 409]


def test_a_preview_saves_nothing_and_needs_the_token(pair):
    ada, _ = pair
    address = f"{ada.open('/part/sums.third').path}/read"
    assert "<mfrac>" in ada.client.post(address, data={"token": "t", "meant": "1/3"}).json["html"]
    assert list(ada.client.post(address, data={"token": "t", "meant": "<img src=x>"}).json) == ["fault"]
    assert ada.client.post(address, data={"meant": "1/3"}).status_code == 403
    assert "sums.third 0 of 1" in ada.open("/").words


def test_a_reading_that_decides_nothing_stays_in_the_queue(pair):
    ada, _ = pair
    path = ada.open("/part/sums.third").path
    ada.form('id="mark"')(meant=f"It is {total_of('s_2')}/3, so 5")
    assert (ada.path, "still needs a person" in ada.words) == (path, True)
    assert "sums.third 0 of 1" in ada.open("/").words
