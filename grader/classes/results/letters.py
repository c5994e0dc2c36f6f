"""What each student is to be sent, as a mail."""

import hashlib
import time
from datetime import datetime
from email.errors import MessageError
from email.headerregistry import Address
from email.message import EmailMessage
from email.utils import formatdate, make_msgid
from pathlib import Path
from typing import Literal, NamedTuple

from grader.classes.classroom import Classroom
from grader.classes.issuing.issued_sheets import sheets_of
from grader.classes.results.reports import report_paths
from grader.classes.store.facts import Student
from grader.errors import GraderError, quote
from grader.files import on_one_line
from grader.rendering.environment import page

What = Literal["sheets", "reports"]
_TYPES = {".html": ("text", "html"), ".txt": ("text", "plain"), ".pdf": ("application", "pdf")}


class Letter(NamedTuple):
    student: Student
    files: dict[str, Path]  # by the name that each is sent under

    def digest(self) -> str:
        """A letter is sent again when this changes."""
        contents = (hashlib.sha256(path.read_bytes()).hexdigest() for path in self.files.values())
        return hashlib.sha256(" ".join([self.student.email.casefold(), *contents]).encode()).hexdigest()[:24]


def letters(room: Classroom, what: What) -> list[Letter]:
    """None for those who have withdrawn. For reports, only those of students who have one."""
    found = []
    for student in room.roster.staying:
        if what == "reports":
            own, other = report_paths(room, student)
            stem, paths = student.folder, {"report.html": own, "other-sitting.html": other}
        else:
            sheet = sheets_of(room, student)[-1]
            stem, paths = sheet.folder.name, {name: path for name, path in sheet.paths.items() if name != "key.pdf"}
            if not (paths["sheet.html"].is_file() and paths["answers.txt"].is_file()):
                raise GraderError(f"{sheet.folder} lacks a file. Run `grader issue` again: it writes what is missing.")
        if files := {f"{room.setup.name}-{stem}-{name}": path for name, path in paths.items() if path.is_file()}:
            found.append(Letter(student, files))
    return found


def due_date(room: Classroom, student: Student) -> datetime | None:
    """That of the student's last sitting."""
    return room.inbox.of(room.roster.sittings(student)[-1]).due


def check_nobody_is_still_working(room: Classroom) -> None:
    """Worked solutions show the method, though their numbers are each student's own."""
    if (room.feedback or room.assignment.spec.feedback or "solutions") != "solutions":
        return
    dates = {handed.name: handed.due for handed in room.inbox if handed.due and room.roster.counts(handed.student)}
    if working := [student for student, due in dates.items() if due.timestamp() > time.time()]:
        last = max(working, key=dates.__getitem__)
        others = f", and {len(working) - 1} more may still hand in" if working[1:] else ""
        raise GraderError(
            f"These reports have the solutions, and {last} has until {dates[last]:%Y-%m-%d %H:%M}{others}. "
            f"Wait; or hold the solutions back, with `grader grade --class {room.folder} --feedback hints`; "
            "or add --force."
        )


def address(text: str, name: str = "") -> Address:
    """Raises GraderError."""
    try:
        return Address(_one_line(name), addr_spec=text)
    except (ValueError, IndexError, AttributeError, MessageError):  # the parser has no one error for a bad address
        raise GraderError(f"{quote(text)} is not an email address." if text else "There is no email address.") from None


def _one_line(text: str) -> str:
    """For a header, where =? would start an encoded word."""
    return on_one_line(text).replace("=?", "= ?")


def message(room: Classroom, what: What, letter: Letter, sender: Address) -> EmailMessage:
    """The template's first line is the subject. Raises GraderError."""
    student = letter.student
    names = {"name": _one_line(student.name), "student": _one_line(student.id), "files": list(letter.files)}
    sheet, is_resit = sheets_of(room, student)[-1], room.roster.second(student)
    names["group"] = "" if is_resit else _one_line(student.group)
    assignment = sheet.setup.assignment if what == "sheets" else room.assignment
    text = page(room.setup.course, f"mail-{what}.txt", assignment=assignment, due=due_date(room, student), **names)
    subject, _, body = text.partition("\n")
    mail = EmailMessage()
    mail["From"], mail["To"], mail["Subject"] = sender, address(student.email, student.name), _one_line(subject)
    mail["Date"], mail["Message-ID"] = formatdate(localtime=True), make_msgid(domain=sender.domain)
    mail.set_content(body.lstrip("\n"), cte="quoted-printable")
    for name, path in letter.files.items():
        kind, subtype = _TYPES[path.suffix]
        charset = {"charset": "utf-8"} if kind == "text" else {}
        mail.add_attachment(path.read_bytes(), kind, subtype, filename=name, params=charset)
    return mail
