"""The links of students and staff."""

from flask import abort, request

from grader.classes.service import Role
from grader.errors import GraderError
from grader.web.links import account_named, add_staff, links_table, remove_staff
from grader.web.server import status_of
from grader.web.staff.downloads import as_download
from grader.web.store.accounts import Account, Accounts
from grader.web.visit import Page, Visit


def _accounts(visit: Visit) -> Accounts:
    return visit.accounts or abort(404, "`grader review` has no links. They come with `grader serve`.")


def people(visit: Visit, shown: Account | None = None, said: str = "", error: str = "") -> str:
    students = [person.student for person in visit.site.read_people().values()]
    return visit.page(
        visit.site.templates,
        "site/people.html",
        title=visit.site.title,
        staff=_accounts(visit).staff(),
        students=students,
        sections=sorted({student.section for student in students} - {""}),
        shown=shown,
        link=shown.link_at(visit.url) if shown else "",
        said=said,
        error=error,
    )


def change(visit: Visit, action: str) -> Page:
    site, accounts, form = visit.site, _accounts(visit), request.form
    try:
        is_own = (named := accounts.staff_named(form["name"])) and named.id == visit.account.id
        if is_own and action in ("add", "remove"):
            raise GraderError("You cannot change your own role, or remove yourself.")
        if action == "remove":
            return people(visit, said=remove_staff(accounts, form["name"]))
        if action == "add":
            role = Role.INSTRUCTOR if form.get("role") == "instructor" else Role.MARKER
            sections = form.getlist("section") if role is Role.MARKER else []
            return people(visit, add_staff(site, accounts, form["name"], role, sections))
        account = account_named(site, accounts, form["name"])
        if action == "show":
            return people(visit, account)
        return people(
            visit, accounts.replace_link(account), "The old link no longer works, and its sessions have ended."
        )
    except GraderError as error:
        return people(visit, error=str(error)), status_of(error)


def table(visit: Visit) -> Page:
    return as_download("links.csv", links_table(visit.site, _accounts(visit), visit.url))
