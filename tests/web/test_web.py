"""The sheet and both apps, in a real browser."""

import os
import re
import socket
import time
import urllib.error
import urllib.request
from pathlib import Path

import pytest
from playwright.sync_api import expect
from support import TERMS, answers, grades, hand_in, press, run, scores, total_of, variant


@pytest.fixture
def waiting(issued):
    issued("sums")
    hand_in(
        a=answers("007", why="It commutes."),
        b=answers("s_2", third="a third of it", why="It commutes."),
        c=answers("s3", why="<img src=x onerror=boom()> No idea."),
    )


def eventually(expected):
    deadline = time.monotonic() + 60
    while scores() != expected and time.monotonic() < deadline:
        time.sleep(0.2)
    assert scores() == expected


def test_the_sheet_keeps_a_draft_and_saves_an_answer_file(visit):
    run("sheet", "generation", "--out", "s")
    page = visit(Path("s/sheet.html").resolve().as_uri())
    page.get_by_label("Your student id").fill("me")
    page.get_by_label("generation.mean_length").fill("13/4")
    page.get_by_label("generation.sentences").fill("language\nawesome\nlanguage\nawesome")
    page.get_by_label("generation.novelty").fill("Two points:\n# one\ngeneration.mean_length: is the other")
    page.reload()
    with page.expect_download() as download:
        page.get_by_role("button", name="Save answer file").click()
    download.value.save_as("saved.txt")
    run("check", "saved.txt")
    report = run("grade", "saved.txt", "--json").stdout
    assert '"score": 2,' in report
    assert r"Two points:\n# one\ngeneration.mean_length: is the other" in report


def test_marking_a_class_by_keyboard_to_a_final_gradebook(waiting, serve, visit):
    page = visit(serve("review", "class")[1])
    page.get_by_role("link", name="sums.why").click()
    expect(page.locator("main")).to_contain_text("This mark goes to all 2")
    assert not re.search("Zoë|s_2", page.content())
    press(page, "2", "Enter")
    press(page, "u")
    expect(page.locator(".answer")).to_have_text("It commutes.")
    page.keyboard.press("1")
    page.keyboard.press("c")
    page.keyboard.type("Add an example.")
    press(page, "Enter")
    expect(page.locator(".answer")).to_contain_text("<img src=x")
    page.get_by_role("button", name="Add an example.").click()
    page.keyboard.press("Escape")
    press(page, "0", "Enter")

    page.get_by_role("link", name="sums.third").click()
    page.wait_for_load_state()
    page.keyboard.press("m")
    page.keyboard.type(f"{total_of('s_2')}/3")
    press(page, "Enter")
    expect(page.locator("main")).to_contain_text("Nothing waits")
    eventually({"007": "5.5", "s_2": "5.5", "s3": "4"})

    page.get_by_role("link", name="sums.why").click()
    page.get_by_text("Change the rubric's points").click()
    page.locator("#worth-law").fill("1")
    press(page, "Enter")
    page.get_by_role("link", name=re.compile("^Student [0-9a-f]")).first.click()
    part = page.locator('[id="sums.total"]')
    part.get_by_text("Override", exact=True).click()
    part.get_by_label("Points").fill("0")
    part.get_by_label("Reason").fill("No working.")
    press(page, "Enter")
    page.get_by_role("link", name="Class report").click()
    expect(page.locator("main")).to_contain_text("3 final")
    assert scores() == {"007": "4", "s_2": "5", "s3": "4"}
    assert "Add an example." in Path("class/reports/s3.html").read_text("utf-8")


def test_two_markers_and_a_restart(waiting, serve, visit):
    server, url = serve("review", "class")
    first, second = visit(url), visit(url)
    for page in (first, second):
        page.get_by_role("link", name="sums.why").click()
    assert first.url != second.url
    second.goto(first.url)
    press(first, "1", "Enter")
    press(second, "2", "Enter")
    expect(second.get_by_role("alert")).to_contain_text("yours was not saved")
    expect(second.locator("main")).to_contain_text("gave this 1.5 of 2")
    press(second, "Escape", "Enter")
    press(first, "u")
    expect(first.locator("main")).to_contain_text("has changed that mark since")

    server.kill()
    page = visit(serve("review", "class")[1])
    expect(page.get_by_role("row", name="sums.why")).to_contain_text("1 of 2")
    eventually({"007": "4.5", "s_2": "1.5", "s3": "4"})
    assert grades()["s3"]["status"] == "pending"


