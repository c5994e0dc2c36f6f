import os
import shutil
import socket
import subprocess
import time
from pathlib import Path

import pytest
import time_machine
from playwright.sync_api import expect, sync_playwright
from support import GRADER, rows, run

_BROWSER_OPTIONS = ["--disable-background-networking", "--test-third-party-cookie-phaseout"]
expect.set_options(timeout=20_000)


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")):
        pytest.skip("Chromium is not installed")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=_BROWSER_OPTIONS)


@pytest.fixture
def visit(browser):
    """Opens an address as a person of their own, and fails on any error in a page."""
    people, errors = [], []

    def open_page(url, **options):
        people.append(browser.new_context(**options))
        page = people[-1].new_page()
        page.on("pageerror", lambda error: errors.append(error))
        page.on(
            "request",
            lambda request: (
                request.url.startswith(
                    ("http://127.0.0.1", "http://localhost", "https://127.0.0.1", "file:", "data:", "blob:")
                )
                or errors.append(request)
            ),
        )
        page.goto(url)
        return page

    yield open_page
    for person in people:
        person.close()
    assert not errors


@pytest.fixture
def serve():
    servers = []

    def start(*arguments):
        servers.append(
            subprocess.Popen(
                [*GRADER, *arguments, "--port", "0", "--no-open"], stdout=subprocess.PIPE, encoding="utf-8"
            )
        )
        return servers[-1], servers[-1].stdout.readline().split()[1]

    yield start
    for server in servers:
        server.terminate()
        server.communicate()


@pytest.fixture
def free_port():
    def find():
        with socket.create_server(("127.0.0.1", 0)) as listener:
            return listener.getsockname()[1]

    return find


# Every Python that the site starts runs this first.
_SETS_THE_CLOCK = (
    "import os, time, time_machine\ntime_machine.travel(time.time() + float(os.environ['AHEAD'])).start()\n"
)


class LiveSite:
    """`grader serve` in processes of its own, at one address however often it is restarted."""

    def __init__(self, port, visit, clock):
        self.port, self.url, self.path = port, f"http://127.0.0.1:{port}", "class"
        self._visit, self._clock, self._process = visit, clock, None
        Path("clock").mkdir()
        Path("clock/sitecustomize.py").write_text(_SETS_THE_CLOCK)

    def start(self, *options, at="2027-01-04 09:05"):
        """With no time, the clock goes on as it was."""
        if at:
            self._clock(at)
        ahead = time.time() - time_machine.escape_hatch.time.time()
        command = [*GRADER, "serve", self.path, "--port", str(self.port), "--no-open", *options]
        self.environment = os.environ | {"PYTHONPATH": str(Path("clock").resolve()), "AHEAD": str(ahead)}
        with Path("site.log").open("a") as log:
            self._process = subprocess.Popen(
                command, stdout=subprocess.PIPE, stderr=log, text=True, env=self.environment
            )
        return self._process.stdout.readline()

    def stop(self, *, abruptly=False):
        if process := self._process:
            process.kill() if abruptly else process.terminate()
            process.communicate()  # the pipe closes once the marking process has ended too
            self._process = None

    def link(self, student):
        run("links", self.path, "--url", self.url, "--out", "links.csv")
        return next(row["link"] for row in rows("links.csv") if row["student"] == student)

    def student(self, id, **options):
        return self._enter(self.link(id), **options)

    def staff(self, role, name, *more, **options):
        said = run("links", self.path, "--url", self.url, f"--{role}", name, *more).stdout
        return self._enter(next(word for word in said.split() if "/in/" in word), **options)

    def _enter(self, link, **options):
        page = self._visit(link, **options)
        with page.expect_navigation():
            page.get_by_role("button", name="Continue as").click()
        return page


@pytest.fixture
def site(free_port, visit, clock):
    site = LiveSite(free_port(), visit, clock)
    yield site
    site.stop()
    assert "Traceback" not in Path("site.log").read_text()
