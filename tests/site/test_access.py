"""Who can reach what. The routes come from the app itself, so a new one is tested as soon as it is there."""

import email
import email.policy
import re
from pathlib import Path

import pytest
from support import TERMS, contents, rows, run

from grader.web import limits

POSTED_BY_AN_LMS = {"/lti/login", "/lti/launch"}
OPEN = {"/app.js", "/sheet.js", "/practice.js", "/lms.js", "/in/<link>", "/in/lms/<code>", "/lti/jwks", "/lti/choose"}
OPEN |= POSTED_BY_AN_LMS
STUDENTS = (
    "/sheet",
    "/answers.txt",
    "/draft",
    "/reading",
    "/check",
    "/start",
    "/new-sitting",
    "/hand-in",
    "/upload",
    "/receipt/",
    "/feedback/",
    "/ask",
    "/practice/",
)
MARKERS = {
    "/queue",
    "/undo",
    "/appeals",
    "/appeals/<id>",
    "/part/<part>",
    "/part/<part>/<key>",
    "/part/<part>/<key>/read",
}
SECTIONS = "student,name,Section\n007,Zoë Example,Mon\ns_2,Bo Sample,Tue\ns3,Cy Specimen,Mon and Tue\n"


def routes(app):
    """Each with its rule as it is for one class, and an address that fits it."""
    for rule in app.url_map.iter_rules():
        plain = re.sub(r"<[^<>]*:", "<", rule.rule).removeprefix("/c/<slug>")
        address = re.sub(r"<any\((\w+)[^>]*>", r"\1", rule.rule).replace("<slug>", "class")
        address = re.sub(r"<[^>]*>", "1", address.replace("<as_student>", "s3").replace("<part>", "sums.why"))
        yield from ((method, plain, address) for method in rule.methods - {"HEAD", "OPTIONS"})


@pytest.fixture(params=["class", "term.toml"])
def site(request, issued, start):
    issued("sums")
    Path("term.toml").write_text('classes = ["class"]')
    return start(request.param)


def refusals(site, client, token):
    """The rules that turn this visitor away before any view has run."""
    refused = set()
    for method, rule, address in routes(site.app):
        if rule != "/out":
            response = client.open(address, method=method, data={"token": token})
            if response.status_code == 401 or "This page is not for you" in response.get_data().decode(
                errors="replace"
            ):
                refused.add(rule)
    return refused


def test_each_role_has_its_own_routes_and_no_others(site):
    every = {rule for _, rule, _ in routes(site.app)} - OPEN - {"/out"}
    of_students = {rule for rule in every if rule.startswith(STUDENTS)}
    student, marker, instructor = site.student("007"), site.marker(), site.instructor()
    assert refusals(site, site.app.test_client(), "") == every
    assert refusals(site, student.client, student.account.token) == every - of_students - {"/"}
    assert refusals(site, marker.client, marker.account.token) == every - MARKERS - {"/"}
    assert refusals(site, instructor.client, instructor.account.token) == of_students


def test_no_write_is_taken_without_its_token_or_from_another_site(site):
    for browser in (site.student("007"), site.instructor()):
        for method, rule, address in routes(site.app):
            if method == "POST" and rule not in POSTED_BY_AN_LMS:
                own = {"token": browser.account.token}
                forged = [{"data": own, "headers": {"Origin": "http://localhost:1"}}]
                forged += [{"data": own, "headers": {"Sec-Fetch-Site": "same-site"}}]
                forged += [] if rule in OPEN else [{}, {"data": {"token": site.student("s3").account.token}}]
                assert {browser.client.post(address, **each).status_code for each in forged} == {403}, rule


def test_a_student_reaches_nothing_of_anothers_and_no_key(issued, start):
    issued(terms=TERMS)
    site = start()
    zoe, cy = site.student("007"), site.student("s3")
    cy.hand_in(total="424242")
    zoe.hand_in(total="1")
    site.follow()
    theirs, key = cy.variant, str(zoe.total)
    assert "424242" not in str(zoe.send("/draft", variant=theirs))
    for path in ("/draft", "/reading"):
        zoe.send(path, variant=theirs, answers={})
        assert zoe.status == 409
    assert (zoe.post("/hand-in", variant=theirs, version="1") and zoe.status) == 409
    pages = [
        zoe.client.get(address, follow_redirects=True).text
        for method, _, address in routes(site.app)
        if method == "GET"
    ]
    assert not [page for page in pages if re.search(rf"424242|\b{key}\b|Dividing gives|{theirs}", page)]


