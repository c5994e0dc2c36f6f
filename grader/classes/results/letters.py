"""What each student is to be sent, as a mail."""

import hashlib
import re
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import datetime
from email.errors import MessageError
from email.headerregistry import Address
from email.message import EmailMessage
from email.utils import formatdate, make_msgid
from itertools import groupby
from pathlib import PurePath
from typing import Literal, NamedTuple
from unicodedata import normalize

from grader.classes.classroom import Classroom
from grader.classes.issuing.issued_sheets import sheets_of
from grader.classes.results.gate import Gate
from grader.classes.results.reports import Wanted, numbered, rendered, reported
from grader.classes.results.standings import Standings
from grader.classes.store.facts import Student
from grader.courses.terms import SITE_ONLY, refuse_if_set
from grader.errors import GraderError, quote
from grader.files import on_one_line
from grader.rendering.environment import page

What = Literal["sheets", "reports"]
_TYPES = {".html": ("text", "html"), ".txt": ("text", "plain"), ".pdf": ("application", "pdf")}


class Letter(NamedTuple):
    student: Student
    stem: str  # of the names that its files are sent under
    files: dict[str, bytes]
    reports: tuple[Wanted, ...] = ()  # that it holds
    link: str = ""  # to the site

    @property
    def attachments(self) -> dict[str, bytes]:
        return {f"{self.stem}-{name}": content for name, content in self.files.items()}

    def digest(self) -> str:
        """A letter is sent again when this changes."""
        contents = (hashlib.sha256(content).hexdigest() for content in self.files.values())
        whole = " ".join([self.student.email.casefold(), *contents]) + self.link
        return hashlib.sha256(whole.encode()).hexdigest()[:24]


def with_sheets(room: Classroom, students: Sequence[Student]) -> Iterator[Letter]:
    spec, terms = room.assignment.spec, room.assignment.terms
    refuse_if_set(spec, SITE_ONLY, "A sheet that is sent", "Serve the class, and send its links.")
    refuse_if_set(spec, ("on_paper",), "A sheet that is sent", "Print the sheets: export them with --to print.")
    if terms.is_yet_to_open(time.time()):
        opens = f"{terms.opens:%Y-%m-%d %H:%M}"
        raise GraderError(f"This assignment `opens` at {opens}, so its sheets cannot go out until then.")
    for student in students:
        sheet = sheets_of(room, student)[-1]
        files = {name: path.read_bytes() for name, path in sheet.paths.items() if name != "key.pdf" and path.is_file()}
        if not files.keys() >= {"sheet.html", "answers.txt"}:
            raise GraderError(f"{sheet.folder} lacks a file. Run `grader issue` again: it writes what is missing.")
        yield Letter(student, f"{room.setup.name}-{sheet.folder.name}", files)


def with_reports(room: Classroom, students: Sequence[Student], gate: Gate) -> Iterator[Letter]:
    """For those who have one, with as much as the gate lets out."""
    standings = Standings(room)
    outcomes = (each for student in students for each in reported(standings.outcome(student), standings))
    pages = rendered(room, (Wanted(each, level) for each in outcomes if (level := gate.level(each))), len(students))
    for id, group in groupby(pages, key=lambda page: page[0].standing.addressee):
        own, student = list(group), room.roster.by_id[id]
        names = ["report", *(numbered("other-sitting", place) for place in range(1, len(own)))]
        files = {f"{name}.html": text.encode() for name, (_, text) in zip(names, own, strict=True)}
        yield Letter(student, f"{room.setup.name}-{student.folder}", files, tuple(wanted for wanted, _ in own))


def due_date(room: Classroom, student: Student) -> datetime | None:
    """That of the student's last sitting."""
    return room.inbox.of(room.roster.sittings(student)[-1]).due


def unreachable(students: Sequence[Student]) -> dict[str, str]:
    """By id, why a student can get no mail."""
    uses, faults = Counter(student.email.casefold() for student in students), {}
    for student in students:
        try:
            address(student.email)
        except GraderError as error:
            faults[student.id] = str(error)
        else:
            if uses[student.email.casefold()] > 1:
                faults[student.id] = f"{quote(student.email, 80)} is another student's address too."
    return faults


def address(text: str, name: str = "") -> Address:
    """Raises GraderError."""
    try:
        plain = Address(_one_line(name), addr_spec=re.sub(r"[^\W\x00-\x7f]", "a", text := normalize("NFC", text)))
        if text.isascii():
            return plain
        user, _, domain = text.strip().rpartition("@")  # the parser takes only ASCII, so it has checked a stand-in
        return Address(plain.display_name, user, _in_ascii(domain))
    except (ValueError, IndexError, AttributeError, MessageError):  # the parser has no one error for a bad address
        raise GraderError(f"{quote(text)} is not an email address." if text else "There is no email address.") from None


def _in_ascii(domain: str) -> str:
    """As any server takes it. Python's rules would turn “straße” into another's domain, so such a one is left."""
    encoded = domain.encode("idna")
    return encoded.decode() if encoded.decode("idna") == domain.lower() else domain


def _one_line(text: str) -> str:
    """For a header, where =? would start an encoded word."""
    return on_one_line(text).replace("=?", "= ?")


def names_of(student: Student) -> dict[str, str]:
    return {"name": _one_line(student.name), "student": _one_line(student.id)}


def message(room: Classroom, what: What, letter: Letter, sender: Address) -> EmailMessage:
    """Raises GraderError."""
    student = letter.student
    group = "" if room.roster.later_sittings(student) else _one_line(student.group)
    assignment = sheets_of(room, student)[-1].setup.assignment if what == "sheets" else room.assignment
    context = {
        "assignment": assignment,
        "due": due_date(room, student),
        "group": group,
        "files": list(letter.attachments),
    }
    return as_mail(page(room.setup.course, f"mail-{what}.txt", **context, **names_of(student)), letter, sender)


def as_mail(text: str, letter: Letter, sender: Address) -> EmailMessage:
    """The text's first line is the subject."""
    student = letter.student
    subject, _, body = text.partition("\n")
    mail = EmailMessage()
    mail["From"], mail["To"], mail["Subject"] = sender, address(student.email, student.name), _one_line(subject)
    mail["Date"], mail["Message-ID"] = formatdate(localtime=True), make_msgid(domain=sender.domain)
    mail.set_content(body.lstrip("\n"), cte="quoted-printable")
    for name, content in letter.attachments.items():
        media, subtype = _TYPES[PurePath(name).suffix]
        charset = {"charset": "utf-8"} if media == "text" else {}
        mail.add_attachment(content, media, subtype, filename=name, params=charset)
    return mail
