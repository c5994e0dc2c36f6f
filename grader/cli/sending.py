"""The dialogue of `send`."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from email.headerregistry import Address
from email.message import EmailMessage
from email.utils import parseaddr
from pathlib import Path
from typing import Literal, NamedTuple

import typer

from grader.classes import service
from grader.classes.classroom import Classroom
from grader.classes.results import letters
from grader.classes.results.letters import What
from grader.classes.service.releasing import Outbox
from grader.classes.store.facts import Student
from grader.cli.app import count, progress, say, warn
from grader.errors import GraderError, some_of
from grader.files import write
from grader.integrations.smtp import Mailer, Refused, Server, Unavailable
from grader.web.address import checked_url
from grader.web.links import LinkOutbox
from grader.web.site import Site, accounts_file
from grader.web.store.accounts import Accounts
from grader.workers.pool import Workers

_PATIENCE = 3  # mails in a row that the server would not take for now


class Choices(NamedTuple):
    server: str
    sender: str
    user: str
    rate: float
    out: Path | None
    to_me: bool
    yes: bool
    force: bool
    url: str


Box = Outbox | LinkOutbox


@contextmanager
def _opened(path: Path, course: Path | None, what: What | Literal["links"], choices: Choices) -> Iterator[Box]:
    if what != "links":
        with Classroom(path, course) as room, service.sole_sender(path):
            yield service.outbox(room, service.local_user(), what, force=choices.force or choices.to_me)
        return
    if not choices.url:
        raise GraderError("Say where the site is, as in: --url https://marks.example.org")
    url = checked_url(choices.url)
    with Workers() as workers, Site(path, course, workers) as site:
        site.read_people()
        with Accounts(accounts_file(path)) as accounts, service.sole_sender(path):
            yield LinkOutbox(site, accounts, url)


def send(path: Path, course: Path | None, what: What | Literal["links"], choices: Choices) -> int:
    """Returns the exit status."""
    if choices.out and choices.to_me:
        raise GraderError("--out sends nothing, so it does not go with --to-me.")
    if not choices.sender or not (choices.server or choices.out):
        raise GraderError("Say who sends and by which server, as in: --from you@example.org --server smtp.example.org")
    sender = letters.address(*reversed(parseaddr(choices.sender)))
    server = None if choices.out else Server.at(choices.server)
    with _opened(path, course, what, choices) as box:
        for remark in box.remarks:
            say(remark)
        for warning in box.warnings:
            warn(warning)
        for id, fault in box.faults.items():
            warn(f"{id}: {fault} Correct the roster, and issue again.")
        due, status = box.addressed[:1] if choices.to_me else box.due, int(bool(box.faults))
        if choices.out:
            _write_out(what, box, sender, choices.out)
        elif not due:
            say(f"There is nothing to send: {count(len(box.addressed), 'student')} already had theirs as it is now.")
        elif server:
            (first,) = box.letters(due[:1])
            sample = box.message(first, sender)
            _ask(sample, due, sender, choices)
            with Mailer(server, choices.user, _password(choices.user), choices.rate) as mailer:
                if not choices.to_me:
                    return _deliver(box, sender, mailer) or status
                sample.replace_header("To", sender)
                mailer.send(sample)
            say(f"Sent the mail for {due[0].id} to you alone.")
            return 0
    return status


def _write_out(what: str, box: Box, sender: Address, folder: Path) -> None:
    for letter in box.letters(box.addressed):
        mail = box.message(letter, sender)
        box.note_leaving(letter)
        write(folder / f"{box.label}-{letter.student.folder}-{what}.eml", mail.as_bytes(), private=True)
    say(f"Wrote {count(len(box.addressed), 'mail')} to {folder}. Nothing was sent.")


def _password(user: str) -> str:
    password = os.environ.get("GRADER_SMTP_PASSWORD", "")
    return str(typer.prompt(f"Password of {user}", hide_input=True)) if user and not password else password


def _ask(first: EmailMessage, due: list[Student], sender: Address, choices: Choices) -> None:
    text = next(part for part in first.walk() if not part.is_multipart()).get_content()
    files = ", ".join(part.get_filename("") for part in first.iter_attachments())
    text = re.sub(r"/in/[0-9a-f]+", "/in/…", text)  # a terminal's output may be logged
    say(f"From: {sender}\nTo: {first['To']}\nSubject: {first['Subject']}\nFiles: {files or 'none'}\n\n{text}")
    ids = some_of([student.id for student in due])
    say(f"\nThat goes to {sender.addr_spec} alone." if choices.to_me else f"\nEach of these gets their own: {ids}.")
    if not (choices.yes or choices.to_me):
        typer.confirm(f"Send {count(len(due), 'mail')}?", abort=True)


def _deliver(box: Box, sender: Address, mailer: Mailer) -> int:
    """Each is recorded as soon as it is taken, so that an interrupted run can go on."""
    sent = put_off = 0
    try:
        with progress() as show:
            for done, letter in enumerate(box.letters(box.due), 1):
                box.note_leaving(letter)
                try:
                    mailer.send(box.message(letter, sender))
                except Refused as error:
                    warn(f"{letter.student.id}: {error}")
                    box.note_refused(letter, str(error))
                    if (put_off := put_off + 1 if isinstance(error, Unavailable) else 0) == _PATIENCE:
                        raise GraderError("The server takes no more for now. Try later, with a lower --rate.") from None
                else:
                    box.note_sent(letter)
                    sent, put_off = sent + 1, 0
                show("Sending", done, len(box.due))
    finally:
        say(f"Sent {sent} of {len(box.due)}." + (" The same command sends the rest." if sent < len(box.due) else ""))
    return int(sent < len(box.due))
