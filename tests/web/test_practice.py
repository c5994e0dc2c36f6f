"""What practice says of a mark, what it counts, and its pages under another app's prefix."""

import re
import threading

import pytest
from flask import Flask, Response, abort, request
from playwright.sync_api import expect
from support import edit, exercise_with
from werkzeug.serving import make_server

from grader.courses.course import Course
from grader.rendering.environment import page as rendered
from grader.web.address import Address
from grader.web.practice import Practice, practice_app
from grader.workers.pool import Workers


def check(course, part, text):
    with Workers() as workers:
        client = practice_app(Course(course), workers, Address()).test_client()
        return client.post(f"/exercise/{part.split('.')[0]}/1/check", json={"part": part, "answers": {part: text}}).json


def test_practice_promises_no_marker(course):
    key = "4ab\n= (a + b)^2 - (a - b)^2\n<= (a + b)^2"
    on_a_sheet = exercise_with(course, value={"kind": "derivation", "variables": ["a", "b"], "key": key})
    doubtful = "(a-b)^2 >= 0\nSo 4ab <= (a+b)^2"
    assert on_a_sheet(doubtful).feedback.endswith(". A person will mark this.")
    for part, text in (("case.value", doubtful), ("sums.why", "It commutes.")):
        reply = check(course, part, text)
        assert "not marked" in reply["html"]
        assert "compare it with the worked solution" in reply["html"]
        assert "person" not in reply["html"] + reply["feedback"]


def test_a_correct_that_comes_after_another_edit_is_counted(serve, visit):
    url = serve("practice")[1]
    home = visit(url)
    page = home.context.new_page()
    page.goto(f"{url}exercise/spans/original")
    held = []
    page.route("**/check", lambda route: held.append(route), times=1)
    form = page.locator('[data-part="spans.precision"]')
    form.get_by_role("textbox").fill("3/4")
    form.get_by_role("textbox").press("Enter")
    page.locator('[id="spans.recall"]').fill("1")
    expect(form.locator(".verdict")).to_contain_text("✓ correct")
    held[0].continue_()
    expect(home.locator("[data-solved=spans]")).to_have_text("1")

    home.once("dialog", lambda dialog: dialog.accept())
    home.get_by_role("button", name="Forget").click()
    expect(form.locator(".verdict")).to_be_empty()


def test_a_grid_with_rounded_cells_is_solved_and_not_carried_from_elsewhere(course, serve, visit):
    (course / "exercises/powers.toml").write_text(
        'title = "Powers"\n[parts.cells]\nask = "Start at 1/3, and triple it twice."\nkind = "grid"\ntolerance = "2dp"'
    )
    (course / "solutions/powers.py").write_text("""
from fractions import Fraction

def draw(rng):
    return {}

def solve(given, work):
    cells = work.grid("cells", rows=["x"], columns=["a", "b", "c"])
    cells[0, 0] = Fraction(1, 3)
    for at in (1, 2):
        cells[0, at] = 3 * cells[0, at - 1]
    work.part("cells", cells)
""")
    url = serve("practice", "--course", course)[1]
    page = visit(f"{url}exercise/powers/1")
    page.locator("textarea").fill("0.33 | 0.99 | 2.97")
    page.get_by_role("button", name="Check").click()
    expect(page.locator(".verdict")).to_contain_text("your own rounded ones")
    page.goto(url)
    expect(page.get_by_role("row", name="Powers").locator(".figure-cell")).to_have_text("1 of 1")


@pytest.fixture
def mounted(course):
    """Practice under /site/practice, in an app that wants a token, of a course with a broken exercise."""
    (course / "exercises/broken.toml").write_text("title = ")
    app, root = Flask(__name__), "/site/practice"
    with Workers() as workers:
        workers.warm_up()
        practice = Practice(Course(course), workers)

        @app.get("/site/practice.js")
        def script():
            return Response(rendered(course, "web/practice.js"), mimetype="text/javascript")

        @app.get(f"{root}/exercise/<name>")
        def fresh(name):
            return practice.fresh(name, root)

        @app.get(f"{root}/exercise/<name>/<number>")
        def exercise(name, number):
            return practice.exercise(name, number, root, "/site/practice.js", ("/site/", "My work"), token='a"b')

        @app.post(f"{root}/exercise/<name>/<number>/<action>")
        def post(name, number, action):
            if request.headers.get("X-Token") != 'a"b':
                abort(403)
            if action in ("hint", "solution"):
                return practice.reveal(name, number, action)
            return getattr(practice, action)(name, number)

        server = make_server("127.0.0.1", 0, app, threaded=True)
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.port}{root}"
        server.shutdown()
        server.server_close()


def test_practice_under_a_prefix_with_a_token(mounted, visit):
    page = visit(f"{mounted}/exercise/sums")
    assert re.fullmatch(rf"{mounted}/exercise/sums/\d+", page.url)
    links = {link.inner_text(): link.get_attribute("href") for link in page.get_by_role("link").all()}
    again = "/site/practice/exercise/sums"
    assert links == {"My work": "/site/", "New numbers": again, "Try again with new numbers": again}
    form = page.locator('[data-part="sums.total"]')
    form.get_by_role("textbox").fill("1")
    expect(form.locator(".reading")).to_contain_text("Read as")
    form.get_by_role("button", name="Check").click()
    form.get_by_role("button", name="Hint").click()
    expect(form.locator(".hint")).to_have_text("Add them.")


def test_an_edit_shows_on_reload_and_a_fault_takes_the_pages_place(serve, visit, course):
    page = visit(serve("practice", "--course", course)[1] + "exercise/sums/1")
    edits = [
        ("exercises/sums.toml", "What is a + b?", "Add the two.", "Add the two."),
        ("solutions/sums.py", '"a": rng.randint(100, 9000)', '"a": 77', "a is 77 and"),
        ("solutions/sums.py", "total / 3", "totl / 3", "sums.py, line 7: NameError"),
        ("solutions/sums.py", "totl / 3", "total / 3 + 0", "a is 77 and"),
        ("exercises/sums.toml", "points = 3", "pionts = 3", "Did you mean points?"),
    ]
    for file, old, new, shown in edits:
        edit(course / file, old, new)
        page.reload()
        assert shown in page.inner_text("body")
