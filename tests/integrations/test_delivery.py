"""Mail, against a real SMTP server on loopback; and sheets for Moodle and the printer."""

import base64
import email
import email.policy
import io
import socket
import ssl
import zipfile
from pathlib import Path

import pypdf
import pytest
import trustme
from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult
from support import ROSTER, answers, hand_in, run, scores, total_of, worksheet

from grader.integrations import smtp

pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning:aiosmtpd", "ignore::UserWarning:aiosmtpd")


class Inbox:
    """`replies` holds, by address, what to say to each next try. "drop" hangs up."""

    def __init__(self):
        self.mails, self.replies = [], {}

    async def handle_RCPT(self, server, session, envelope, address, options):
        reply = (self.replies.get(address) or ["250 OK"]).pop(0)
        if reply == "drop":
            server.transport.close()
        elif reply == "250 OK":
            envelope.rcpt_tos.append(address)
        return reply

    async def auth_XOAUTH2(self, server, arguments):
        if base64.b64decode(arguments[1]) == b"user=staff\x01auth=Bearer made-up\x01\x01":
            return AuthResult(success=True)
        await server.challenge_auth('{"status":"401"}')
        return AuthResult(success=False, handled=False)

    async def handle_DATA(self, server, session, envelope):
        if refusals := self.replies.get("DATA"):
            return refusals.pop(0)
        self.mails.append((*envelope.rcpt_tos, email.message_from_bytes(envelope.content, policy=email.policy.default)))
        return "250 OK"

    def take(self):
        mails, self.mails = self.mails, []
        return dict(mails)


@pytest.fixture
def server(monkeypatch, tmp_path):
    authority, context, running = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH), []
    authority.issue_cert("127.0.0.1").configure_cert(context)
    authority.cert_pem.write_to_path(tmp_path / "authority.pem")
    settings = {"FROM": "A Lecturer <staff@example.org>", "USER": "staff", "PASSWORD": "made up"}
    for name, value in settings.items():
        monkeypatch.setenv(f"GRADER_SMTP_{name}", value)
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "authority.pem"))
    monkeypatch.setattr(smtp, "WAITS", (0, 0, 0))

    def start(security="starttls", **more):
        with socket.create_server(("127.0.0.1", 0)) as free:
            port = free.getsockname()[1]
        options = {
            "starttls": {"tls_context": context, "require_starttls": True, "auth_required": True},
            "tls": {"ssl_context": context, "auth_require_tls": False},
            "none": {},
        }[security]

        def authenticator(server, session, envelope, mechanism, given):
            return AuthResult(success=given.password == b"made up", handled=False)

        running.append(Controller(inbox := Inbox(), "127.0.0.1", port, authenticator=authenticator, **options | more))
        running[-1].start()
        monkeypatch.setenv("GRADER_SMTP_SERVER", f"{'smtps://' if security == 'tls' else ''}127.0.0.1:{port}")
        return inbox

    yield start
    for controller in running:
        controller.stop()


def send(what, *options, **expected):
    return run("send", "class", what, "--yes", "--rate", 60_000, *options, **expected)


def attached(mail):
    return {part.get_filename(): part.get_content() for part in mail.iter_attachments()}


@pytest.mark.parametrize("security", ["starttls", "tls"])
def test_each_student_gets_their_own_sheet_once(issued, server, security):
    issued()
    inbox = server(security)
    send("sheets")
    mails = inbox.take()
    assert list(mails) == ["zoe@example.org", "bo@example.org", "cy@example.org"]
    files = attached(mails["zoe@example.org"])
    assert list(files) == ["hw-007-sheet.html", "hw-007-answers.txt"]
    assert files["hw-007-sheet.html"] == Path("class/sheets/007/sheet.html").read_text("utf-8")
    assert str(mails["zoe@example.org"]["To"]) == "Zoë Example <zoe@example.org>"
    Path("hw-007-answers.txt").write_text(
        files["hw-007-answers.txt"].replace("\nsums.total:", f"\nsums.total: {total_of('007')}")
    )
    run("grade", "--class", "class", "hw-007-answers.txt")
    assert scores()["007"] == "1"

    assert "nothing to send" in send("sheets").stdout
    issued(roster=ROSTER + "s4,Di Dummy,di@example.org\n")
    send("sheets")
    assert list(inbox.take()) == ["di@example.org"]
    assert "was sent hw-007-sheet.html" in run("history", "class", "007").stdout
    assert b"made up" not in Path("class/class.sqlite").read_bytes()


