"""What was meant, drafts and double presses, in a real browser."""

import csv
import json
import re
from pathlib import Path

import pytest
from playwright.sync_api import expect
from support import answers, grade, grades, hand_in, press, rows, run


def key_of(part):
    """The student `me`'s, as `grader key` prints it."""
    text = run("key", "me", "--class", "class").stdout
    lines = re.search(rf"(?m)^{re.escape(part)}:(.*(?:\n[ \t]+.*)*)", text)[1]
    return "\n".join(line.strip() for line in lines.strip().splitlines())


@pytest.fixture
def unreadable(course):
    """Issues these parts' exercises to `me`, who hands in the answers given."""

    def issue(typed):
        exercises = sorted({part.partition(".")[0] for part in typed})
        (course / "exercises/all.toml").write_text(f"exercises = {json.dumps(exercises)}\nprose = false")
        Path("roster.csv").write_text("student\nme\n")
        run("issue", "all", "--roster", "roster.csv", "--out", "class", "--course", course, "--seed", "1")
        hand_in(me="student: me\n" + "".join(f"{part}: {text}\n" for part, text in typed.items()))

    return issue


@pytest.fixture
def prose(issued, serve, visit):
    """Two markers, on the same answer. The clock stands still, so that every press follows the last at once."""
    issued("sums")
    hand_in(a=answers("007", why="It commutes."), b=answers("s_2", why="No idea."))
    url = serve("review", "class")[1]
    ada, ben = visit(url), visit(url)
    ada.clock.set_fixed_time("2027-01-01")
    ada.get_by_role("link", name="sums.why").click()
    ben.goto(ada.url)
    return ada, ben


def test_in_a_drop_down_a_letter_picks_an_option_and_is_no_shortcut(course, unreadable, serve, visit):
    run("new", "cities", "--kind", "matching", "--course", course)
    unreadable({"cities.capitals": "see my arrows"})
    page = visit(serve("review", "class")[1])
    page.get_by_role("link", name="cities.capitals").click()
    for item, letter in re.findall(r"(\d)-([A-Z])", key := key_of("cities.capitals")):
        page.locator(f'[data-item="{item}"]').press(letter.lower())
    expect(page.locator("#meant")).to_have_value(key)
    expect(page.locator(".reading")).to_contain_text("Canberra")
    page.locator('[data-item="1"]').press("c")
    expect(page.locator("#meant")).to_have_value(re.compile("^1-C"))


def test_each_part_has_its_own_widget_and_shows_the_reading(unreadable, serve, visit):
    typed = {"generation.sentences": "I cannot\n  think of <b>any</b>", "hmm.viterbi": "see photo", "cky.tree": "((("}
    unreadable(typed | {"mle.proof": "the usual way"})
    page = visit(url := serve("review", "class")[1])
    root = url.partition("?")[0]
    field, reading = page.get_by_label("What was meant"), page.locator(".reading")

    page.goto(f"{root}part/generation.sentences")
    expect(field).to_have_value("I cannot\nthink of <b>any</b>")
    page.keyboard.press("m")
    page.keyboard.type(sentences := key_of("generation.sentences"))
    expect(field).to_have_value(sentences)
    expect(reading).to_contain_text("Read as")
    press(page, "Control+Enter")
    expect(page.locator("#outcome")).to_contain_text("which is correct")

    page.goto(f"{root}part/hmm.viterbi")
    page.get_by_role("button", name="Clear").click()
    page.locator(".cells input").first.fill("0.5")
    page.keyboard.press("Enter")
    expect(field).to_have_value(re.compile(r"\| 0.5 +\| \?"))
    field.fill(key_of("hmm.viterbi"))
    page.reload()
    expect(page.locator(".cells input").last).not_to_have_value("")
    expect(reading).to_contain_text("Read as")
    press(page, "m", "Escape", "Enter")
    expect(page.locator("#outcome")).to_contain_text("which is correct")

    page.goto(f"{root}part/mle.proof")
    for label in re.findall(r"\w+", key_of("mle.proof")):
        page.get_by_role("button", name=f"Use step {label}").press("Enter")
    press(page, "Control+Enter")
    expect(page.locator("#outcome")).to_contain_text("which is correct")

    page.goto(f"{root}part/cky.tree")
    field.fill("(S <img src=x onerror=boom()>")
    expect(reading).to_contain_text("cannot be read")
    page.get_by_role("button", name="Start from their text").click()
    press(page, "Escape", "p", "0", "Enter")
    expect(page.locator("#outcome")).to_contain_text("marked 0 of")


