"""Pages that an LMS may show in a frame, to someone who is not signed in."""

from pathlib import Path
from typing import Any, NamedTuple

from flask import request

from grader.rendering.environment import page
from grader.web.signing_in import ByLink
from grader.web.site import Site


class Caller(NamedTuple):
    """Like a Visit, but nobody's."""

    site: Site
    door: ByLink
    url: str  # of the site, in public
    templates: Path | None

    def page(self, template: str, /, **context: Any) -> str:
        return page(self.templates, f"lms/{template}", root=request.script_root, **context)

    def says(self, heading: str, *lines: str, status: int = 403) -> tuple[str, int]:
        return self.page("message.html", heading=heading, lines=lines), status
