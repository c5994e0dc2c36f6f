"""The site in an LMS's frame, in a browser that gives such a frame no cookies."""

import json
import os
import subprocess
import sys
import threading
from dataclasses import replace
from pathlib import Path
from urllib.parse import urlencode

import httpx
import pytest
from fake_lms import SYSTEMS, FakeLms, Person
from on_a_page import click, faults_of, fill, hand_in, numbers_on, wait_for
from playwright.sync_api import expect
from support import ROSTER, TERMS, run
from werkzeug.serving import make_server


def issue(course, *roster):
    (course / "exercises/hw.toml").write_text(f'exercises = ["sums"]\n{TERMS}')
    run("issue", "hw", *roster, "--out", "class", "--course", course)


def in_a_new_window(page, name="Open it in a new window"):
    with page.context.expect_page() as opened:
        page.frame_locator("iframe").get_by_role("link", name=name).click()
    return opened.value


def tie(page):
    """`page` is an instructor's of the site, and has the tool's frame."""
    click(in_a_new_window(page, "Open that page"), "Tie this course")
    page.frame_locator("iframe").get_by_role("button", name="It is tied").click()


@pytest.fixture
def open_edx(free_port, site):
    started = []

    def start():
        command = [sys.executable, Path(__file__).with_name("open_edx.py"), str(free_port()), site.url]
        started.append(subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=site.environment))
        fields = json.loads(started[0].stdout.readline())
        return fields["issuer"], fields

    yield start
    for process in started:
        process.kill()
        process.communicate()


def test_a_week_in_open_edx(course, site, visit, open_edx):
    issue(course)
    site.start()
    (edx, fields), tess = open_edx(), site.staff("instructor", "Tess")
    click(tess, "LMS")
    tess.get_by_text("Register by hand").click()
    for name, text in fields.items():
        tess.locator(f'[name="{name}"]').fill(text)
    click(tess, "Register")

    tess.goto(f"{edx}/as/tess?choose")
    tie(tess)
    tess.frame_locator("iframe").get_by_role("button", name="Link class").click()
    expect(tess.frame_locator("iframe").locator("body")).to_contain_text("successfully saved")

    zoe = in_a_new_window(visit(f"{edx}/as/zoe"))
    expect(zoe.locator("#saving")).to_be_attached()
    a, b = numbers_on(zoe)
    fill(zoe, total=a + b, third=0, why="It commutes.")
    hand_in(zoe)
    wait_for(tess, f"{site.url}/progress", "Cy Specimen")  # from the roster's second page

    marking = in_a_new_window(visit(f"{edx}/as/tess"))
    expect(marking.get_by_text("marking as Tess Teacher (LMS)")).to_be_visible()
    wait_for(marking, f"{site.url}/part/sums.why", "It commutes.")
    marking.get_by_role("checkbox", name="Names the law.").check()
    click(marking, "Save")
    run("release", "class", "--force")
    wait_for(tess, f"{site.url}/lms-grades", "2.5 / 6 2.5 / 6 Arrived")
    assert httpx.get(f"{edx}/gradebook", trust_env=False).json() == {"zoe": 2.5 / 6}

    site.stop(abruptly=True)
    run("credit", "class", "sums.third", "--reason", "It was unclear.")
    site.start(at=None)
    wait_for(tess, f"{site.url}/lms-grades", "5.5 / 6 5.5 / 6 Arrived")
    assert httpx.get(f"{edx}/gradebook", trust_env=False).json() == {"zoe": 5.5 / 6}


@pytest.fixture
def moodle(free_port):
    """At another site than the grader's, as far as cookies go."""
    port, ways = free_port(), replace(SYSTEMS["moodle"])
    lms = FakeLms(ways, f"http://localhost:{port}", lambda url: httpx.get(url, trust_env=False).json())
    server = make_server("127.0.0.1", port, lms.app, threaded=True)
    (serving := threading.Thread(target=server.serve_forever)).start()
    yield lms
    server.shutdown()
    serving.join()


@pytest.mark.skipif("AXE_CORE" not in os.environ, reason="AXE_CORE does not name axe.min.js")
def test_from_the_invitation_to_the_sheet_at_another_site(course, site, visit, moodle):
    Path("roster.csv").write_text(ROSTER, "utf-8")
    issue(course, "--roster", "roster.csv")
    site.start()
    moodle.courses["nlp"] = {"t": Person("Tess Teacher", role="teacher"), "z": Person("Zoë", "zoe@example.org")}
    moodle.courses["nlp"]["b"] = Person("Bo Sample", "b.sample@example.org")
    tess = site.staff("instructor", "Tess", viewport={"width": 360, "height": 700}, bypass_csp=True)
    click(tess, "LMS")
    click(tess, "Make an invitation")
    asked = urlencode({"openid_configuration": f"{moodle.url}/configuration", "registration_token": "once"})
    address, faults = tess.get_by_label("Give this address").input_value(), faults_of(tess)

    administrator = visit(f"{moodle.url}/page?" + urlencode({"frame": f"{address}?{asked}"}))
    for button in ("Register", "Back to the LMS"):
        administrator.frame_locator("iframe").get_by_role("button", name=button).click()
    expect(administrator).to_have_title("org.imsglobal.lti.close")

    tess.goto(f"{moodle.url}/page?user=t")
    tie(tess)
    choosing = visit(f"{moodle.url}/page?user=t").frame_locator("iframe")
    choosing.get_by_role("button", name="Link class").click()
    expect(choosing.locator("body")).to_contain_text("Added")
    zoe = in_a_new_window(visit(f"{moodle.url}/page?user=z&assignment=a1"))
    expect(zoe.locator("#saving")).to_be_attached()
    assert "Zoë Example" in zoe.inner_text("nav")

    for path, words in (("/lms", "Who is Bo Sample"), ("/lms-grades", "It waits for")):
        wait_for(tess, site.url + path, words)
        faults += faults_of(tess)
    assert faults == []