def test_a_practice_round_from_mistake_to_full_marks(serve, visit):
    url = serve("practice")[1]
    page = visit(url)
    for number in ("original", "1"):
        page.goto(f"{url}exercise/spans/{number}")
        question = variant("spans", number).questions["spans"]
        part = page.locator('[data-part="spans.precision"]')
        part.get_by_role("textbox").fill(str(question.key("recall").value.value))
        expect(part.locator(".reading mfrac")).to_be_visible()
        expect(part.get_by_role("button", name="Hint")).to_be_hidden()
        part.get_by_role("textbox").press("Enter")
        expect(part.locator(".verdict")).to_contain_text("changed places")
    part.get_by_role("button", name="Hint").click()
    expect(part.locator(".hint")).to_contain_text("exactly right")
    part.get_by_role("button", name="Worked solution").click()
    expect(part.locator(".solution figure")).to_be_visible()

    page.goto(f"{url}exercise/spans/original")
    part = page.locator('[data-part="spans.lopsided"]')
    for word in ("James", "Maxwell", "Edinburgh", "Edinburgh", "Edinburgh"):
        part.get_by_role("button", name=word).click()
    expect(part.get_by_role("textbox")).to_have_value("{(9,11)}")
    part.get_by_role("button", name="Check").click()
    expect(part.locator(".verdict")).to_contain_text("correct · 1/1")
    page.locator('[data-part="spans.flaw"]').get_by_role("button", name="Compare").click()
    expect(page.locator('[data-part="spans.flaw"] .solution')).to_contain_text("near miss")

    page.goto(f"{url}exercise/mle/original")
    part, order = page.locator('[data-part="mle.proof"]'), variant("mle").questions["mle"].key("proof").value
    for label in (order[-1], *order[:-3], order[-2], order[-3]):
        part.get_by_role("button", name=f"Use step {label}").press("Enter")
    part.get_by_role("button", name=f"Move step {order[-3]} up").press("Enter")
    part.locator(f'[data-step="{order[-1]}"]').drag_to(part.locator(f'[data-step="{order[-2]}"]'))
    part.get_by_role("button", name="Check").click()
    expect(part.locator(".verdict")).to_contain_text("correct · 3/3")

    page.goto(url)
    expect(page.locator("#recurring")).to_contain_text("2 times: Precision and recall have changed places")
    expect(page.locator("[data-solved=spans]")).to_have_text("1")


def test_every_decision_in_the_browser(issued, serve, visit):
    issued(terms=TERMS)
    hand_in(a=answers("007", third="1"), b=answers("s_2"))
    run("received", "class", "s_2", "2027-01-17 09:00")
    page = visit(serve("review", "class")[1])
    page.get_by_role("link", name="Decisions").click()

    def decide(action, **fields):
        form = page.locator(f"#{action}")
        if form.get_attribute("open") is None:
            form.locator("summary").click()
        for name, value in {"reason": "<img src=x onerror=boom()>", **fields}.items():
            field = form.locator(f"[name={name}]")
            field.select_option(value) if action == "credit" and name == "value" else field.fill(value)
        with page.expect_navigation():
            form.get_by_role("button").click()

    decide("adjustment", student="007", value="lots")
    expect(page.get_by_role("alert")).to_contain_text("not a number of points")
    expect(page.locator("#adjustment [name=student]")).to_have_value("007")
    decide("adjustment", value="-0.5")
    decide("adjustment", student="007", value="2", reason="Neat.")
    decide("credit", value="sums.third")
    decide("extensions", value="student\tuntil\ns_2\t2027-01-16")
    decide("excused", student="s3")
    eventually({"007": "5.5", "s_2": "3", "s3": ""})
    decide("extension", student="s_2", value="+2d")
    decide("withdrawn", student="007")
    decide("resit", student="s_2", cap="50%")
    eventually({"007": "", "s_2": "4", "s3": ""})
    assert total_of("s_2-resit") != total_of("s_2")
    alone = total_of("s3")
    decide("group", student="s3", value="Team 1")
    assert total_of("s3") != alone
    run("extend", "class", "s_2-first", "+3d")
    with page.expect_navigation():
        page.get_by_role("button", name="Take back: Extension").click()
    expect(page.get_by_role("alert")).to_contain_text("in the meantime")
    for left in range(8, 0, -1):
        expect(page.get_by_role("button", name="Take back")).to_have_count(left)
        with page.expect_navigation():
            page.get_by_role("button", name="Take back").first.click()
    eventually({"007": "1", "s_2": "4", "s3": ""})  # without the time that was given, the file came before the due date
    assert grades()["s3"]["status"] == "missing"


