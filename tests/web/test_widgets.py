"""The widgets and drafts of the sheet and of practice, by keyboard and at a phone's width."""

import json
import os
import re
import shutil
import time
from pathlib import Path

import pytest
from on_a_page import faults_of
from playwright.sync_api import expect
from support import exercise_with, run, variant

from grader.courses.course import Course
from grader.courses.variant import draw
from grader.kinds import KINDS
from grader.rendering.views import view_of

PHONE = {"width": 360, "height": 700}
# Between them they have every kind.
EXERCISES = ["hmm", "edit_distance", "cky", "retrieval", "confidence", "likelihood", "generation", "spans", "mle"]
EXERCISES += ["smoothing", "bayes", "bpe", "roots", "capitals"]


@pytest.fixture
def everything(course):
    run("new", "roots", "--kind", "equation", "--course", course)
    run("new", "capitals", "--kind", "matching", "--course", course)
    (course / "exercises/all.toml").write_text(f"exercises = {json.dumps(EXERCISES)}")
    return course


def chosen_parts(course):
    """The first part of each kind and widget, with its key."""
    seen = set()
    for exercise in EXERCISES:
        drawn = draw(Course(course).assignment(exercise), "5")
        for part in view_of(drawn).questions[0].parts:
            sort = part.kind, part.widget, bool(part.tokens), part.table and part.table.fixed[-1][0]
            if sort not in seen:
                seen.add(sort)
                yield part, None if part.by_person else drawn.questions[exercise].key(part.name).value


def enter(page, part, key):
    """With the keyboard alone, through the part's widget if it has one."""
    field = page.locator(f'[id="{part.id}"]')
    box = page.locator(".part", has=field)
    if part.table:
        rows = [[cell.strip() for cell in line.split("|")[1:-1]] for line in part.key.splitlines()]
        rows = [row[-part.table.width :] for row in rows[-part.table.height :]] if part.widget == "grid" else [key]
        box.locator(".cells input").first.focus()
        for row, column in part.table.asked:
            page.keyboard.insert_text(rows[row][column].strip("{}"))
            page.keyboard.press("ArrowRight" if (row, column + 1) in part.table.asked else "Tab")
    elif part.widget in ("order", "ranking"):
        for label in re.findall(r"\w+", part.key):
            box.locator(f'[data-step="{label}"] [data-do=add]').press("Enter")
    elif part.widget == "boxes":
        for label in key:
            box.locator(f'[data-option="{label}"] input').press("Space")
    elif part.widget == "menus":
        for item, letter in key.items():
            box.locator(f'[data-item="{item}"]').press(letter)
    elif part.widget == "buttons":
        box.get_by_role("button", name=key, exact=True).press("Enter")
    elif part.tokens:
        for end in (end for span in key for end in span):
            box.locator(".tokens button").nth(int(end)).press("Enter")
    else:
        field.focus()
        page.keyboard.insert_text(part.key)
    return box


def saved(page):
    with page.expect_download() as download:
        page.get_by_role("button", name="Save answer file").press("Enter")
    download.value.save_as("saved.txt")
    expect(page.locator("#progress")).to_contain_text("Saved answers.txt")
    return "saved.txt"


def statuses(*arguments):
    (result,) = json.loads(run("grade", *arguments, "--json").stdout)["results"]
    return {part["id"]: part["status"] for part in result["parts"] if part["status"] != "blank"}


def sheet_of(assignment, *options):
    run("sheet", assignment, "--variant", 5, "--out", "s", *options)
    return Path("s/sheet.html").resolve().as_uri()


def test_every_kind_is_filled_in_on_the_sheet_in_two_tabs(everything, visit):
    first = visit(sheet_of("all", "--course", everything), viewport=PHONE)
    second = first.context.new_page()
    second.goto(first.url)
    parts = list(chosen_parts(everything))
    assert {part.kind for part, _ in parts} == KINDS.keys()
    for at, (part, key) in enumerate(parts):
        enter((first, second)[at % 2], part, key)
    expect(first.locator("#progress")).to_contain_text(f" {len(parts)} of")
    expect(first.locator(".sketch .node").first).to_be_visible()
    expected = {part.id: "pending" if part.by_person else "correct" for part, _ in parts}
    assert statuses(saved(first), "--course", everything) == expected
    assert first.evaluate("document.documentElement.scrollWidth") <= 360

    elsewhere = visit(first.url)
    elsewhere.locator("#file").set_input_files("saved.txt")
    expect(elsewhere.locator("#progress")).to_contain_text(f"Loaded. {len(parts)} of")
    expect(elsewhere.locator(".cells input").first).to_have_value(first.locator(".cells input").first.input_value())
    assert statuses(saved(elsewhere), "--course", everything) == expected


