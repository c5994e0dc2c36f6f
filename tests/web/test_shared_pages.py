"""The sheet and the reports under a finger, at a phone's width, and on paper."""

from pathlib import Path

import pytest
from playwright.sync_api import expect
from support import run

PHONE = {"viewport": {"width": 360, "height": 700}, "has_touch": True, "is_mobile": True}
CHART = """NP, V | NP, S, VP | S | - | S
- | V | NP, S, VP | - | S
- | - | NP | - | NP
- | - | - | P | PP
- | - | - | - | NP"""
# The most lines that any one word of these elements is spread over.
LINES_OF_A_WORD = """(elements) => Math.max(...elements.flatMap((element) => {
    const text = element.firstChild;
    return [...(text?.data ?? "").matchAll(/\\w+/g)].map((word) => {
        const range = new Range();
        range.setStart(text, word.index);
        range.setEnd(text, word.index + word[0].length);
        return range.getClientRects().length;
    });
}))"""


def sheet_of(assignment, *options):
    run("sheet", assignment, "--variant", 5, "--out", "s", *options)
    return Path("s/sheet.html").resolve().as_uri()


def report_on(exercise, text, *options):
    Path("a.txt").write_text(f"assignment: {exercise}\nvariant: 5\nstudent: a\n{text}")
    run("grade", "a.txt", "--out", "r", *options)
    return Path("r/a.html").resolve().as_uri()


def pasted(page, cells, at, text):
    """What the cells hold, after a real paste into one of them."""
    for cell in cells.all():
        cell.fill("")
    page.evaluate("(text) => navigator.clipboard.writeText(text)", text)
    cells.nth(at).press("Control+v")
    return [cell.input_value() for cell in cells.all()]


def test_words_that_look_chosen_are_saved(visit):
    page = visit(sheet_of("spans"), **PHONE)
    field = page.locator('[id="spans.lopsided"]')
    part = page.locator(".part", has=field)
    words = part.locator(".tokens button")
    for tap, text, chosen in [
        (3, "{(3,3)}", 1),
        (1, "{(1,3)}", 3),
        (5, "{(1,3), (5,5)}", 4),
        (5, "{(1,3), (5,5)}", 4),
        (2, "{(5,5)}", 1),
        (0, "{(0,0), (5,5)}", 2),
    ]:
        words.nth(tap).tap()
        expect(field).to_have_value(text)
        expect(part.locator("[aria-pressed=true]")).to_have_count(chosen)
    page.reload()
    expect(field).to_have_value("{(0,0), (5,5)}")
    words.nth(2).tap()
    field.fill("")
    words.nth(4).tap()
    expect(field).to_have_value("{(4,4)}")


def test_a_cell_shows_all_of_its_text(visit):
    page = visit(sheet_of("cky"), **PHONE)
    cell = page.locator(".cells input").nth(1)
    assert cell.bounding_box()["width"] > 60
    for text in ("NP, S, VP", "NP, S, VP, PP, WWW"):
        cell.fill(text)
        assert cell.evaluate("(cell) => cell.scrollWidth <= cell.clientWidth")
        page.reload()
        expect(cell).to_have_value(text)
        assert cell.evaluate("(cell) => cell.scrollWidth <= cell.clientWidth")
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_a_pasted_list_is_spread_over_the_cells(visit):
    page = visit(sheet_of("hmm"), permissions=["clipboard-write"])
    cells = page.locator(".cells").first.locator("input")  # two rows of four
    for text, items in {
        "1/2, 1/4, 1/8": ["1/2", "1/4", "1/8"],
        "1/2 1/4 5%": ["1/2", "1/4", "5%"],
        "0.1,0.2,0.3": ["0.1", "0.2", "0.3"],
        "0,5; 0,25": ["0,5", "0,25"],
        "[1e-3, 2 * 3]": ["1e-3", "2 * 3"],
        "np.array([1., 2.])": ["1.", "2."],
        "max(1, 2), (1 + 2)/(3 + 4)": ["max(1, 2)", "(1 + 2)/(3 + 4)"],
        "1, 2, 3, 4, 5, 6, 7, 8": list("12345678"),
        "[[1, 2, 3, 4], [5, 6, 7, 8]]": list("12345678"),
    }.items():
        assert pasted(page, cells, 0, text) == items + [""] * (8 - len(items)), text
    for text in ("1,234", "0,5", "1 1/2", "max(1, 2)", "0.5 * 0.2", "(1 + 2)/(3 + 4)", "(1 + 2)"):
        assert pasted(page, cells, 0, text) == [text] + [""] * 7
    tags = page.locator(".cells[data-holds=tags]").first.locator("input")
    for text in ("N V N V", "N, V, N, V", "N\nV\nN\nV\n"):
        assert pasted(page, tags, 0, text) == list("NVNV")


