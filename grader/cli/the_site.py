"""The site: serve, links and backup."""

import io
from pathlib import Path
from typing import Annotated

import typer

from grader.cli.app import CourseOption, NoOpenOption, PortOption, app, say
from grader.errors import GraderError

PANEL = "The site"
PathArgument = Annotated[Path, typer.Argument(metavar="PATH", help="A class's folder, or a term's file.")]


@app.command(rich_help_panel=PANEL)
def serve(
    path: PathArgument,
    port: PortOption = 8752,
    no_open: NoOpenOption = False,
    url: Annotated[
        str, typer.Option("--url", metavar="URL", help="The https:// address at which a proxy offers the site.")
    ] = "",
    host: Annotated[str, typer.Option(help="To listen at, if the proxy is on another machine.")] = "127.0.0.1",
    course: CourseOption = None,
) -> None:
    """Let students answer, hand in and see their marks."""
    from grader.web.running import run_site

    run_site(path, course, host, port, url, say, open_browser=not no_open)


@app.command(rich_help_panel=PANEL)
def links(
    path: PathArgument,
    url: Annotated[str, typer.Option("--url", metavar="URL", help="The site's address.")] = "http://127.0.0.1:8752",
    out: Annotated[Path | None, typer.Option(metavar="FILE", help="Write every student's link here, as CSV.")] = None,
    instructor: Annotated[str, typer.Option(metavar="NAME", help="Print this instructor's link, and add them.")] = "",
    marker: Annotated[str, typer.Option(metavar="NAME", help="Print this marker's link, and add them.")] = "",
    section: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="With --marker: one of the sections that they mark.")
    ] = None,
    replace: Annotated[str, typer.Option(metavar="WHO", help="Give them a new link, and sign them out.")] = "",
    remove: Annotated[str, typer.Option(metavar="NAME", help="Shut out a member of staff.")] = "",
    course: CourseOption = None,
) -> None:
    """Make the links by which students and staff sign in."""
    from grader.classes.service import Role
    from grader.files import write
    from grader.web.address import checked_url
    from grader.web.links import account_named, add_staff, links_table, remove_staff
    from grader.web.site import Site, accounts_file
    from grader.web.store.accounts import Accounts
    from grader.workers.pool import Workers

    if not (out or instructor or marker or replace or remove) or (section and not marker):
        raise GraderError("Say whose links: --out links.csv for the students', --instructor NAME or --marker NAME.")
    url = checked_url(url)
    with Workers() as workers, Site(path, course, workers) as site:
        site.read_people()
        with Accounts(accounts_file(path)) as accounts:
            if remove:
                say(remove_staff(accounts, remove))
            shown = [accounts.replace_link(account_named(site, accounts, replace))] if replace else []
            shown += [add_staff(site, accounts, instructor, Role.INSTRUCTOR)] if instructor else []
            if marker:
                known = accounts.staff_named(marker)  # asking for the link again must not lift their limit
                limit = section or (known.sections if known else ())
                shown.append(add_staff(site, accounts, marker, Role.MARKER, limit))
            for account in shown:
                sections = f", of {', '.join(account.sections)}" if account.sections else ""
                say(f"{account.name}{sections}: {account.link_at(url)}")
            if out:
                write(out, links_table(site, accounts, url), private=True)
                say(f"Wrote {out}. Give each student only their own link, or: grader send {path} links --url {url}")


@app.command(rich_help_panel=PANEL)
def backup(
    path: PathArgument,
    out: Annotated[Path, typer.Option(metavar="FILE", help="The zip to write.")],
    course: CourseOption = None,
) -> None:
    """Copy the marks, drafts and links, even while the site runs."""
    from grader.classes.service import local_user
    from grader.files import write
    from grader.web.backup import write_backup
    from grader.web.site import Site, accounts_file
    from grader.web.store.accounts import Accounts
    from grader.workers.pool import Workers

    if out.suffix.lower() != ".zip":  # so that a slip of the keyboard cannot put it over a store
        raise GraderError("Give --out a name that ends in .zip.")
    with Workers() as workers, Site(path, course, workers) as site:
        site.read_people()
        with Accounts(accounts_file(path)) as accounts:
            write_backup(site, accounts, local_user(), archive := io.BytesIO())
    write(out, archive.getvalue(), private=True)
    say(f"Wrote {out}. It has every key and everyone's link, so keep it private. The course is not in it.")