def test_every_kind_is_filled_in_for_practice_in_two_tabs(everything, serve, visit):
    url = serve("practice", "--course", everything)[1]
    home = visit(url, viewport=PHONE)
    page, parts = home.context.new_page(), [pair for pair in chosen_parts(everything) if not pair[0].by_person]
    for part, key in parts:
        page.goto(f"{url}exercise/{part.id.exercise}/5")
        box = enter(page, part, key)
        box.get_by_role("button", name="Check").press("Enter")
        expect(box.locator(".verdict")).to_contain_text("✓ correct")
        assert page.evaluate("document.documentElement.scrollWidth") <= 360
    expect(home.locator("#drafts li")).to_have_count(len({part.id.exercise for part, _ in parts}))
    home.get_by_role("link", name=re.compile("Tagging.*variant 5")).click()
    expect(home.locator('[data-part="hmm.viterbi"] .verdict')).to_contain_text("✓ correct")


def test_a_grid_takes_a_paste_and_arrows(visit):
    page = visit(sheet_of("hmm"))
    cells = page.locator(".cells").first.locator("input")
    paste = """(cell, text) => { const clipboardData = new DataTransfer(); clipboardData.setData("text", text);
        cell.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true })); }"""
    cells.nth(1).evaluate(paste, "1\t2\r\n3\t4\r\n")
    assert [cell.input_value() for cell in cells.all()] == ["", "1", "2", "", "", "3", "4", ""]
    cells.nth(2).press("ArrowDown")
    expect(cells.nth(6)).to_be_focused()


def test_a_click_never_erases_what_was_typed(everything, visit):
    page = visit(sheet_of("all", "--course", everything))
    spans, proof = (page.locator(f'[id="{part}"]') for part in ("spans.lopsided", "mle.proof"))
    words = page.locator(".part", has=spans).locator(".tokens button")
    spans.fill("3-3")
    words.first.dblclick()
    expect(spans).to_have_value("{(0,0), (3,3)}")
    proof.fill("CFB")
    page.get_by_role("button", name="Use step A").click()
    expect(proof).to_have_value("C, F, B, A")
    spans.fill("the one with Voltaire")
    expect(words.first).to_be_disabled()


SLOPES = {
    "kind": "matching",
    "key": {"square": "$2x$", "cube": "$3x^2$", "wave": "<b>none</b> of these, " + "however long one looks, " * 4},
    "items": {"square": "$x^2$", "cube": "$x^3$", "wave": "The function $\\sin x$, with its angle in *radians*"},
    "spare": ["$x$ squared"],
}


@pytest.mark.skipif("AXE_CORE" not in os.environ, reason="AXE_CORE does not name axe.min.js")
@pytest.mark.parametrize("width", [360, 1280])
def test_drop_downs_write_the_answer_and_follow_what_is_typed(tmp_path, visit, width):
    exercise_with(tmp_path / "course", value=SLOPES)
    page = visit(sheet_of("case", "--course", "course"), viewport={"width": width, "height": 700})
    field, menus = page.locator('[id="case.value"]'), page.get_by_role("combobox")
    letters = {text[3:9]: text[0] for text in menus.first.locator("option").all_inner_texts()[1:]}
    page.get_by_role("combobox", name="in radians").select_option(letters["<b>non"])
    menus.first.select_option(letters["2x"])
    expect(field).to_have_value(f"1-{letters['2x']}, 3-{letters['<b>non']}")
    assert faults_of(page) == []
    page.reload()
    expect(menus.first).to_have_value(letters["2x"])
    run("grade", saved(page), "--course", "course", "--out", "reports")
    assert statuses("saved.txt", "--course", "course") == {"case.value": "partial"}

    field.fill("3: a; 2 -> D")
    assert [menu.input_value() for menu in menus.all()] == ["", "D", "A"]
    menus.last.select_option("")
    expect(field).to_have_value("2-D")
    for typed in ("1-A, 1-B", "1-A or B", "4-A", "1-Z"):
        field.fill(typed)
        expect(menus.first).to_be_disabled()
    assert faults_of(page) == []
    page.goto(next(Path("reports").glob("*.html")).resolve().as_uri())
    expect(page.locator("td.correct")).to_have_count(2)
    assert faults_of(page) == []


def test_a_file_of_another_sheet_is_not_loaded(visit):
    page = visit(sheet_of("hmm"))
    Path("other.txt").write_text("assignment: hmm\nvariant: 6\nhmm.total: 1")
    page.locator("#file").set_input_files("other.txt")
    expect(page.locator("#progress")).to_contain_text("Nothing was loaded")


