"""Calling an LMS: over verified TLS, never redirected, and within limits of time and size."""

import ssl
import threading
import time
from contextlib import suppress
from email.utils import parsedate_to_datetime
from functools import cache
from typing import Any, NamedTuple, TypeVar

import httpx
import msgspec

from grader.errors import GraderError, quote
from grader.version import __version__

T = TypeVar("T")
SECONDS = 20.0
MAX_REPLY = 10_000_000  # bytes
_LONGEST_WAIT = 24 * 3600  # seconds
_LOOPBACK = ("127.0.0.1", "localhost", "::1")


class CallFailed(GraderError):
    """`status` is 0 if the reply did not arrive or made no sense. `wait` is the seconds that the LMS asks for."""

    def __init__(self, message: str, status: int = 0, wait: float = 0) -> None:
        super().__init__(message)
        self.status, self.wait = status, wait

    @property
    def is_throttled(self) -> bool:
        return self.status == 429 or (self.status == 403 and "rate limit" in str(self).casefold())

    @property
    def may_pass(self) -> bool:
        return self.status in (0, 408) or self.status >= 500 or self.is_throttled


class BadAddress(GraderError):
    """It is not called."""


class Reply(NamedTuple):
    url: httpx.URL
    body: bytes
    next_page: str

    def read(self, kind: type[T]) -> T:
        try:
            return msgspec.json.decode(self.body, type=kind, strict=False)
        except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
            raise CallFailed(f"The reply from {self.url.host} is not what LTI prescribes: {error}.") from None


def checked_address(text: str) -> httpx.URL:
    """Raises BadAddress."""
    with suppress(httpx.InvalidURL, ValueError):
        url = httpx.URL(text)
        is_private = url.scheme == "https" or (url.scheme == "http" and url.host in _LOOPBACK)
        if is_private and url.host and not url.userinfo:
            return url
    raise BadAddress(f"{quote(text, 80)} is not an https:// address.")


def is_at_the_same_host(one: str, other: str) -> bool:
    """Raises BadAddress."""
    first, second = checked_address(one), checked_address(other)
    return (first.scheme, first.netloc) == (second.scheme, second.netloc)


@cache
def _trusted() -> ssl.SSLContext:
    return ssl.create_default_context()


def call(method: str, address: str, headers: dict[str, str], *, seconds: float = SECONDS, **content: Any) -> Reply:
    """Raises CallFailed, or BadAddress."""
    url = checked_address(address)
    headers = {"User-Agent": f"grader/{__version__}", "Accept-Encoding": "identity", **headers}
    with httpx.Client(verify=_trusted(), timeout=seconds, trust_env=url.host not in _LOOPBACK) as client:
        alarm = threading.Timer(seconds, client.close)  # the timeout is for each read, and a reply may drip
        alarm.start()
        try:
            with client.stream(method, url, headers=headers, **content) as response:
                body = _body_of(response)
        except httpx.HTTPError as error:
            if isinstance(error, httpx.TimeoutException) or alarm.finished.is_set():
                raise CallFailed(f"{url.host} did not answer within {seconds:g} seconds.") from None
            raise CallFailed(f"{url.host} cannot be reached: {str(error).rstrip('.')}.") from None
        finally:
            alarm.cancel()
    if not response.is_success:
        said = quote(body[:1000].decode(errors="replace"), 200) if body.strip() else response.reason_phrase
        raise CallFailed(f"{url.host} answered {response.status_code}: {said}.", response.status_code, _wait(response))
    return Reply(url, body, response.links.get("next", {}).get("url", ""))


def _body_of(response: httpx.Response) -> bytes:
    body = bytearray()
    for piece in response.iter_raw():
        body += piece
        if len(body) > MAX_REPLY:
            raise CallFailed(f"The reply from {response.url.host} is larger than the limit of 10 MB.")
    return bytes(body)


def _wait(response: httpx.Response) -> float:
    text = response.headers.get("Retry-After", "").strip()
    try:
        seconds = int(text) if text.isdecimal() else parsedate_to_datetime(text).timestamp() - time.time()
    except ValueError:
        return 0
    return min(max(seconds, 0), _LONGEST_WAIT)
