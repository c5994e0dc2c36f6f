"""A launch: asking the LMS for one, and checking what it sends."""

import hmac
from contextlib import suppress
from datetime import datetime
from typing import Annotated, Any, Literal

import jwt
import msgspec
from msgspec import Meta, Struct, field

from grader.errors import GraderError, quote
from grader.integrations.lti import names
from grader.integrations.lti.calls import checked_address
from grader.integrations.lti.keys import ALGORITHM, PlatformKeys
from grader.integrations.lti.names import CLAIM
from grader.integrations.lti.registration import Registration
from grader.integrations.lti.users import Described, User, tidy

LEEWAY = 60  # seconds by which clocks may differ
Id = Annotated[str, Meta(min_length=1, max_length=255)]


class BadLaunch(GraderError):
    """It signs nobody in."""


class Named(Struct):
    """A course, or a link in one."""

    id: Id
    title: str | None = None
    label: str | None = None


class Choosing(Struct):
    deep_link_return_url: str
    accept_types: list[str]
    accept_presentation_document_targets: list[str] = []
    accept_lineitem: bool | None = None
    data: Any = None


class Gradebook(Struct):
    scope: list[str] = []
    lineitems: str | None = None
    lineitem: str | None = None


class Launch(Described, kw_only=True):
    version: Literal["1.3.0"] = field(name=f"{CLAIM}version")
    kind: Literal["LtiResourceLinkRequest", "LtiDeepLinkingRequest"] = field(name=f"{CLAIM}message_type")
    deployment: Id = field(name=f"{CLAIM}deployment_id")
    roles: list[str] | None = field(name=f"{CLAIM}roles", default=None)
    target: str = field(name=f"{CLAIM}target_link_uri", default="")
    link: Named | None = field(name=f"{CLAIM}resource_link", default=None)
    course: Named | None = field(name=f"{CLAIM}context", default=None)
    choosing: Choosing | None = field(name=f"{names.DEEP_LINKING}deep_linking_settings", default=None)
    gradebook: Gradebook | None = field(name=names.GRADES_CLAIM, default=None)
    roster: dict[str, Any] | None = field(name=names.ROSTER_CLAIM, default=None)
    custom: dict[str, Any] | None = field(name=f"{CLAIM}custom", default=None)
    lis: dict[str, Any] | None = field(name=f"{CLAIM}lis", default=None)
    platform: dict[str, Any] | None = field(name=f"{CLAIM}tool_platform", default=None)
    sub: Annotated[str, Meta(max_length=255)] | None = None

    @property
    def person(self) -> User:
        return self.user(self.sub or "", self.roles or (), (self.lis or {}).get("person_sourcedid"))

    @property
    def family(self) -> str:
        """Like "canvas" or "moodle". It may be empty."""
        return tidy((self.platform or {}).get("product_family_code")).casefold()

    @property
    def roster_url(self) -> str:
        return str((self.roster or {}).get("context_memberships_url") or "")

    def value(self, name: str) -> str:
        return tidy((self.custom or {}).get(name))

    @property
    def due(self) -> datetime | None:
        """To a student, Canvas's own variable gives their own date."""
        return time_in(self.value("canvas_due")) or time_in(self.value("due"))


def time_in(text: str | None) -> datetime | None:
    with suppress(ValueError):
        if (time := datetime.fromisoformat(text or "")).tzinfo and 1990 < time.year < 2200:
            return time
    return None


def login_address(lms: Registration, hints: dict[str, str], redirect: str, state: str, nonce: str) -> str:
    asked = {"scope": "openid", "response_type": "id_token", "response_mode": "form_post", "prompt": "none"}
    asked |= {"client_id": lms.client_id, "redirect_uri": redirect, "state": state, "nonce": nonce}
    return str(checked_address(lms.login_url).copy_merge_params(asked | hints))


def verified(token: str, lms: Registration, keys: PlatformKeys, nonce: str, site_url: str) -> Launch:
    """Raises BadLaunch, or CallFailed if the LMS's keys cannot be had. The caller must use the nonce up."""
    claims = _signed_claims(token, lms, keys)
    if claims.get("azp", lms.client_id) != lms.client_id or claims["aud"] not in (lms.client_id, [lms.client_id]):
        raise BadLaunch("The LMS's message is addressed to another tool.")
    if not hmac.compare_digest(str(claims["nonce"]).encode(errors="replace"), nonce.encode()):
        raise BadLaunch("The LMS's message is not the reply to this sign-in.")
    try:
        launch = msgspec.convert(claims, Launch, strict=False)
    except msgspec.ValidationError as error:
        raise BadLaunch(f"The LMS's message is not a launch of LTI 1.3: {error}.") from None
    if lms.deployments and launch.deployment not in lms.deployments:
        remedy = "An instructor can add it on the site's LMS page."
        raise BadLaunch(f"The deployment {quote(launch.deployment, 255)} is not known. {remedy}")
    if launch.kind == "LtiDeepLinkingRequest":
        if launch.choosing is None:
            raise BadLaunch("The LMS's message lacks its deep_linking_settings.")
        return launch
    for claim, value in (
        ("roles", launch.roles),
        ("resource_link", launch.link),
        ("target_link_uri", launch.target or None),
    ):
        if value is None:
            raise BadLaunch(f"The LMS's message lacks its {claim}.")
    if not f"{launch.target}/".startswith(f"{site_url}/"):
        raise BadLaunch(f"This link leads to {quote(launch.target, 80)}, which is not on this site.")
    return launch


def _signed_claims(token: str, lms: Registration, keys: PlatformKeys) -> dict[str, Any]:
    try:
        header = jwt.get_unverified_header(token)
        if header.get("alg") != ALGORITHM:
            raise BadLaunch(f"The LMS's message is not signed with {ALGORITHM}.")
        if (key := keys.named(header.get("kid") or "")) is None:
            raise BadLaunch("The LMS's message is signed with a key that the LMS does not publish.")
        return jwt.decode(
            token,
            key,
            [ALGORITHM],
            {"require": ["iss", "aud", "exp", "iat", "nonce"]},
            audience=lms.client_id,
            issuer=lms.issuer,
            leeway=LEEWAY,
        )
    except jwt.ExpiredSignatureError:
        raise BadLaunch("The LMS's message has expired.") from None
    except jwt.ImmatureSignatureError:
        raise BadLaunch("The LMS's message is dated in the future: its clock or the site's is wrong.") from None
    except jwt.InvalidAudienceError:
        raise BadLaunch("The LMS's message is addressed to another tool.") from None
    except jwt.InvalidIssuerError:
        raise BadLaunch("The message comes from another issuer than the LMS that was asked.") from None
    except jwt.PyJWTError as error:
        raise BadLaunch(f"The LMS's message cannot be verified: {str(error).rstrip('.')}.") from None
