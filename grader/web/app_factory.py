"""The site as a Flask app. Every request passes `admit`, which holds it to its route's role."""

from collections.abc import Callable
from contextlib import nullcontext
from functools import partial

from flask import Flask, Response, abort, g, request

from grader.classes.service import Role
from grader.web.address import Address
from grader.web.entrance import entrance_routes
from grader.web.limits import Limits
from grader.web.lms.routes import open_routes
from grader.web.routes import Route, routes_of
from grader.web.server import guarded_app, script_response
from grader.web.signing_in import ByLink, SigningIn, is_same
from grader.web.site import Site
from grader.web.visit import Page, Visit

_SCRIPTS = {"app": "web/review.js", "sheet": "site/sheet.js", "practice": "web/practice.js", "lms": "lms/framed.js"}


def site_app(site: Site, signing_in: SigningIn, address: Address) -> Flask:
    course, limits = site.templates, Limits()
    app = guarded_app(course, address)

    def admit(route: Route, slug: str = "", as_student: str = "", **arguments: object) -> Page:
        g.hides_faults = True
        account = signing_in.account()
        if account.role not in route.roles:
            abort(403, "This page is not for you.")
        g.hides_faults, token = account.role is Role.STUDENT, signing_in.token_of(account)
        request.max_content_length = request.max_form_memory_size = route.largest
        with limits.request_by(account.id) if account.id else nullcontext():
            # A browser would add the cookie to another page's request too, so a write must carry the token itself.
            offered = (
                request.headers.get("X-Token") or request.form.get("token", "") if request.method == "POST" else token
            )
            if not is_same(offered, token):
                abort(403, "This page is out of date, or is someone else's. Load it again.")
            if request.method != "POST":
                site.refresh()
            url = address.url or request.host_url.rstrip("/")
            g.visit = Visit(site, account, token, signing_in.accounts, limits, url, slug, as_student)
            return route.view(g.visit, **arguments)

    def add(method: str, rule: str, view: Callable[..., Page]) -> None:
        app.add_url_rule(rule, f"{method} {rule}", view, methods=[method])

    for route in routes_of(site):
        add(route.method, route.rule, partial(admit, route))
    # These alone are open to anyone.
    for name, template in _SCRIPTS.items():
        add("GET", f"/{name}.js", partial(script_response, course, template))
    if isinstance(signing_in, ByLink):
        for method, rule, view in entrance_routes(site, signing_in, limits) + open_routes(
            site, signing_in, address, course
        ):
            add(method, rule, view)

    @app.after_request
    def remember(response: Response) -> Response:
        signing_in.remember(response)
        return response

    return app