def test_a_link_greets_survives_a_scanner_and_can_be_replaced(issued, start):
    issued()
    run("links", "class", "--url", "https://Marks.example.org/nlp/", "--out", "links.csv")
    before, site = rows("links.csv"), start()
    assert list(before[0]) == ["student", "name", "email", "link"]
    link, scanner = before[0]["link"].removeprefix("https://marks.example.org/nlp"), site.app.test_client()
    for response in (scanner.get(link), scanner.get(link)):
        assert ("Zoë Example" in response.text, response.headers["Referrer-Policy"]) == (True, "strict-origin")
    assert scanner.get("/").status_code == 401
    zoe = site.student("007")
    zoe.type(total="17")
    run(
        "links", "class", "--url", "https://marks.example.org/nlp", "--replace", "zoe@example.org", "--out", "links.csv"
    )
    assert [old == new for old, new in zip(before, rows("links.csv"), strict=True)] == [False, True, True]
    assert (scanner.get(link).status_code, zoe.open("/") and zoe.status) == (404, 401)
    assert "1 of 2" in site.student("007").open("/")
    assert not any(path.stat().st_mode & 0o077 for path in (Path("links.csv"), *Path("class").glob("*.sqlite*")))


def test_signing_out_ends_the_session(site):
    zoe = site.student("007")
    (cookie,) = zoe.client._cookies.values()
    zoe.post("/out")
    zoe.client.set_cookie(cookie.key, cookie.value)
    assert (zoe.open("/") and zoe.status) == 401


def test_links_are_mailed_each_to_its_owner(issued):
    issued()
    url = ("--url", "https://marks.example.org")
    run("send", "class", "links", "--from", "staff@example.org", "--out", "mail", *url)
    run("links", "class", "--out", "links.csv", *url)
    mails = [email.message_from_bytes(data, policy=email.policy.default) for data in contents("mail").values()]
    sent = {mail["To"].addresses[0].addr_spec: re.findall(r"https\S+", mail.get_content()) for mail in mails}
    assert sent == {row["email"]: [row["link"]] for row in rows("links.csv")}


def test_a_marker_keeps_to_their_sections(issued, start):
    issued("sums", roster=SECTIONS)
    assert "Did you mean Mon" in run("links", "class", "--marker", "mo", "--section", "Mond", status=2).stderr
    site = start()
    for id in ("007", "s_2", "s3"):
        site.student(id).hand_in(why=f"As {id} sees it.")
    site.follow()
    mon, tue = site.marker("mo", ["mon"]), site.marker("tu", ["Tue"])
    assert "0 of 2" in mon.open("/")
    while "s_2" not in tue.open("/part/sums.why"):
        tue.submit(tue.url, score="1")
    assert (mon.open(tue.url) and mon.status, mon.post(tue.url, seen="0", score="0") and mon.status) == (403, 403)
    assert "tu  sums.why" in run("history", "class", "s3").stdout


def test_limits_are_for_each_person(site, monkeypatch):
    monkeypatch.setattr(limits, "AT_A_STRETCH", 8)
    monkeypatch.setattr(limits, "PER_SECOND", 0)
    zoe, bo = site.student("007"), site.student("s_2")
    replies = [zoe.client.get("/") for _ in range(9)]
    assert (replies[0].status_code, replies[-1].status_code, replies[-1].headers["Retry-After"]) == (200, 429, "1")
    assert (bo.open("/") and bo.status) == 200


@pytest.mark.parametrize(("length", "status"), [(20_000, 200), (20_001, 400), (400_000, 413)])
def test_the_size_of_an_answer(issued, start, length, status):
    issued("sums")
    zoe = start().student("007")
    zoe.type(why="x" * length)
    assert zoe.status == status


def test_plain_http_is_refused_beyond_this_machine(issued, start):
    issued()
    for options in (("--host", "192.0.2.1"), ("--url", "http://marks.example.org")):
        assert "https://" in run("serve", "class", *options, status=2).stderr
    site = start(url="https://marks.example.org")
    link, client = site.accounts.of_students(["007"])["007"].link, site.app.test_client()
    assert client.post(f"http://marks.example.org/in/{link}").status_code == 403
    assert "Secure" in client.post(f"https://marks.example.org/in/{link}").headers["Set-Cookie"]
