"""The site and a fake LMS in this process. Calls to the LMS go to its app, and to no socket."""

import html
import re
import threading
import time
from copy import copy
from functools import partial
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

import httpx
import pytest
from fake_lms import SYSTEMS, FakeLms, Person
from support import ROSTER, TERMS, run

from grader.web.lms import launching
from grader.web.lms.keeper import Keeper

SITE = "http://localhost"
PEOPLE = {
    "t": Person("Tess Teacher", "tess@example.org", role="teacher"),
    "z": Person("Zoë Example", "ZOE@example.org", "007"),
    "b": Person("Bo Sample", "bo@example.org", "s_2"),
    "c": Person("Cy Specimen", "cy@example.org", "s3"),
}


class Hurried(threading.Event):
    """Its waits move the clock on, and take no time."""

    def __init__(self, time_machine):
        super().__init__()
        self._time_machine = time_machine

    def wait(self, seconds):
        self._time_machine.move_to(time.time() + seconds, tick=True)
        return False


class School:
    def __init__(self, start, path, ways, waiting):
        self._start, self._path, self.waiting = start, path, waiting
        self.restart()
        self.lms = FakeLms(ways, "https://lms.example.net", lambda url: self.site.app.test_client().get(url).json)
        self.people = self.lms.courses["nlp"] = {id: copy(person) for id, person in PEOPLE.items()}

    def restart(self):
        self.site = self._start(self._path)
        self.ida, self._keeper = self.site.instructor(), None

    def register(self, **more):
        return self.ida.post("/lms/register", **self.lms.by_hand(SITE) | more)

    def begin(self, user, assignment="a1", course="nlp"):
        """A new browser, and what the site has it ask of the LMS."""
        browser = self.site.stranger()
        sent_to = browser.client.post("/lti/login", data=self.lms.login(user, assignment, course)).location
        assert sent_to.startswith(f"{self.lms.ways.login_host or self.lms.url}/auth?")
        return browser, dict(parse_qsl(urlsplit(sent_to).query))

    def finish(self, browser, asked, token=None):
        fields = {"state": asked["state"], "id_token": token or self.lms.sign(self.lms.claims(asked))}
        foreign = {"Origin": self.lms.url, "Sec-Fetch-Site": "cross-site"}
        reply = browser.client.post("/lti/launch", data=fields, headers=foreign)
        browser.words = browser.shows(browser.client.get(reply.location) if reply.location else reply)
        sessions = (self.site.accounts.with_session(cookie.value) for cookie in browser.client._cookies.values())
        browser.account = next(filter(None, sessions), browser.account)
        browser.base = browser.url.rpartition("/")[0] if reply.location else ""
        return browser

    def launch(self, user, assignment="a1", course="nlp"):
        return self.finish(*self.begin(user, assignment, course))

    def tie(self, page):
        return self.ida.post("/lms/tie", course=re.search(r"course=(\w+)", page)[1])

    def link(self, homework="class", course="nlp"):
        teacher = self.launch("t", None, course)
        if "Tie this course" in teacher.words:
            self.tie(teacher.page)
        teacher.submit("/lti/choose", homework=homework)
        address, reply = map(html.unescape, re.search(r'action="(.+?)".*value="(.+?)"', teacher.page).groups())
        assert self.lms.app.test_client().post(address, data={"JWT": reply}).status_code == 200

    def sync(self, rounds=1, every=1):
        """What the site's other process does."""
        self.site.follow()
        self._keeper = self._keeper or Keeper(self.site.site, self.waiting)
        for _ in range(rounds):
            self.waiting.wait(every)
            self._keeper.round()

    def fetch_roster(self):
        self.ida.open("/lms")
        self.ida.submit("/lms/roster")
        self.sync()

    def hand_in(self, user, *, is_right=True, assignment="a1"):
        """For all 4 points, or for 1."""
        student = self.launch(user, assignment)
        total = student.total
        student.hand_in(total=total, third=f"{total}/3" if is_right else "0")
        return student


@pytest.fixture
def school(start, course, monkeypatch, time_machine):
    """Issues `hw`, which is due on 15 January, and by default registers an LMS and links the homework in it."""

    def set_up(system="canvas", *, roster=ROSTER, terms=TERMS, path="class", linked=True, options=(), **switches):
        with (course / "exercises/hw.toml").open("a") as spec:
            spec.write(terms)
        Path("roster.csv").write_text(roster, "utf-8")
        Path("term.toml").write_text('classes = ["class"]')
        listed = ("--roster", "roster.csv") if roster else ()
        run("issue", "hw", *listed, "--out", "class", "--course", course, "--seed", "1", *options)
        vars(ways := copy(SYSTEMS[system])).update(switches)
        made = School(start, path, ways, Hurried(time_machine))
        monkeypatch.setattr(httpx, "Client", partial(httpx.Client, transport=httpx.WSGITransport(made.lms.app)))
        launching._keys_at.cache_clear()
        if linked:
            made.register()
            made.link()
        return made

    return set_up
