"""Signing in by a link, and out."""

from collections.abc import Callable

from flask import abort, g, redirect, request

from grader.classes.service import Role
from grader.rendering.environment import page
from grader.web.limits import Limits
from grader.web.signing_in import ByLink, is_same
from grader.web.site import Site
from grader.web.store.accounts import Account
from grader.web.visit import Page


def entrance_routes(site: Site, door: ByLink, limits: Limits) -> list[tuple[str, str, Callable[..., Page]]]:
    def holder_of(link: str) -> Account:
        g.hides_faults = True
        account = door.accounts.with_link(link)
        return account or abort(404, "This link is not whole, or has been replaced. Ask your instructor for yours.")

    def greet(link: str) -> Page:
        """It changes nothing, so a mail scanner's visit does no harm."""
        with limits.request_by((account := holder_of(link)).id):
            person = site.person(account.name) if account.role is Role.STUDENT else None
            name = (person and person.student.name) or account.name
            return page(
                site.templates, "site/greeting.html", title=site.title, name=name, role=account.role.name.lower()
            )

    def sign_in(link: str) -> Page:
        with limits.request_by((account := holder_of(link)).id):
            door.start_session(account)
        return redirect(f"{request.script_root}/", 303)

    def sign_out() -> Page:
        if not is_same(request.form.get("token", ""), door.account().token):
            abort(403, "This page is out of date, or is someone else's. Load it again.")
        door.end_session()
        return page(site.templates, "site/signed-out.html")

    return [("GET", "/in/<link>", greet), ("POST", "/in/<link>", sign_in), ("POST", "/out", sign_out)]