def test_refusals_and_a_dropped_connection_stop_nobody_else(issued, server):
    issued(roster=ROSTER + "s4,No Address,\n")
    inbox = server()
    inbox.replies = {"zoe@example.org": ["550 No such user"], "bo@example.org": ["451 Later", "drop", "421 Busy"]}
    done = send("sheets", status=1)
    assert list(inbox.take()) == ["bo@example.org", "cy@example.org"]
    assert ("007: The server refused it: 550 No such user" in done.stderr, "s4: There is no" in done.stderr) == (
        True,
        True,
    )
    send("sheets", status=1)
    assert list(inbox.take()) == ["zoe@example.org"]


def test_a_server_that_takes_no_more_ends_the_run(issued, server):
    issued(roster=ROSTER + "s4,Di Dummy,di@example.org\n")
    inbox = server()
    inbox.replies = {f"{name}@example.org": ["452 Too many"] * 4 for name in ("zoe", "bo", "cy")}
    assert ("lower --rate" in send("sheets", status=2).stderr, inbox.take()) == (True, {})
    send("sheets")
    assert len(inbox.take()) == 4


@pytest.mark.parametrize(
    ("security", "env", "says"),
    [
        ("none", {}, "STARTTLS"),
        ("starttls", {"SSL_CERT_FILE": ""}, "cannot be verified"),
        ("tls", {"SSL_CERT_FILE": ""}, "cannot be verified"),
        ("starttls", {"GRADER_SMTP_PASSWORD": "wrong"}, "did not accept the user"),
        ("starttls", {"GRADER_SMTP_FROM": "staff"}, "not an email address"),
    ],
)
def test_nothing_is_sent_unsafely(issued, server, security, env, says):
    issued()
    inbox = server(security)
    assert (says in send("sheets", status=2, env=env).stderr, inbox.take()) == (True, {})


@pytest.mark.parametrize("env", [{"GRADER_SMTP_TOKEN": "made-up"}, {"GRADER_SMTP_TOKEN_COMMAND": "echo made-up"}])
def test_a_server_that_takes_no_password_takes_a_token(issued, server, env):
    issued()
    inbox = server(auth_exclude_mechanism=["PLAIN", "LOGIN"])
    assert "GRADER_SMTP_TOKEN_COMMAND" in send("sheets", status=2).stderr
    said = send("sheets", status=2, env={"GRADER_SMTP_TOKEN": "stale"}).stderr
    assert "did not accept the user and the token" in said and "stale" not in said
    assert "must succeed" in send("sheets", status=2, env={"GRADER_SMTP_TOKEN_COMMAND": "exit 1"}).stderr
    send("sheets", env=env)
    assert len(inbox.take()) == 3


@pytest.mark.parametrize("when", ["DATA", "RCPT"])
def test_a_full_quota_ends_the_run_after_three_refusals(issued, server, when):
    issued(roster=ROSTER + "s4,Di Dummy,di@example.org\n")
    inbox, refusal = server(), "550 5.4.5 Daily sending limit exceeded"
    at_each_address = {f"{name}@example.org": [refusal] for name in ("zoe", "bo", "cy")}
    inbox.replies = {"DATA": [refusal] * 3} if when == "DATA" else at_each_address
    assert ("quota" in send("sheets", status=2).stderr, inbox.take()) == (True, {})


def test_three_unknown_addresses_stop_nobody_else(issued, server):
    issued(roster=ROSTER + "s4,Di Dummy,di@example.org\n")
    inbox = server()
    inbox.replies = {f"{name}@example.org": ["550 5.1.1 No such user"] for name in ("zoe", "bo", "cy")}
    send("sheets", status=1)
    assert list(inbox.take()) == ["di@example.org"]