@pytest.mark.skipif("AXE_CORE" not in os.environ, reason="AXE_CORE does not name axe.min.js")
@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_every_page_fits_a_phone_and_passes_axe(waiting, serve, visit, scheme):
    run("excuse", "class", "s3", "--reason", "Away.")
    Path("term.toml").write_text('classes = ["class"]')
    run("term", "term.toml", "--out", "t")
    review, practice = serve("review", "class")[1], serve("practice")[1]
    run("sheet", "lecture", "--out", "s")
    run("sheet", "algorithms", "--out", "t")
    typed = "spans.f1: 1\nspans.recall: (\nrhymes.tp: 10\nhmm.viterbi: 1 1 1 1; 0 0 0 0"
    for name in ("tutorial", "lecture", "algorithms"):
        Path("k.txt").write_text(f"assignment: {name}\nstudent: {name}\n{typed}")
        run("grade", "k.txt", "--out", "s")
    page = visit(review, color_scheme=scheme, viewport={"width": 360, "height": 700}, bypass_csp=True)
    root = review.partition("?")[0]
    page.goto(f"{root}students")
    urls = [root + path for path in ("", "students", "part/sums.why", "part/sums.third", "report", "nowhere")]
    urls.append(f"{root}decisions")
    urls += [root + page.locator("li a").first.get_attribute("href")[1:]]
    urls += [practice + path for path in ("", "exercise/spans", "exercise/mle", "exercise/confusion", "exercise/cky")]
    for url in [*urls, *(path.resolve().as_uri() for path in Path().glob("[st]/*.html"))]:
        page.goto(url)
        page.add_script_tag(path=os.environ["AXE_CORE"])
        found = page.evaluate("axe.run()")["violations"]
        assert [(v["id"], v["nodes"][0]["html"]) for v in found if v["impact"] in ("serious", "critical")] == [], url
        assert page.evaluate("document.documentElement.scrollWidth") <= 360, url


def status(url, data=None, **headers):
    request = urllib.request.Request(url, data, {name.replace("_", "-"): value for name, value in headers.items()})
    try:
        return urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request).status
    except urllib.error.HTTPError as error:
        return error.code


def test_review_guards(waiting, serve):
    url = serve("review", "class")[1]
    root, _, token = url.partition("?")
    assert root.startswith("http://127.0.0.1:")
    assert [status(url), status(root), status(f"{root}report"), status(f"{root}?token=%C3%A9")] == [200, 403, 403, 403]
    assert status(url, Host="other.example") == 400
    assert status(f"{root}undo?{token}", b"") == 403
    assert status(f"{root}undo", token.encode(), Origin="http://other.example") == 403
    assert status(f"{root}undo", token.encode(), Sec_Fetch_Site="same-site") == 403
    assert status(f"{root}undo", token.encode()) == 400
    assert status(f"{root}undo", token.encode() + b"&x=" + b"a" * 400_000) == 413
    assert status(f"{root}part/sums.why/gone?{token}") == 409


def test_practice_guards(serve):
    url = serve("practice")[1]
    check, as_json = f"{url}exercise/bayes/1/check", {"Content_Type": "application/json"}
    assert status(check, b'{"part": "bayes.prior"}', **as_json) == 200
    assert [status(check, body, **as_json) for body in (b"[", b'{"part": 1}', b'{"part": "x"}', b"\xff")] == [
        400,
        400,
        404,
        400,
    ]
    assert status(check, b"part=bayes.prior") == 415
    assert [status(f"{url}exercise/{path}") for path in ("bayes/class-12ab", "tutorial/1", "nope")] == [400, 404, 404]
    assert status(url, Host="other.example") == 400


def test_a_busy_port():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "already in use" in run("practice", "--port", taken.getsockname()[1], "--no-open", status=2).stderr
