"""A backup of a class or a term, which is consistent though the site is running."""

import zipfile
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO

from grader.classes import service
from grader.files import write
from grader.web.site import Served, Site, accounts_file, lms_file
from grader.web.store.accounts import Accounts


def write_backup(site: Site, accounts: Accounts | None, actor: service.Actor, file: IO[bytes]) -> None:
    """A zip. Unpacked, it is a class or a term that can be served again."""
    with TemporaryDirectory() as scratch, zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        root = Path(scratch)
        for served in site.classes.values():
            with served.room() as room:
                service.back_up(room, actor, root / _place(site, served))
        if site.term:
            write(root / site.path.name, site.path.read_bytes())
        copy = root / (site.path.name if site.term else site.classes[""].name)
        if accounts:
            accounts.back_up(accounts_file(copy))
        if site.has_lms:
            site.lms.back_up(lms_file(copy))
        for path in sorted(root.rglob("*")):
            archive.write(path, path.relative_to(root))


def _place(site: Site, served: Served) -> Path:
    """Where the term's file looks for it, unless that is outside the file's own folder."""
    folder, beside = served.folder.resolve(), site.path.resolve().parent
    return folder.relative_to(beside) if folder.is_relative_to(beside) and folder != beside else Path(served.slug)
