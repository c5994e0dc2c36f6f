"""What people do on the site's pages, in a browser."""

import os
import re

import pytest
from playwright.sync_api import expect


def click(page, name):
    with page.expect_navigation():
        page.get_by_role("link", name=name).or_(page.get_by_role("button", name=name)).first.click()


def numbers_on(page):
    return map(int, re.search(r"a is (\d+) and b is (\d+)", page.inner_text("body")).groups())


def fill(page, **answers):
    for part, text in answers.items():
        page.locator(f'[name="sums.{part}"]').fill(str(text))
    return answers


def hand_in(page):
    click(page, "Hand in…")
    click(page, "Hand in now")
    expect(page.get_by_role("heading", name="Receipt")).to_be_visible()


def wait_for(page, address, words):
    """Marking follows in the background."""
    for _ in range(200):
        page.goto(address)
        if words in " ".join(page.inner_text("body").split()):
            return
        page.wait_for_timeout(150)
    pytest.fail(page.inner_text("body"))


def faults_of(page):
    """What axe finds, and whether the page is wider than its window."""
    page.add_script_tag(path=os.environ["AXE_CORE"])
    faults = [(page.url, each["id"], each["nodes"][0]["html"]) for each in page.evaluate("axe.run()")["violations"]]
    is_too_wide = page.evaluate("document.documentElement.scrollWidth") > page.viewport_size["width"]
    return faults + [(page.url, "too wide")] * is_too_wide
