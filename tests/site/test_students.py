"""A student's week on the site."""

import json
import shutil
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from unittest import mock

import pytest
from support import TERMS, answers, causes, edit, filled_in, grade, grades, hand_in, run, standing

from grader.classes.decisions.doubts import Cause
from grader.classes.store.store import Store
from grader.errors import StoreError

SOLUTION, AFTER = "Dividing gives", "2027-01-16 09:00"
GROUPS = "student,name,group\na1,Ann Example,Team 3\na2,Bo Sample,Team 3\nc,Cy Specimen,\n"


@pytest.fixture
def site(issued, start):
    issued(terms=TERMS)
    return start()


def test_from_the_sheet_to_the_report(site, clock):
    zoe = site.student("007")
    assert all(words in zoe.open("/") for words in ("Zoë Example", "Not started", "15 January 2027, 17:00 CET"))
    zoe.type(total=zoe.total, third="1/2x")
    assert "Your draft has 2 of 2 answers" in zoe.open("/")
    assert "Cannot be read: sums.third" in zoe.open("/hand-in")
    zoe.type(third="")
    assert "Blank, and so worth nothing: sums.third" in zoe.open("/hand-in")
    receipt = zoe.hand_in(third="1")
    assert all(words in receipt for words in ("Receipt", "04 January 2027, 10:00", f"sums.total{zoe.total}"))
    site.follow()
    assert standing("007") == ("final", "1")
    assert "1 / 4" not in zoe.open("/")
    assert (SOLUTION in zoe.open("/feedback/1"), zoe.status) == (False, 403)
    clock(AFTER)
    assert "1 / 4" in zoe.open("/")
    assert SOLUTION in zoe.open("/feedback/1")


def test_a_report_gives_no_line_number_for_what_was_typed_on_the_sheet(site, clock):
    zoe = site.student("007")
    zoe.hand_in(third="1/2x")
    site.follow()
    clock(AFTER)
    report = zoe.open("/feedback/1")
    assert "1/(2*x)" in report
    assert "Line " not in report


def test_a_preview_is_the_same_for_a_right_answer_and_a_wrong_one(site):
    zoe, bo = site.student("007"), site.student("s_2")
    typed = {"sums.total": str(zoe.total), "sums.third": "<b>1/2x</b>"}
    replies = [each.send("/reading", variant=each.variant, answers=typed) for each in (zoe, bo)]
    assert replies[0] == replies[1]
    assert str(zoe.total) in replies[0]["sums.total"]["html"]
    assert (replies[0]["sums.third"]["html"], bool(replies[0]["sums.third"]["fault"])) == ("", True)


def test_an_older_page_never_overwrites_a_newer_answer(site):
    zoe = site.student("007")
    zoe.type(page="laptop", total="1", third="1")
    newer = zoe.type(page="phone", base=1, total="2")["draft"]["sums.total"]
    reply = zoe.type(page="laptop", base=1, total="3", third="4")
    assert (reply["refused"], reply["draft"]["sums.total"]["text"]) == (["sums.total"], "2")
    assert reply["draft"]["sums.third"]["text"] == "4"
    assert zoe.type(page="laptop", base=newer["version"], total="3")["refused"] == []


def test_a_save_that_comes_twice_or_out_of_order_changes_nothing(site):
    zoe = site.student("007")
    edits = [
        {"part": "sums.total", "text": text, "base": 0, "page": "p", "number": len(text)} for text in ("12", "1", "12")
    ]
    replies = [zoe.send("/draft", variant=zoe.variant, edits=[edit]) for edit in edits]
    assert [(reply["refused"], reply["draft"]["sums.total"]["text"]) for reply in replies] == [([], "12")] * 3


