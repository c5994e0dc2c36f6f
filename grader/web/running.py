"""Starting the site, for `grader serve` and for `grader review`."""

import secrets
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from grader.classes.demo import is_the_demos
from grader.classes.service import Role
from grader.classes.store.database import user
from grader.errors import GraderError
from grader.web.address import LOOPBACK_NAMES, Address, checked_url
from grader.web.app_factory import site_app
from grader.web.follower import Follower
from grader.web.server import invite, listen, serve
from grader.web.signing_in import ByLink, ByToken
from grader.web.site import Site, accounts_file
from grader.web.store.accounts import Accounts
from grader.workers.pool import Workers

Announce = Callable[[str], None]
_WARM_WORKERS = 4


@contextmanager
def _opened(path: Path, course: Path | None) -> Iterator[Site]:
    with Workers() as workers:
        workers.warm_up(_WARM_WORKERS)  # while there are no threads, so that they share this process's memory
        with Site(path, course, workers) as site:
            site.follow_the_term()  # a broken class should fail here, and not in a browser
            yield site


def run_site(
    path: Path, course: Path | None, host: str, port: int, url: str, announce: Announce, *, open_browser: bool
) -> None:
    address = Address(host, checked_url(url) if url else "")
    if host not in LOOPBACK_NAMES and not address.is_behind_a_proxy:
        raise GraderError("Beyond this machine the site needs a proxy with TLS. Give its address: --url https://…")
    with _opened(path, course) as site, Accounts(accounts_file(path)) as accounts, listen(address, port) as listener:
        here = f"http://{host}:{listener.getsockname()[1]}"
        if address.is_behind_a_proxy:  # its output goes to a log, which must have no link
            ready = partial(announce, f"Serving {address.url}/ from {here}")
        else:
            link, *more = _first_links(site, accounts, address.url or here)
            ready = partial(invite, link, announce, *more, open_browser=open_browser)
        with Follower(path, course, with_lms=True):
            serve(site_app(site, ByLink(accounts, address), address), listener, address, ready)


def _first_links(site: Site, accounts: Accounts, url: str) -> list[str]:
    """That of whoever started the site, and what to do next."""
    known = accounts.staff_named(user()[:40])
    name = f"{user()[:25]} (instructor)" if known and known.role is not Role.INSTRUCTOR else user()[:40]
    link = accounts.add_staff(name, Role.INSTRUCTOR).link_at(url)
    if not is_the_demos(site.path):
        command = f"grader links {site.path} --url {url} --out links.csv"
        return [link, f"That is your link, as the instructor. For the students': {command}"]
    *_, idle = site.read_people().values()
    students = accounts.of_students([idle.student.id])[idle.student.id].link_at(url)
    return [link, "That is the instructor's link. In a private window, try a made-up student's:", f"     {students}"]


def run_review(
    folder: Path, course: Path | None, host: str, port: int, announce: Announce, *, open_browser: bool
) -> None:
    """The staff's pages alone, for whoever has this run's token."""
    if folder.is_file():
        raise GraderError(f"{folder} is not a class. For a term's file, use `grader serve`.")
    address, token = Address(host), secrets.token_urlsafe(24)
    with _opened(folder, course) as site, listen(address, port) as listener, Follower(folder, course):
        url = f"http://{host}:{listener.getsockname()[1]}/?token={token}"
        serve(
            site_app(site, ByToken(token), address),
            listener,
            address,
            partial(invite, url, announce, open_browser=open_browser),
        )
