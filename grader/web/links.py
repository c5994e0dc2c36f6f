"""Students' links, as a table and as mail."""

from collections.abc import Iterator, Sequence
from email.headerregistry import Address
from email.message import EmailMessage

from grader.classes.results import letters
from grader.classes.results.letters import Letter
from grader.classes.roster.lookup import lookup_of
from grader.classes.service import Actor, Role
from grader.classes.store.facts import Student
from grader.classes.tables import to_csv
from grader.errors import GraderError, quote, suggest
from grader.rendering.environment import page
from grader.web.site import Site
from grader.web.store.accounts import Account, Accounts


def links_table(site: Site, accounts: Accounts, url: str) -> str:
    students = [person.student for person in site.staying()]
    own = accounts.of_students(student.id for student in students)
    rows = [[student.id, student.name, student.email, own[student.id].link_at(url)] for student in students]
    return to_csv([["student", "name", "email", "link"], *rows], for_excel=True)


def account_named(site: Site, accounts: Accounts, name: str) -> Account:
    """A student's or a member of staff's."""
    people = site.read_people().values()
    by_any_id = {record.id: person.student for person in people for record in person.records.values()}
    student = lookup_of(person.student for person in people).find(name.strip()) or by_any_id.get(name.strip())
    staff = accounts.staff_named(name)
    if student and staff:
        raise GraderError(f"{quote(name)} names both a student and a member of staff. Give the student's address.")
    if student:
        return accounts.of_students([student.id])[student.id]
    if staff is None:
        raise GraderError(f"{quote(name)} is neither a student nor a member of staff here.")
    return staff


def add_staff(site: Site, accounts: Accounts, name: str, role: Role, sections: Sequence[str] = ()) -> Account:
    students = [record for person in site.read_people().values() for record in person.records.values()]
    for section in sections:
        if not Actor(name, role, sections=frozenset([section.strip().casefold()])).may_mark(students):
            known = sorted({student.section for student in students} - {""})
            remedy = suggest(section, known) if known else "Name the roster's column with `grader issue --sections`."
            raise GraderError(f"Nobody is in the section {quote(section)}. {remedy}")
    return accounts.add_staff(name, role, sections)


def remove_staff(accounts: Accounts, name: str) -> str:
    if (account := accounts.staff_named(name)) is None:
        raise GraderError(f"{quote(name)} is not a member of staff. To shut a student out, withdraw them.")
    accounts.remove(account)
    return f"{account.name} can no longer sign in. Their marks stay."


class LinkOutbox:
    """Like a class's outbox. A link is sent again when it, or the student's address, has changed."""

    def __init__(self, site: Site, accounts: Accounts, url: str) -> None:
        self._site, self._accounts, self._url = site, accounts, url
        students = [person.student for person in site.staying()]
        self._own = accounts.of_students(student.id for student in students)
        self.label = "site"
        self.remarks: list[str] = []
        self.warnings: list[str] = []
        self.faults = letters.unreachable(students)
        self.addressed = [student for student in students if student.id not in self.faults]
        everyones = self.letters(self.addressed)
        self.due = [each.student for each in everyones if each.digest() != self._own[each.student.id].mailed]

    def letters(self, students: Sequence[Student]) -> Iterator[Letter]:
        return (Letter(each, self.label, {}, link=self._own[each.id].link_at(self._url)) for each in students)

    def message(self, letter: Letter, sender: Address) -> EmailMessage:
        names = letters.names_of(letter.student)
        text = page(self._site.templates, "mail-links.txt", title=self._site.title, link=letter.link, **names)
        return letters.as_mail(text, letter, sender)

    def note_leaving(self, letter: Letter) -> None:
        """A link gives nothing away until it is used."""

    def note_sent(self, letter: Letter) -> None:
        self._accounts.note_mailed(self._own[letter.student.id], letter.digest())

    def note_refused(self, letter: Letter, why: str) -> None:
        """It is tried again the next time."""