def test_a_group_shares_its_draft_and_its_hand_in(course, start):
    Path("roster.csv").write_text(GROUPS)
    run("issue", "hw", "--roster", "roster.csv", "--out", "class", "--course", course, "--groups", "group")
    site = start()
    ann, bo = site.student("a1"), site.student("a2")
    ann.type(page="hers", total=ann.total)
    assert bo.type(page="his", total="5")["draft"]["sums.total"]["by"] == "Ann Example"
    bo.open("/hand-in")
    ann.type(page="hers", third=f"{ann.total}/3")
    assert "have changed since" in bo.submit("/hand-in")
    assert "by Bo Sample for Team 3" in bo.submit("/hand-in")
    site.follow()
    assert standing("a1") == standing("a2") == ("final", "4")


def test_a_double_click_is_one_attempt(site):
    pages = [site.student("007") for _ in range(3)]
    pages[0].type(total="1")
    for page in pages:
        page.open("/hand-in")
    with ThreadPoolExecutor() as pool:
        list(pool.map(lambda page: page.submit("/hand-in"), pages))
    site.follow()
    assert ({page.url for page in pages}, grades()["007"]["attempts"]) == ({"/receipt/1"}, "1")


def test_lateness_is_told_first_and_is_charged(site, clock):
    zoe, bo = site.student("007"), site.student("s_2")
    run("extend", "class", "s_2", "+2d")
    clock(AFTER)
    for each in (zoe, bo):
        each.type(total=each.total, third=f"{each.total}/3")
    assert ("costs 25%" in zoe.open("/hand-in"), "costs" in bo.open("/hand-in")) == (True, False)
    zoe.submit("/hand-in")
    bo.submit("/hand-in")
    site.follow()
    assert (standing("007"), standing("s_2")) == (("final", "3"), ("final", "4"))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_an_upload_is_the_signed_in_students_whatever_it_is_called(site, encoding):
    zoe = site.student("007")
    text = filled_in("007").replace("student: 007", "student: s3")
    assert "Every part has an answer" in zoe.upload(text.encode(encoding), "specimency_4073_90002_a.txt")
    zoe.submit("/hand-in")
    site.follow()
    assert (standing("007"), standing("s3")) == (("final", "4"), ("missing", ""))


def test_an_upload_that_cannot_count_is_refused_with_its_cause(site):
    zoe = site.student("007")
    blank = zoe.client.get("/answers.txt").text
    refusals = {filled_in("s3"): "another sheet", b"%PDF-1.4\n": "a PDF", blank: "no answers", "x" * 1_100_000: "limit"}
    for file, cause in refusals.items():
        assert (cause in zoe.upload(file), zoe.status) == (True, 400)
    assert "Nothing has been collected" in run("collections", "class").stdout


def test_a_draft_counts_as_of_its_last_save_once_reports_are_released(site, clock):
    zoe, bo = site.student("007"), site.student("s_2")
    zoe.type(total=zoe.total)
    bo.hand_in(total="1")
    bo.type(total=bo.total)
    site.follow()
    assert standing("007") == ("missing", "")
    clock("2027-01-20 09:00")
    site.follow()
    assert (standing("007"), standing("s_2")) == (("final", "1"), ("final", "0"))
    assert "draft" in grades()["007"]["notes"]
    assert "your draft counts" in zoe.open("/")
    assert "your draft counts" in zoe.open("/feedback/1")
    assert "count only if you hand in again" in bo.open("/")
    assert "1 never handed in" in site.instructor().open("/progress")


def test_a_counted_draft_can_still_be_finished_late(site, clock):
    zoe, bo = site.student("007"), site.student("s_2")
    zoe.type(total=zoe.total)
    clock(AFTER)
    bo.type(total="1")  # he is still typing
    site.follow()
    assert ("1 / 4" in zoe.open("/"), standing("s_2")) == (False, ("missing", ""))
    zoe.hand_in(third=f"{zoe.total}/3")
    site.follow()
    assert standing("007") == ("final", "3")


