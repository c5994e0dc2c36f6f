"""The site in this process, with Flask's client for a browser. In `sums`, the parts are worth 1, 3 and 2."""

import html
import io
import re
from contextlib import ExitStack
from itertools import count
from pathlib import Path

import pytest

from grader.classes.service import Role
from grader.web.address import Address
from grader.web.app_factory import site_app
from grader.web.follower import Watch
from grader.web.signing_in import ByLink
from grader.web.site import Site, accounts_file
from grader.web.store.accounts import Account, Accounts
from grader.workers.pool import Workers

_numbers = count(1)


class Browser:
    def __init__(self, app, account, base=""):
        self.client, self.account, self.base = app.test_client(), account, base
        if account.link:
            self.shows(self.client.post(f"/in/{account.link}", follow_redirects=True))

    def shows(self, response):
        self.status, self.url, self.page = response.status_code, response.request.path, response.get_data()
        self.page = self.page.decode(errors="replace")
        return " ".join(html.unescape(re.sub(r"<[^>]+>", "", self.page.partition("<body>")[2])).split())

    def open(self, path):
        """Gives the page's words."""
        return self.shows(self.client.get(path if path == "/" else self.base + path, follow_redirects=True))

    def post(self, path, **fields):
        data = {"token": self.account.token, **fields}
        return self.shows(self.client.post(self.base + path, data=data, follow_redirects=True))

    def submit(self, action, containing="", **fields):
        """The page's first form that goes there and holds those words, with its hidden fields."""
        forms = re.findall(rf'(?s)<form [^>]*action="{re.escape(self.base + action)}".*?</form>', self.page)
        form = next(form for form in forms if containing in html.unescape(form))
        hidden = re.findall(r'type="hidden" name="(\w+)" value="([^"]*)"', form)
        return self.post(action, **({name: html.unescape(value) for name, value in hidden} | fields))

    def send(self, path, **body):
        response = self.client.post(self.base + path, json=body, headers={"X-Token": self.account.token})
        self.status = response.status_code
        return response.json

    @property
    def variant(self):
        self.open("/sheet")
        return re.search(r'data-variant="([^"]+)"', self.page)[1]

    @property
    def total(self):
        return sum(map(int, re.search(r"a is (\d+) and b is (\d+)", self.open("/sheet")).groups()))

    def type(self, base=0, page="one", **answers):
        edits = [
            {"part": f"sums.{part}", "text": str(text), "base": base, "page": page, "number": next(_numbers)}
            for part, text in answers.items()
        ]
        return self.send("/draft", variant=self.variant, edits=edits)

    def solve(self):
        return self.type(total=self.total, third=f"{self.total}/3")

    def hand_in(self, **answers):
        self.type(**answers)
        self.open("/hand-in")
        return self.submit("/hand-in")

    def start_clock(self):
        self.open("/sheet")
        return self.submit("/start")

    def check(self, part, text):
        """Gives the words of the reply."""
        self.type(**{part: text})
        reply = self.send("/check", variant=self.variant, part=f"sums.{part}", text=str(text))
        return reply.get("error") or " ".join(html.unescape(re.sub(r"<[^>]+>", "", reply["html"])).split())

    def try_again(self):
        self.open("/")
        return self.submit("/new-sitting")

    def upload(self, text, name="answers.txt"):
        return self.post("/upload", file=(io.BytesIO(text.encode() if isinstance(text, str) else text), name))


class Running:
    def __init__(self, stack, path, address):
        self.site = stack.enter_context(Site(path, None, stack.enter_context(Workers())))
        self.accounts = stack.enter_context(Accounts(accounts_file(path)))
        self.app = site_app(self.site, ByLink(self.accounts, address), address)

    def student(self, id, base=""):
        return Browser(self.app, self.accounts.of_students([id])[id], base)

    def marker(self, name="mo", sections=(), base=""):
        return Browser(self.app, self.accounts.add_staff(name, Role.MARKER, sections), base)

    def instructor(self, base=""):
        return Browser(self.app, self.accounts.add_staff("ida", Role.INSTRUCTOR), base)

    def stranger(self):
        return Browser(self.app, Account(0, "", Role.STUDENT))

    def follow(self):
        """What the site's other process does."""
        for served in self.site.classes.values():
            Watch(served).look(is_last=True)
            self.site.spend_late_days()


@pytest.fixture
def start():
    with ExitStack() as stack:
        yield lambda path="class", url="": Running(stack, Path(path).resolve(), Address(url=url))
