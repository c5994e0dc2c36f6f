"""What `send` does, and what it says."""

import os
from email.headerregistry import Address
from email.utils import parseaddr
from pathlib import Path
from typing import NamedTuple

import typer

from grader.classes.classroom import Classroom
from grader.classes.issuing.issued_sheets import outdated_sheets
from grader.classes.results import letters
from grader.classes.results.letters import Letter, What
from grader.classes.results.publish import follow_up, publish, require_current
from grader.cli.app import count, progress, say, warn
from grader.errors import GraderError, some_of
from grader.files import write
from grader.integrations.smtp import Mailer, Refused, Server, Unavailable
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


def send(folder: Path, course: Path | None, what: What, choices: Choices) -> int:
    """Returns the exit status."""
    if choices.out and choices.to_me:
        raise GraderError("--out sends nothing, so it does not go with --to-me.")
    if not choices.sender or not (choices.server or choices.out):
        raise GraderError("Say who sends and by which server, as in: --from you@example.org --server smtp.example.org")
    sender = letters.address(*reversed(parseaddr(choices.sender)))
    server = None if choices.out else Server.at(choices.server)
    with Classroom(folder, course) as room:
        _prepare(room, what, force=choices.force or choices.to_me)
        everyone = letters.letters(room, what)
        addressed = list(filter(_has_an_address, everyone))
        status = int(len(addressed) < len(everyone))
        if choices.out:
            for letter in addressed:
                mail = letters.message(room, what, letter, sender)
                write(choices.out / f"{room.setup.name}-{letter.student.folder}-{what}.eml", mail.as_bytes())
            say(f"Wrote {count(len(addressed), 'mail')} to {choices.out}. Nothing was sent.")
            return status
        sent = room.store.deliveries(what)
        due = (
            addressed[:1]
            if choices.to_me
            else [each for each in addressed if sent.get(each.student.id) != each.digest()]
        )
        if not due:
            say(f"There is nothing to send: {count(len(addressed), 'student')} already had theirs as it is now.")
            return status
        assert server
        _ask(room, what, due, sender, choices)
        password = os.environ.get("GRADER_SMTP_PASSWORD", "")
        if choices.user and not password:
            password = typer.prompt(f"Password of {choices.user}", hide_input=True)
        with Mailer(server, choices.user, password, choices.rate) as mailer:
            if not choices.to_me:
                return _deliver(room, what, due, sender, mailer) or status
            sample = letters.message(room, what, due[0], sender)
            sample.replace_header("To", sender)
            mailer.send(sample)
        say(f"Sent the mail for {due[0].student.id} to you alone.")
        return 0


def _prepare(room: Classroom, what: What, *, force: bool) -> None:
    if what == "sheets":
        for remark in outdated_sheets(room):
            warn(remark)
        return
    require_current(room)
    if not force:
        letters.check_nobody_is_still_working(room)
    with Workers() as workers:
        publish(room, workers, found := follow_up(room, workers))
    if without := [*found.tally.states["missing"], *found.tally.states["unreadable"]]:
        say(f"There is no report for {some_of(without)}: nothing that can be graded was handed in.")
    if pending := found.tally.states["pending"]:
        warn(f"Marks are still pending for {count(len(pending), 'student')}. Send again later, and they get the rest.")


def _has_an_address(letter: Letter) -> bool:
    try:
        return bool(letters.address(letter.student.email))
    except GraderError as error:
        warn(f"{letter.student.id}: {error} Correct the roster, and issue again.")
        return False


def _ask(room: Classroom, what: What, due: list[Letter], sender: Address, choices: Choices) -> None:
    first = letters.message(room, what, due[0], sender)
    text = next(part for part in first.walk() if not part.is_multipart()).get_content()
    say(f"From: {sender}\nTo: {first['To']}\nSubject: {first['Subject']}\nFiles: {', '.join(due[0].files)}\n\n{text}")
    ids = some_of([letter.student.id for letter in due])
    say(f"\nThat goes to {sender.addr_spec} alone." if choices.to_me else f"\nEach of these gets their own: {ids}.")
    if not (choices.yes or choices.to_me):
        typer.confirm(f"Send {count(len(due), 'mail')}?", abort=True)


def _deliver(room: Classroom, what: What, due: list[Letter], sender: Address, mailer: Mailer) -> int:
    """Each is recorded as soon as it is taken, so that an interrupted run can go on."""
    sent = put_off = 0
    try:
        with progress() as show:
            for done, letter in enumerate(due, 1):
                student, digest = letter.student, letter.digest()
                try:
                    mailer.send(letters.message(room, what, letter, sender))
                except Refused as error:
                    warn(f"{student.id}: {error}")
                    room.store.log(student.id, f"{what} could not be sent to {student.email}. {error}")
                    if (put_off := put_off + 1 if isinstance(error, Unavailable) else 0) == _PATIENCE:
                        raise GraderError("The server takes no more for now. Try later, with a lower --rate.") from None
                else:
                    with room.store.transaction():
                        room.store.add_delivery(student.id, what, digest)
                        room.store.log(student.id, f"was sent {', '.join(letter.files)} at {student.email}")
                    sent, put_off = sent + 1, 0
                show("Sending", done, len(due))
    finally:
        say(f"Sent {sent} of {len(due)}." + (" The same command sends the rest." if sent < len(due) else ""))
    return int(sent < len(due))