@pytest.mark.parametrize("command", [("release", "class", "--force"), ("export", "class", "--to", "canvas")])
def test_drafts_count_with_no_server_running(site, clock, command):
    zoe = site.student("007")
    zoe.type(total=zoe.total)
    if "export" in command:
        clock(AFTER)
    run(*command)
    assert standing("007") == ("final", "1")


@pytest.mark.parametrize("feedback", ["solutions", "marks"])
def test_a_mark_is_no_free_check_of_a_guess(issued, start, feedback):
    issued(terms=f'feedback = "{feedback}"\n')
    site = start()
    zoe = site.student("007")
    zoe.hand_in(total=zoe.total)
    run("release", "class")
    assert "1 / 4" in zoe.open("/")
    assert "only if your instructor agrees" in zoe.hand_in(third=f"{zoe.total}/3")
    site.follow()
    assert (standing("007"), causes("007")) == (("pending", "1"), [Cause.AFTER_SOLUTIONS])


def test_files_and_the_site_mix(site):
    zoe = site.student("007")
    zoe.hand_in(total="1")
    hand_in(a=answers("007"), b=answers("s3", third="1"))
    assert (causes("007"), standing("s3")) == ([Cause.UNORDERED], ("final", "1"))
    assert "Handed in, as a file" in site.student("s3").open("/")
    zoe.hand_in(total=zoe.total)
    site.follow()
    assert standing("007") == ("final", "1")


def test_a_draft_gives_way_to_a_file_that_is_collected_later(site, clock):
    site.student("007").type(total="1")
    clock(AFTER)
    site.follow()
    assert standing("007") == ("final", "0")
    hand_in(a=answers("007"))
    run("collections", "class", "2", "--received", "on-time")
    assert standing("007") == ("final", "4")


def test_an_answer_is_marked_just_as_it_was_typed(issued, start):
    issued("sums")
    site = start()
    zoe = site.student("007")
    prose = '# Not a comment\nsums.total: 7\n\t"quoted" \\times \\n <i>'
    zoe.hand_in(total=rf"\frac{{{2 * zoe.total}}}{{2}}", why=prose)
    parts = json.loads(grade("--json").stdout)["results"][0]["parts"]
    assert [(part["status"], part["answer"]) for part in parts[1:]] == [("blank", ""), ("pending", prose)]
    assert parts[0]["status"] == "correct"


def test_a_resit_has_its_own_sheet_and_waits_for_its_own_release(issued, start):
    issued()
    site = start()
    zoe = site.student("007")
    first = zoe.total
    zoe.hand_in(total=first)
    run("release", "class")
    run("resit", "class", "007", "--reason", "Ill.")
    assert zoe.total != first
    zoe.hand_in(total=zoe.total, third=f"{zoe.total}/3")
    site.follow()
    assert "1 / 4" in zoe.open("/")
    assert "Re-sit: 4" not in zoe.open("/feedback/1")
    assert (zoe.open("/feedback/2") and zoe.status) == 403
    run("release", "class")
    assert "4 / 4" in zoe.open("/")


def test_a_full_disk_gives_no_receipt_and_names_no_path(site):
    zoe = site.student("007")
    zoe.type(total="1")
    zoe.open("/hand-in")
    with mock.patch.object(Store, "log", side_effect=StoreError("/somewhere cannot be written")):
        said = zoe.submit("/hand-in")
    assert (zoe.status, "Nothing was saved or handed in" in said, "somewhere" in said) == (503, True, False)
    assert "Not handed in yet" in zoe.open("/")
    zoe.open("/hand-in")
    assert "Receipt" in zoe.submit("/hand-in")