def test_addresses_with_accents(issued, server):
    issued(roster="student,email\na,zoë@example.org\nb,bo@bücher.example\nc,cy@straße.example\n")
    inbox = server()
    send("sheets")
    assert list(inbox.take()) == ["zoë@example.org", "bo@xn--bcher-kva.example", "cy@straße.example"]
    send("sheets", "--out", "mails")
    assert "To: zoë@example.org" in Path("mails/hw-a-sheets.eml").read_text("utf-8")


def test_it_asks_first_and_a_sample_counts_for_nobody(issued, server, monkeypatch):
    issued()
    inbox = server()
    monkeypatch.setattr("sys.stdin", io.StringIO("n\n"))
    assert "Send 3 mails?" in run("send", "class", "sheets", status=1).stdout
    send("sheets", "--to-me")
    assert list(inbox.take()) == ["staff@example.org"]
    send("sheets", "--out", "mails")
    assert (len(list(Path("mails").glob("*.eml"))), inbox.take()) == (3, {})
    assert "Sent 3 of 3" in send("sheets").stdout


def test_reports_wait_for_every_due_date_and_follow_changes(issued, server):
    issued(terms="due = 2020-01-15T17:00:00Z\n")
    hand_in(a=answers("007"), b=answers("s3", third="1"))
    inbox = server()
    run("extend", "class", "s_2", "2099-01-01")
    assert "s_2 has until 2099-01-01" in send("reports", status=2).stderr
    send("reports", "--force")
    assert list(inbox.take()) == ["zoe@example.org", "cy@example.org"]
    run("extend", "class", "s_2", "none")
    run("override", "class", "s3", "sums.third", "1", "--reason", "Nearly.")
    send("reports")
    ((address, mail),) = inbox.take().items()
    assert (address, "Nearly." in attached(mail)["hw-s3-report.html"]) == ("cy@example.org", True)


def test_names_stay_text_and_a_course_has_its_own_words(issued, course):
    name = "Ex, <x@example.net> =?utf-8?q?=0ABcc:_y@example.net?="
    issued(roster=f'student,name,email\ns1,"{name}",s1@example.org\n')
    (course / "templates").mkdir()
    (course / "templates/mail-sheets.txt").write_text("For {{ name }}\n\nGood luck.\n")
    run("send", "class", "sheets", "--from", "staff@example.org", "--out", "mails")
    mail = email.message_from_bytes(Path("mails/hw-s1-sheets.eml").read_bytes(), policy=email.policy.default)
    assert ([to.addr_spec for to in mail["To"].addresses], mail["Bcc"]) == (["s1@example.org"], None)
    assert (mail["Subject"][:7], mail.get_body().get_content()) == ("For Ex,", "Good luck.\n")


def test_the_pace_is_kept(issued, server, monkeypatch):
    issued()
    server()
    waits = []
    monkeypatch.setattr(smtp, "time", type("Clock", (), {"sleep": waits.append, "monotonic": lambda: 100.0}))
    run("send", "class", "sheets", "--yes", "--rate", 20)
    assert waits == [0, 3, 3]


def test_sheets_for_moodle(issued):
    issued()
    assert "grading worksheet" in run("export", "class", "--to", "moodle-sheets", status=2).stderr
    rows = [
        (f'"Participant {n}",{name},{name.split()[0].lower()}@example.org,"No submission"', "-")
        for n, name in ((31, "Bo Sample"), (32, "Cy Specimen"))
    ]
    run("grade", "--class", "class", worksheet(*rows))
    assert "Left out: 007" in run("export", "class", "--to", "moodle-sheets").stderr
    package = zipfile.ZipFile("class/exports/moodle-sheets.zip")
    assert (
        package.read("Bo Sample_31_assignsubmission_file_/hw-s_2-sheet.html")
        == Path("class/sheets/s_2/sheet.html").read_bytes()
    )
    assert len(package.namelist()) == 4


def test_each_printed_sheet_starts_on_a_fresh_leaf(issued):
    issued()
    run("export", "class", "--to", "print")
    pages = [page.extract_text() for page in pypdf.PdfReader("class/exports/sheets.pdf").pages]
    names = [name for name in ("Zoë Example", "Bo Sample", "Cy Specimen") for _ in range(2)]
    assert [name in text for name, text in zip(names, pages, strict=True)] == [True] * 6
    assert ["a is" in text for text in pages] == [True, False] * 3
