"""The dialogue of `send`."""

import os
import re
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from email.headerregistry import Address
from email.message import EmailMessage
from email.policy import SMTPUTF8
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
from grader.integrations.smtp import Login, Mailer, Refused, SenderRefused, Server, Unavailable
from grader.web.address import checked_url
from grader.web.links import LinkOutbox
from grader.web.site import Site, accounts_file
from grader.web.store.accounts import Accounts
from grader.workers.pool import Workers

_PATIENCE = 3  # mails in a row that the server would not take, whoever they were for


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
            with Mailer(server, _login(choices.user), choices.rate) as mailer:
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
        data = mail.as_bytes(policy=SMTPUTF8 if _has_accents(mail) else None)
        write(folder / f"{box.label}-{letter.student.folder}-{what}.eml", data, private=True)
    say(f"Wrote {count(len(box.addressed), 'mail')} to {folder}. Nothing was sent.")


def _has_accents(mail: EmailMessage) -> bool:
    return not all(each.addr_spec.isascii() for name in ("From", "To") for each in mail[name].addresses)


def _login(user: str) -> Login:
    token, command = (os.environ.get(f"GRADER_SMTP_{name}", "").strip() for name in ("TOKEN", "TOKEN_COMMAND"))
    if token or command:
        if not user:
            raise GraderError("A token needs --user, the address whose token it is.")
        return Login(user, token=lambda: token or _token_from(command))
    password = os.environ.get("GRADER_SMTP_PASSWORD", "")
    if user and not password:
        password = typer.prompt(f"Password of {user}", hide_input=True)
    return Login(user, password)


def _token_from(command: str) -> str:
    """The command is the user's own, and may ask them to sign in."""
    done = subprocess.run(command, shell=True, stdout=subprocess.PIPE, text=True, check=False)
    if done.returncode or len(words := done.stdout.split()) != 1:
        raise GraderError("GRADER_SMTP_TOKEN_COMMAND must succeed, and print the token alone.")
    return words[0]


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
                    put_off += isinstance(error, Unavailable | SenderRefused)
                    if put_off == _PATIENCE:
                        raise GraderError(_giving_up(error)) from None
                else:
                    box.note_sent(letter)
                    sent, put_off = sent + 1, 0
                show("Sending", done, len(box.due))
    finally:
        say(f"Sent {sent} of {len(box.due)}." + (" The same command sends the rest." if sent < len(box.due) else ""))
    return int(sent < len(box.due))


def _giving_up(last: Refused) -> str:
    if isinstance(last, Unavailable):
        return "The server takes no more for now. Try later, with a lower --rate."
    return "The server keeps refusing this sender. If your quota is used up, try again tomorrow; or else check --from."
