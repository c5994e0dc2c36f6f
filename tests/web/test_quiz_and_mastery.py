"""A timed quiz and a mastery homework, in a real browser. In `sums`, the parts are worth 1 and 3."""

import os
import re
from pathlib import Path

import pytest
from on_a_page import click, faults_of, fill, hand_in, numbers_on
from playwright.sync_api import expect
from support import TERMS, run, standing

QUIZ = 'opens = 2027-01-15T10:00:00\ndue = 2027-01-15T12:00:00\ntimezone = "UTC"\ntime_limit = "45min"\n'


def field(page, part):
    return page.locator(f'[name="sums.{part}"]')


def says(page, words):
    expect(page.locator("#saving")).to_contain_text(words)


def test_a_timed_quiz_through_a_dropped_connection_and_a_restart(issued, site):
    issued(terms=QUIZ)
    site.start(at="2027-01-15 10:00:30")
    zoe, bo = site.student("007"), site.student("s_2")
    for page in (zoe, bo):
        click(page, "Start")
        click(page, "Start")
        expect(page.get_by_role("timer")).to_contain_text(re.compile(r"4[45]:\d\d left"))
    field(bo, "total").fill(str(sum(numbers_on(bo))))
    says(bo, "All saved. 1 of 2")
    bo.close()

    total = sum(numbers_on(zoe))
    zoe.context.set_offline(True)
    field(zoe, "total").fill(str(total))
    expect(zoe.get_by_role("alert")).to_contain_text("NOT being saved")
    zoe.context.set_offline(False)
    says(zoe, "All saved. 1 of 2")
    expect(zoe.locator("#alarm")).to_be_hidden()

    site.stop(abruptly=True)
    field(zoe, "third").fill("7")
    expect(zoe.get_by_role("alert")).to_contain_text("NOT being saved")
    site.start(at="2027-01-15 10:30")
    says(zoe, "All saved. 2 of 2")
    expect(zoe.get_by_role("timer")).to_contain_text(re.compile(r"1[456]:\d\d left"))
    phone = site.student("007")
    click(phone, "Go on")
    expect(field(phone, "third")).to_have_value("7")

    site.stop()
    field(zoe, "third").fill(f"{total}/3")
    site.start(at="2027-01-15 10:50")
    expect(zoe.get_by_role("alert")).to_contain_text("Your last change to sums.third did not arrive in time")
    for page in (zoe, phone):
        expect(field(page, "third")).to_be_disabled()
        expect(field(page, "third")).to_have_value("7")
    site.stop()
    assert [standing("007"), standing("s_2")] == [("final", "1")] * 2

    run("add-time", "class", "5min", "007")
    site.start(at=None)
    says(zoe, "All saved. 2 of 2")
    expect(field(zoe, "third")).to_have_value(f"{total}/3")
    hand_in(zoe)
    site.stop()
    assert standing("007") == ("final", "4")


def test_the_page_shuts_by_itself_when_the_count_reaches_nothing(issued, site):
    issued(terms='time_limit = "8s"\n')
    site.start()
    zoe = site.student("007")
    click(zoe, "Start")
    click(zoe, "Start")
    expect(zoe.get_by_role("alert")).to_contain_text("Your time is up")
    expect(field(zoe, "total")).to_be_disabled()
    expect(zoe.get_by_role("button", name="Hand in…")).to_be_hidden()


def test_a_mastery_homework_to_full_marks(issued, site):
    issued(terms=TERMS + 'closes = 2027-01-20\nsittings = "unlimited"\nchecks = 1\ncheck_cost = "10%"\n')
    site.start()
    zoe = site.student("007", viewport={"width": 360, "height": 700})

    click(zoe, "Start")
    a, b = numbers_on(zoe)
    field(zoe, "total").fill("1/2x")
    zoe.get_by_role("button", name="Check 1(a)").click()
    expect(zoe.locator(".checks").first).to_contain_text("No check was used")
    field(zoe, "total").fill(str(a * b))
    zoe.get_by_role("button", name="Check 1(a)").click()
    expect(zoe.locator(".found")).to_contain_text("This multiplies.")
    expect(zoe.get_by_role("button", name="Check 1(a)")).to_have_count(0)
    hand_in(zoe)
    click(zoe, "Read your report")
    expect(zoe.locator(".total")).to_have_text("0 / 4")
    expect(zoe.get_by_text("Dividing gives")).to_be_visible()

    click(zoe, "Try again on new numbers")
    expect(zoe.get_by_role("heading", level=1)).to_contain_text("sitting 2")
    assert list(numbers_on(zoe)) != [a, b]
    field(zoe, "total").fill(str(total := sum(numbers_on(zoe))))
    field(zoe, "third").fill(f"{total}/3")
    hand_in(zoe)
    click(zoe, "Read your report")
    expect(zoe.locator(".total")).to_have_text("4 / 4")
    click(zoe, "Your homework")
    expect(zoe.locator(".mark")).to_have_text("4 / 4")

    ida = site.staff("instructor", "Ida")
    click(ida, "Sittings")
    expect(ida.get_by_role("row", name="Zoë Example")).to_contain_text("0 → 4")
    site.stop()
    assert standing("007") == ("final", "4")
    assert not Path("class/sheets").exists()


@pytest.mark.skipif("AXE_CORE" not in os.environ, reason="AXE_CORE does not name axe.min.js")
def test_their_pages_fit_a_phone_and_pass_axe(issued, site):
    options, faults = {"viewport": {"width": 360, "height": 700}, "bypass_csp": True}, []
    issued(terms=QUIZ + "sittings = 2\nchecks = 2\n")
    site.start(at="2027-01-15 10:05")
    zoe = site.student("007", **options)
    for _ in range(2):
        faults += faults_of(zoe)
        click(zoe, "Start")
    a, b = numbers_on(zoe)
    fill(zoe, total=a * b)
    zoe.get_by_role("button", name="Check 1(a)").click()
    expect(zoe.locator(".found")).to_be_visible()
    zoe.context.set_offline(True)
    fill(zoe, third="1")
    expect(zoe.get_by_role("alert")).to_contain_text("NOT being saved")
    faults += faults_of(zoe)
    zoe.context.set_offline(False)
    says(zoe, "All saved")
    hand_in(zoe)
    ida = site.staff("instructor", "Ida", **options)
    for page, paths in ((zoe, "/receipt/1 /feedback/1 / /sheet"), (ida, "/sittings /progress /decisions")):
        for path in paths.split():
            assert page.goto(site.url + path).status == 200
            faults += faults_of(page)
    assert faults == []