def test_a_spreadsheet_takes_several_lines(unreadable):
    unreadable({"generation.sentences": "I cannot\n  think of <b>any</b>"})
    run("review", "class", "--export", "queue.csv")
    (row,) = rows("queue.csv")
    row |= {"meant": key_of("generation.sentences").replace("\n", "\r\n"), "comment": "First.\r\nSecond."}
    with Path("queue.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([row.keys(), row.values()])
    run("review", "class", "--import", "queue.csv", "--marker", "Ada")
    assert grades()["me"]["generation.sentences"] == row["max_points"]
    assert re.search(r"First\.<br ?/?>\s*Second\.", Path("class/reports/me.html").read_text("utf-8"))


def test_ticks_and_additions_to_a_comment_survive_a_reload(prose):
    page, _ = prose
    here, comment = page.url, page.get_by_label("Comment to the student")
    page.keyboard.press("1")
    page.reload()
    expect(page.get_by_role("checkbox", name="Names the law")).to_be_checked()
    press(page, "c", "A", "Shift+Enter", "B", "Enter")
    page.goto(here)
    for key in ("1", "2", "c", "Shift+Enter", "C"):
        page.keyboard.press(key)
    page.reload()
    expect(comment).to_have_value("A\nB\nC")
    expect(page.get_by_role("checkbox", name="Names the law")).not_to_be_checked()
    press(page, "Enter")
    page.goto(here)
    expect(page.locator(".notice")).to_contain_text("gave this 0.5 of 2")
    expect(comment).to_have_value("A\nB\nC")


def test_a_draft_is_only_offered_beside_a_newer_mark(prose):
    ada, ben = prose
    for key in "2cX":
        ada.keyboard.press(key)
    press(ben, "1", "Enter")
    ada.reload()
    expect(ada.locator(".draft")).to_contain_text("Gives an example")
    expect(ada.get_by_role("checkbox", name="Names the law")).to_be_checked()
    expect(ada.get_by_label("Comment to the student")).to_have_value("")
    ada.get_by_role("button", name="Use my draft").click()
    press(ada, "Enter")
    expect(ada.locator("#outcome")).to_contain_text("marked 0.5 of 2")


def test_a_double_enter_saves_neither_the_next_draft_nor_over_a_colleague(prose):
    ada, ben = prose
    press(ada, "j")
    press(ada, "2", "k")
    press(ada, "1", "Enter")
    expect(ada.get_by_role("checkbox", name="Gives an example")).to_be_checked()
    ada.wait_for_load_state()
    ada.keyboard.press("Enter")
    ben.goto(ada.url)
    expect(ben.locator("main")).to_contain_text("1 marked")
    press(ben, "0", "Enter")

    press(ada, "Escape", "Enter")
    expect(ada.get_by_role("alert")).to_contain_text("yours was not saved")
    ada.wait_for_load_state()
    ada.keyboard.press("Enter")
    expect(ada.get_by_role("alert")).to_be_visible()
    grade()
    assert sorted(grades()[id]["sums.why"] for id in ("007", "s_2")) == ["0", "1.5"]


def test_seven_share_a_mark_though_one_was_excused_meanwhile(issued, serve, visit):
    ids = [f"s{number}" for number in range(7)]
    issued("sums", roster="\n".join(["student", *ids]))
    hand_in(**{id: answers(id, why="It commutes.") for id in ids})
    run("excuse", "class", "s0", "--reason", "Ill.")
    url = serve("review", "class")[1]
    ada, ben = visit(url), visit(url)
    for page in (ada, ben):
        page.get_by_role("link", name="sums.why").click()
    ada.wait_for_load_state()
    ada.keyboard.press("1")
    ada.get_by_role("button", name="Save and next").dblclick()
    expect(ada.locator("#outcome")).to_contain_text("marked 1.5 of 2")
    ada.get_by_role("link", name="Decisions").click()
    ada.get_by_role("button", name="Take back: Excused").click()
    expect(ada.locator("main")).to_contain_text("None yet")
    press(ben, "0", "Enter")
    expect(ben.get_by_role("alert")).to_contain_text("yours was not saved")
    expect(ben.locator("main")).to_contain_text("goes to all 7")
    ben.get_by_role("link", name="Class report").click()
    expect(ben.locator("main")).to_contain_text("7 final")
    assert {row["sums.why"] for row in grades().values()} == {"1.5"}
