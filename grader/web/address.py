"""Where browsers reach an app."""

from typing import NamedTuple
from urllib.parse import urlsplit

from grader.errors import GraderError

LOOPBACK = "127.0.0.1"
LOOPBACK_NAMES = (LOOPBACK, "localhost")


class Address(NamedTuple):
    host: str = LOOPBACK  # to listen at
    url: str = ""  # in public, without a final slash. Empty if that is just the host and the port

    @property
    def is_behind_a_proxy(self) -> bool:
        return self.url.startswith("https:")

    @property
    def prefix(self) -> str:
        return urlsplit(self.url).path

    @property
    def origin(self) -> str:
        return self.url.removesuffix(self.prefix)

    @property
    def names(self) -> set[str]:
        """That a request's Host header may have."""
        return {*LOOPBACK_NAMES, self.host.lower(), urlsplit(self.url).hostname or LOOPBACK}


def checked_url(text: str) -> str:
    """As a browser would spell it. Raises GraderError."""
    try:
        url = urlsplit(text.strip())
        port = "" if url.port in (None, {"http": 80, "https": 443}.get(url.scheme)) else f":{url.port}"
    except ValueError:
        url, port = urlsplit(""), ""
    if url.scheme not in ("http", "https") or not url.hostname or url.query or url.fragment or url.username:
        raise GraderError("--url is the site's address, like https://marks.example.org or https://example.org/nlp")
    if url.scheme == "http" and url.hostname not in LOOPBACK_NAMES:
        raise GraderError("Links and answers must not travel in the clear. Give an https:// address, behind a proxy.")
    return f"{url.scheme}://{url.hostname}{port}{url.path.rstrip('/')}"