def test_an_appeal_goes_to_the_queue_and_its_reply_to_the_report(issued, start, clock):
    issued(terms=f"{TERMS}appeals_until = 2027-01-20\n")
    site = start()
    zoe, bo, marker = site.student("007"), site.student("s_2"), site.marker()
    for each in (zoe, bo):
        each.hand_in(total=each.total, third="1")
    site.follow()
    assert (zoe.post("/ask", variant=zoe.variant, part="sums.third", message="Early?") and zoe.status) == 403
    clock(AFTER)
    zoe.open("/feedback/1")
    assert "You asked: <b>Why</b>? No reply yet" in zoe.submit("/ask", message="<b>Why</b>?")
    assert "Appeals that wait for a reply: 1" in marker.open("/")
    marker.open("/appeals")
    link = marker.page.partition('href="/appeals/')[2].partition('"')[0]
    assert "<b>Why</b>?" in marker.open(f"/appeals/{link}")
    marker.submit(f"/appeals/{link}", comment="Half is fair.", score="1.5")
    site.follow()
    assert "Reply: Half is fair." in zoe.open("/feedback/1")
    assert standing("007") == ("final", "2.5")
    assert "mo  sums.third: override" in run("history", "class", "007").stdout
    bo.open("/feedback/1")
    clock("2027-01-21 09:00")
    assert "has passed" in bo.submit("/ask", message="And mine?")


@pytest.mark.parametrize(
    ("practice", "before", "after"), [("never", 403, 403), ("after", 403, 200), ("always", 200, 200)]
)
def test_practice_is_as_the_instructor_allows(issued, start, clock, practice, before, after):
    issued(terms=TERMS + f'practice = "{practice}"\n' * (practice != "never"))
    site = start()
    zoe = site.student("007")
    zoe.hand_in(total="1")
    site.follow()

    def statuses():
        zoe.send("/practice/exercise/sums/5/solution", part="sums.total")
        return zoe.status, zoe.open("/practice/exercise/sums") and zoe.status

    assert statuses() == (before, before)
    clock(AFTER)
    assert statuses() == (after, after)
    assert ("Practise this" in zoe.open("/feedback/1")) == (after == 200)
    assert (zoe.open("/practice/exercise/bayes/5") and zoe.status) == 403


def test_a_term_has_one_link_and_follows_the_command_line(issued, course, start, clock):
    issued(terms=f'{TERMS}practice = "after"\n')
    Path("term.toml").write_text('classes = ["class"]')
    site = start("term.toml")
    zoe = site.student("007", "/c/class")
    clock(AFTER)
    assert (zoe.open("/practice/exercise/sums") and zoe.status) == 200
    shutil.copy(course / "exercises/hw.toml", course / "exercises/second.toml")
    edit(course / "exercises/second.toml", "2027-01-15", "2027-02-15")
    run("issue", "second", "--roster", "roster.csv", "--out", "hw2", "--course", course)
    Path("term.toml").write_text('classes = ["class", "hw2"]')
    assert "15 February" in zoe.open("/")
    assert (zoe.open("/practice/exercise/sums") and zoe.status) == 403  # it is open for assessment again
    run("extend", "hw2", "007", "2027-03-01")
    Path("term.toml").write_text('classes = ["class", "hw')
    assert "01 March" in zoe.open("/")
    assert "was not taken up" in site.instructor().open("/")


def test_the_check_before_handing_in_waits_for_a_preview_that_is_under_way(issued, start, monkeypatch):
    issued("sums")
    site = start()
    zoe, run_in_lane, pages = site.student("007"), site.site.lanes.run, []
    zoe.type(total="1 +")

    def open_the_check_meanwhile(*job):
        monkeypatch.setattr(site.site.lanes, "run", run_in_lane)
        checking = threading.Thread(target=lambda: pages.append(site.student("007").open("/hand-in")))
        checking.start()
        checking.join()
        return run_in_lane(*job)

    variant = zoe.variant
    monkeypatch.setattr(site.site.lanes, "run", open_the_check_meanwhile)
    fault = zoe.send("/reading", variant=variant, answers={"sums.total": "1 +"})["sums.total"]["fault"]
    assert fault and fault in pages[0] and "could not check" not in pages[0]
