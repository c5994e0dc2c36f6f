"""The LMS's pages. Each is imported when it is first wanted, since most sites never need their libraries."""

from collections.abc import Callable
from importlib import import_module
from pathlib import Path

from flask import g, request

from grader.web.address import Address
from grader.web.lms.framed import Caller
from grader.web.signing_in import ByLink
from grader.web.site import Site
from grader.web.visit import Page

_OPEN = [
    ("GET", "/lti/jwks", "launching.keys"),
    ("GET", "/lti/login", "launching.login"),
    ("POST", "/lti/login", "launching.login"),
    ("POST", "/lti/launch", "launching.launch"),
    ("POST", "/lti/choose", "choosing.choose"),
    ("GET", "/in/lms/<code>", "registering.ask"),
    ("POST", "/in/lms/<code>", "registering.accept"),
]


def lms_view(name: str) -> Callable[..., Page]:
    module, function = name.split(".")

    def view(*arguments: object, **named: object) -> Page:
        found: Callable[..., Page] = getattr(import_module(f"grader.web.lms.{module}"), function)
        return found(*arguments, **named)

    return view


def open_routes(
    site: Site, door: ByLink, address: Address, templates: Path | None
) -> list[tuple[str, str, Callable[..., Page]]]:
    """No session counts on these. Each goes by an LMS's signature, the site's seal or an invitation."""

    def for_anyone(name: str) -> Callable[..., Page]:
        def view(**named: object) -> Page:
            g.hides_faults = True
            caller = Caller(site, door, address.url or request.host_url.rstrip("/"), templates)
            return lms_view(name)(caller, **named)

        return view

    return [(method, rule, for_anyone(name)) for method, rule, name in _OPEN]