def test_a_pasted_set_stays_in_its_cell(visit):
    page = visit(sheet_of("cky"), permissions=["clipboard-write"])
    cells = page.locator(".cells input")
    assert pasted(page, cells, 0, "NP, S, VP")[:2] == ["NP, S, VP", ""]
    assert pasted(page, cells, 0, "{NP, S}, {VP}")[:3] == ["{NP, S}", "{VP}", ""]


def test_enter_goes_down_a_grid_and_checks_only_at_its_end(serve, visit):
    page = visit(f"{serve('practice')[1]}exercise/hmm/5")
    form = page.locator('[data-part="hmm.viterbi"]')
    form.evaluate("(form) => form.addEventListener('submit', () => (window.checks = (window.checks ?? 0) + 1))")
    cells = form.locator(".cells input")
    cells.first.focus()
    for digit in "12345678":
        page.keyboard.type(digit)
        page.keyboard.press("Enter")
    assert [cell.input_value() for cell in cells.all()] == list("13572468")
    assert page.evaluate("window.checks") == 1
    page.keyboard.press("Shift+Enter")
    expect(cells.nth(3)).to_be_focused()


def test_a_reports_grid_keeps_its_labels_whole(visit):
    page = visit(report_on("cky", f"cky.chart:\n{CHART}"), **PHONE)
    assert page.locator("dd th, dd td").evaluate_all(LINES_OF_A_WORD) == 1
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_the_legend_explains_each_square_of_a_report(visit):
    page = visit(report_on("spans", "spans.precision: 7\nspans.flaw: It is strict."))
    expect(page.locator(".legend li")).to_have_text(["✗ wrong", "– blank", "… still to be marked"])
    assert set(page.locator(".dots a").all_inner_texts()) == set("✗–…")


def test_the_class_reports_evidence_has_a_phones_width(visit):
    run("demo", "--out", "demo")
    page = visit(Path("demo/class/class-report.html").resolve().as_uri(), **PHONE)
    boxes = [text.bounding_box() for text in page.locator("td pre:visible").all()]
    assert len(boxes) > 10
    assert all(box["width"] > 280 and box["x"] + box["width"] <= 360 for box in boxes)


@pytest.mark.parametrize("part", ["spans.flaw", "spans.precision"])
def test_a_long_answer_is_printed_whole(visit, part):
    page = visit(sheet_of("spans"))
    field, text = page.locator(f'[id="{part}"]'), "It goes on and on. " * 100 + "The end."
    for typed in ("A first try.", text):
        field.fill(typed)
        page.pdf()
    copy = page.locator(".printed")
    expect(copy).to_be_hidden()
    page.emulate_media(media="print")
    expect(field).to_be_hidden()
    assert copy.inner_text() == text
    assert copy.evaluate("(copy) => copy.scrollHeight <= copy.clientHeight && copy.scrollWidth <= copy.clientWidth")


def test_a_page_can_add_to_each_part_of_a_report(course):
    bundled = Path(__file__).parents[2] / "templates/report.html"
    (course / "templates").mkdir()
    (course / "templates/plain.html").write_text(bundled.read_text("utf-8"), "utf-8")
    (course / "templates/report.html").write_text(
        '{% extends "plain.html" %}{% block after_part %}[{{ part.id }} is {{ mark.status }}]{% endblock %}'
    )
    report_on("sums", "sums.total: 1", "--course", course)
    text = Path("r/a.html").read_text("utf-8")
    assert "[sums.total is wrong]</section>" in text
    assert "[sums.third is blank]</section>" in text
