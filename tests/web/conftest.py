import shutil
import subprocess

import pytest
from playwright.sync_api import expect, sync_playwright
from support import GRADER

expect.set_options(timeout=20_000)


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")):
        pytest.skip("Chromium is not installed")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=["--disable-background-networking"])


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
                request.url.startswith(("http://127.0.0.1", "file:", "data:", "blob:")) or errors.append(request)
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