def test_a_wide_table_keeps_its_row_labels(visit):
    page = visit(sheet_of("confusion"), viewport=PHONE)
    table = page.locator(".scroll").first
    before = table.locator("tbody td").first.bounding_box()["x"]
    assert table.evaluate("(table) => { table.scrollLeft = 999; return table.scrollLeft; }") > 0
    assert table.locator("tbody td").first.bounding_box()["x"] == pytest.approx(before, abs=1)


def check(page, part, text):
    form = page.locator(f'[data-part="{part}"]')
    form.get_by_role("textbox").fill(text)
    form.get_by_role("textbox").press("Enter")
    expect(form.locator(".mark")).to_be_visible()
    return form.locator(".verdict")


def test_practice_takes_a_carried_mark_back(serve, visit):
    url = serve("practice")[1]
    page = visit(f"{url}exercise/spans/original")
    check(page, "spans.precision", "0.9")
    check(page, "spans.recall", "1/2")
    expect(verdict := check(page, "spans.f1", "0.643")).to_contain_text("carried")
    home = page.context.new_page()
    home.goto(url)
    expect(home.get_by_role("row", name="entit")).to_contain_text(re.compile(r"2 of \d+1 carried"))
    check(page, "spans.precision", "3/4")
    expect(verdict).to_contain_text("wrong")
    page.reload()
    expect(verdict).to_contain_text("wrong")
    expect(home.get_by_role("row", name="entit")).not_to_contain_text("carried")


def test_a_recurring_mistake_has_no_variants_numbers_and_clears(serve, visit):
    url = serve("practice")[1]
    page = visit(url)
    home = page.context.new_page()
    home.goto(url)
    for number, sign in (("1", 0), ("2", 0), ("3", 1)):
        data = variant("logistic", number).questions["logistic"].given
        page.goto(f"{url}exercise/logistic/{number}")
        check(page, "logistic.score", str(sum(map(lambda w, x: w * x, data.weights, data.features)) + sign * data.bias))
        if number == "2":
            expect(home.locator("#recurring li")).to_have_text(
                re.compile(r"^2 times: This leaves out the bias\. Practise \D+$")
            )
    expect(home.locator("#recurring")).to_be_hidden()

    home.get_by_role("button", name="Forget").click()  # the question is dismissed
    expect(home.locator("#drafts li")).to_have_count(3)
    home.once("dialog", lambda dialog: dialog.accept())
    home.get_by_role("button", name="Forget").click()
    expect(home.locator("#drafts")).to_be_hidden()


def test_the_sheet_in_firefox(tmp_path):
    if not (
        (firefox := shutil.which("firefox-esr") or shutil.which("firefox")) and (driver := shutil.which("geckodriver"))
    ):
        pytest.skip("Firefox and geckodriver are not installed")
    from selenium import webdriver
    from selenium.webdriver import Keys

    options = webdriver.FirefoxOptions()
    options.binary_location = firefox
    options.add_argument("-headless")
    options.set_preference("browser.download.folderList", 2)
    options.set_preference("browser.download.dir", str(tmp_path))
    url, parts = (
        sheet_of("algorithms"),
        [part for q in view_of(variant("algorithms", "5")).questions for part in q.parts],
    )
    with webdriver.Firefox(options, webdriver.FirefoxService(driver)) as browser:
        browser.set_window_size(500, 800)
        browser.get(url)
        older = browser.current_window_handle
        browser.switch_to.new_window("tab")
        browser.get(url)
        for part in parts:
            field = browser.find_element("id", part.id)
            box = field.find_element("xpath", "ancestor::section")
            if part.widget == "grid":
                rows = [line.split("|")[-1 - part.table.width : -1] for line in part.key.splitlines()][
                    -part.table.height :
                ]
                cells = (rows[row][column].strip(" {}") for row, column in part.table.asked)
                box.find_element("tag name", "input").send_keys("")
                webdriver.ActionChains(browser).send_keys(Keys.TAB.join(cells)).perform()
            elif part.widget in ("ranking", "boxes"):
                for label in re.findall(r"\w+", part.key):
                    control = f'[data-step="{label}"] [data-do=add], [data-option="{label}"] input'
                    box.find_element("css selector", control).send_keys(Keys.SPACE)
            else:
                field.send_keys(part.key)
        browser.switch_to.window(older)
        browser.find_element("name", "student").send_keys("me")
        browser.find_element("id", "save").send_keys(Keys.ENTER)
        deadline = time.monotonic() + 30
        while not (Path("answers.txt").exists() and Path("answers.txt").stat().st_size) and time.monotonic() < deadline:
            time.sleep(0.1)
    assert statuses("answers.txt") == {part.id: "correct" for part in parts}
