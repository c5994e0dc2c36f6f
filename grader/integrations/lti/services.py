"""An LMS's roster and gradebook. Each method raises CallFailed, or BadAddress."""

import time
from collections.abc import Callable, Iterator
from datetime import UTC, datetime
from threading import Event
from typing import Annotated, Any, NamedTuple, TypeVar

import msgspec
from msgspec import Meta, Struct, field

from grader.integrations.lti import names
from grader.integrations.lti.calls import BadAddress, CallFailed, Reply, call, checked_address, is_at_the_same_host
from grader.integrations.lti.keys import signed
from grader.integrations.lti.registration import Registration
from grader.integrations.lti.users import Described, User

T = TypeVar("T")
PAGE_WAITS = (0.5, 2.0, 5.0)  # seconds before each further try of a page, so that a long list need not start again
SHORT_WAIT = 30  # seconds. For any longer, the caller turns to other work
_MOST_PAGES = 2000
_TYPE = "application/vnd.ims.lis.{}+json"


class NoToken(CallFailed):
    """The LMS does not accept the site, or could not fetch its key just now."""


class Score(NamedTuple):
    points: float
    maximum: float
    handed_in: datetime


class _Token(Struct):
    access_token: Annotated[str, Meta(pattern=r"^[!-~]+$")]
    expires_in: float = 300


class _Member(Described, kw_only=True):
    user_id: str | int
    roles: list[str]
    status: str | None = None
    lis_person_sourcedid: str | None = None


class _Members(Struct):
    members: list[_Member]


class LineItem(Struct, rename="camel"):
    url: str = field(name="id")
    label: str | None = None
    resource_id: str | None = None
    resource_link_id: str | None = None
    end_date_time: str | None = None


class Result(Struct, rename="camel"):
    user_id: str | int
    result_score: float | None = None
    result_maximum: float | None = None
    comment: str | None = None


class Services:
    def __init__(self, lms: Registration, key: Callable[[], str], stopping: Event | None = None) -> None:
        self.lms, self._key, self.stopping = lms, key, stopping or Event()  # which cuts any wait short
        self._tokens: dict[str, tuple[str, float]] = {}  # by scope, each with its end

    def members(self, url: str) -> list[User]:
        """All who are active, or else nobody: half a roster would look as if the rest had left."""
        pages = self._pages(url, names.ROSTER, "application/vnd.ims.lti-nrps.v2.membershipcontainer+json", _Members)
        active = (each for page in pages for each in page.members if each.status not in ("Inactive", "Deleted"))
        return [each.user(str(each.user_id), each.roles, each.lis_person_sourcedid) for each in active]

    def columns(self, url: str, scope: str) -> list[LineItem]:
        pages = self._pages(url, scope, _TYPE.format("v2.lineitemcontainer"), list[LineItem])
        return [each for page in pages for each in page if is_at_the_same_host(each.url, url)]

    def add_column(self, url: str, column: dict[str, Any]) -> LineItem:
        made = self._post(url, names.COLUMNS, _TYPE.format("v2.lineitem"), column).read(LineItem)
        if not is_at_the_same_host(made.url, url):
            raise BadAddress("The LMS put the new column at another host.")
        return made

    def results(self, column: str, user: str = "") -> dict[str, Result]:
        """By user: everyone's, or that one's."""
        url = _below(column, "results")
        url = str(checked_address(url).copy_add_param("user_id", user)) if user else url
        pages = self._pages(url, names.RESULTS, _TYPE.format("v2.resultcontainer"), list[Result])
        return {str(each.user_id): each for page in pages for each in page}

    def send(self, column: str, user: str, score: Score, stamp: float, comment: str | None = None) -> None:
        """Always a whole grade: with any other progress, or no score, an LMS erases the one that it has."""
        body = {
            "userId": user,
            "timestamp": _iso(datetime.fromtimestamp(stamp, UTC)),
            "scoreGiven": score.points,
            "scoreMaximum": score.maximum,
            "activityProgress": "Completed",
            "gradingProgress": "FullyGraded",
            "submission": {"submittedAt": _iso(score.handed_in)},
            # Its `preserve_score` is no safeguard: with that, Canvas ignores the score.
            "https://canvas.instructure.com/lti/submission": {"new_submission": False},
        }
        body |= {"comment": comment} if comment else {}
        self._post(_below(column, "scores"), names.SCORES, _TYPE.format("v1.score"), body)

    def _post(self, url: str, scope: str, media: str, body: dict[str, Any]) -> Reply:
        return self._call("POST", url, scope, {"Content-Type": media}, content=msgspec.json.encode(body))

    def _pages(self, first: str, scope: str, media: str, kind: type[T]) -> Iterator[T]:
        url, seen = first, set[str]()
        while url:
            if url in seen or len(seen) == _MOST_PAGES:
                raise BadAddress("The LMS's pages do not come to an end.")
            if not is_at_the_same_host(url, first):  # it would get our token
                raise BadAddress("The LMS's next page is at another host, and was not fetched.")
            seen.add(url)
            page = self._page(url, scope, media)
            yield page.read(kind)
            url = page.next_page

    def _page(self, url: str, scope: str, media: str) -> Reply:
        for wait in PAGE_WAITS:
            try:
                return self._call("GET", url, scope, {"Accept": media})
            except CallFailed as error:
                if not error.may_pass or error.wait > SHORT_WAIT or self.stopping.wait(max(wait, error.wait)):
                    raise
        return self._call("GET", url, scope, {"Accept": media})

    def _call(self, method: str, url: str, scope: str, headers: dict[str, str], **content: Any) -> Reply:
        checked_address(url)
        token, end = self._tokens.get(scope, ("", 0))
        if time.time() < end:
            try:
                return call(method, url, headers | {"Authorization": f"Bearer {token}"}, **content)
            except CallFailed as error:
                if error.status != 401:  # else the token may have been ended early
                    raise
        return call(method, url, headers | {"Authorization": f"Bearer {self._new_token(scope)}"}, **content)

    def _new_token(self, scope: str) -> str:
        """One for each scope, since an LMS may refuse the whole of a request for one that it does not grant."""
        lms = self.lms
        self._tokens.pop(scope, None)
        claims = {"iss": lms.client_id, "sub": lms.client_id, "aud": lms.audience or lms.token_url}
        form = {
            "grant_type": "client_credentials",
            "client_assertion_type": "urn:ietf:params:oauth:client-assertion-type:jwt-bearer",
            "client_assertion": signed(claims, self._key(), 240),
            "scope": scope,
        }
        try:
            token = call("POST", lms.token_url, {"Accept": "application/json"}, data=form).read(_Token)
        except CallFailed as error:
            raise error if error.may_pass else NoToken(f"The site got no token. {error}", 401) from None
        self._tokens[scope] = token.access_token, time.time() + token.expires_in * 0.9
        return token.access_token


def _below(column: str, name: str) -> str:
    """Moodle's addresses end in a query."""
    path, mark, query = column.partition("?")
    return f"{path.rstrip('/')}/{name}{mark}{query}"


def _iso(time: datetime) -> str:
    return time.astimezone(UTC).isoformat(timespec="milliseconds")
