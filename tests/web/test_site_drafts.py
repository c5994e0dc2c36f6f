"""No keystroke is lost, in a real browser."""

import re
import shutil

import pytest
from playwright.sync_api import expect
from support import TERMS, run, standing, total_of

GROUPS = "student,name,group\na1,Ann Example,Team 3\na2,Bo Sample,Team 3\n"


def total(page):
    return page.locator('[name="sums.total"]')


def says(page, words):
    expect(page.locator("#saving")).to_contain_text(words)


def on_the_sheet(site, student, **options):
    page = site.student(student, **options)
    page.goto(f"{site.url}/sheet")
    says(page, "All saved")
    return page


@pytest.fixture
def zoe(issued, site):
    issued(terms=TERMS)
    site.start()
    return on_the_sheet(site, "007")


def test_what_was_typed_offline_outlasts_the_page(zoe, site):
    zoe.context.set_offline(True)
    total(zoe).fill("41")
    says(zoe, "Not saved yet. There is no connection")
    zoe.close()
    zoe.context.set_offline(False)
    later = zoe.context.new_page()
    later.goto(f"{site.url}/sheet")
    says(later, "All saved. 1 of 2")
    expect(total(on_the_sheet(site, "007"))).to_have_value("41")


def test_a_drop_down_is_saved_and_shown_in_another_browser(course, issued, site):
    run("new", "cities", "--kind", "matching", "--course", course)
    issued("cities")
    site.start()
    page = on_the_sheet(site, "007")
    page.get_by_role("combobox", name="Canada").select_option("E")
    says(page, "All saved. 1 of 1")
    other = on_the_sheet(site, "007")
    expect(other.locator('[name="cities.capitals"]')).to_have_value("2-E")
    expect(other.get_by_role("combobox", name="Canada")).to_have_value("E")


def test_a_draft_outlasts_a_killed_server_and_an_ended_session(zoe, site):
    total(zoe).fill("41")
    says(zoe, "All saved. 1 of 2")
    site.stop(abruptly=True)
    zoe.locator('[name="sums.third"]').fill("7")
    says(zoe, "Not saved yet")
    run("links", "class", "--url", site.url, "--replace", "007")
    site.start(at="2027-01-04 10:00")
    says(zoe, "You have been signed out")
    tab = zoe.context.new_page()
    tab.goto(site.link("007"))
    tab.get_by_role("button", name="Continue as").click()
    tab.get_by_role("link", name="Go on").click()
    says(tab, "All saved. 2 of 2")
    elsewhere = on_the_sheet(site, "007")
    assert [each.input_value() for each in elsewhere.locator("[data-answer]").all()] == ["41", "7"]


def test_an_older_page_never_overwrites_a_newer_answer(issued, site):
    issued(roster=GROUPS, terms=TERMS)
    run("issue", "hw", "--roster", "roster.csv", "--groups", "group", "--out", "teams", "--course", "course")
    site.path = "teams"
    site.start()
    ann, bo = on_the_sheet(site, "a1"), on_the_sheet(site, "a2")
    bo.context.set_offline(True)
    total(bo).fill("1")
    bo.locator('[name="sums.third"]').fill("3")
    total(ann).fill("2")
    says(ann, "All saved. 1 of 2")
    bo.context.set_offline(False)
    expect(bo.get_by_role("alert")).to_contain_text("Ann Example has saved this meanwhile")
    says(bo, "Not saved: choose")
    ann.reload()
    assert [each.input_value() for each in ann.locator("[data-answer]").all()] == ["2", "3"]
    bo.get_by_role("button", name="Keep mine").click()
    says(bo, "All saved")
    ann.evaluate("dispatchEvent(new Event('focus'))")
    expect(total(ann)).to_have_value("1")


def test_handing_in_straight_after_typing_takes_the_last_keystroke(zoe, site):
    total(zoe).press_sequentially(str(total_of("007")))
    zoe.get_by_role("button", name="Hand in…").click()
    zoe.get_by_role("button", name="Hand in now").dblclick()
    expect(zoe.locator("dd").first).to_have_text(str(total_of("007")))
    site.stop()
    assert standing("007") == ("final", "1")
    assert len(re.findall("handed in", run("history", "class", "007").stdout)) == 1


def test_a_students_path_in_firefox(issued, site):
    if not ((firefox := shutil.which("firefox-esr")) and (driver := shutil.which("geckodriver"))):
        pytest.skip("Firefox and geckodriver are not installed")
    from selenium import webdriver

    issued(terms=TERMS)
    site.start()
    options = webdriver.FirefoxOptions()
    options.binary_location = firefox
    options.add_argument("-headless")
    with webdriver.Firefox(options, webdriver.FirefoxService(driver)) as browser:
        browser.implicitly_wait(20)

        def shown(words, tag="*"):
            return browser.find_element("xpath", f"//{tag}[contains(., '{words}')]")

        browser.get(site.link("007"))
        shown("Continue as Zoë", "button").click()
        shown("Start", "a").click()
        browser.find_element("name", "sums.total").send_keys(str(total_of("007")))
        browser.find_element("name", "sums.third").send_keys("1/2x")
        shown("This cannot be read")
        shown("All saved. 2 of 2")
        browser.refresh()
        browser.find_element("name", "sums.third").send_keys(webdriver.Keys.END, webdriver.Keys.BACKSPACE)
        shown("Hand in…", "button").click()
        shown("Hand in now", "button").click()
        shown("Receipt", "h1")
        site.stop()
        site.start(at="2027-01-16 09:00")
        browser.get(site.url)
        shown("1 / 4")
        shown("Read your report", "a").click()
        shown("Ask for this", "summary").click()
        browser.find_element("name", "message").send_keys("Is a half not close?")
        shown("Send", "button").click()
        shown("Is a half not close?")
