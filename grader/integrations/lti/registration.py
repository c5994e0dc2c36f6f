"""What an LMS and the tool know of each other, and exchanging that by dynamic registration."""

import hashlib
import json
from typing import Any
from urllib.parse import urlsplit

from msgspec import Struct, field

from grader.errors import GraderError, quote
from grader.integrations.lti import names
from grader.integrations.lti.calls import call, checked_address, is_at_the_same_host

_TOOL = "https://purl.imsglobal.org/spec/lti-tool-configuration"
_PLATFORM = "https://purl.imsglobal.org/spec/lti-platform-configuration"
_BRIGHTSPACE = "https://api.brightspace.com/auth/token"


def short_id(*ids: str) -> str:
    return hashlib.sha256(json.dumps(ids).encode()).hexdigest()[:16]


class Registration(Struct, frozen=True):
    """One issuer can stand for many schools, so it is known by that and its client id."""

    issuer: str
    client_id: str
    login_url: str
    token_url: str
    keys_url: str
    audience: str = ""  # of a request for a token, if that is not its address
    deployments: tuple[str, ...] = ()  # with none, each becomes known by the tying of a course in it

    @property
    def id(self) -> str:
        return short_id(self.issuer, self.client_id)

    def check(self) -> None:
        """Raises GraderError."""
        if not (self.issuer and self.client_id):
            raise GraderError("A registration needs an issuer and a client id.")
        for address in (self.login_url, self.token_url, self.keys_url):
            checked_address(address)


class _Platform(Struct):
    product_family_code: str = ""


class _Configuration(Struct):
    issuer: str
    authorization_endpoint: str
    token_endpoint: str
    jwks_uri: str
    registration_endpoint: str
    authorization_server: str | None = None
    scopes_supported: list[str] = field(default_factory=lambda: list(names.SCOPES))
    platform: _Platform = field(name=_PLATFORM, default_factory=_Platform)


class _Tool(Struct):
    deployment_id: str | int | None = None


class _Registered(Struct):
    client_id: str | int
    tool: _Tool = field(name=_TOOL, default_factory=_Tool)


def register(configuration_url: str, token: str, site_url: str, title: str) -> Registration:
    """Raises GraderError."""
    if not (token.isascii() and token.isprintable()):
        raise GraderError("The LMS's registration token is not plain text.")
    headers = {"Accept": "application/json"} | ({"Authorization": f"Bearer {token}"} if token else {})
    lms = call("GET", configuration_url, headers).read(_Configuration)
    is_below = configuration_url.startswith(lms.issuer.rstrip("/") + "/")
    if not (is_below and is_at_the_same_host(configuration_url, lms.issuer)):
        raise GraderError(f"The configuration speaks for {quote(lms.issuer, 80)}, but does not come from there.")
    for address in (lms.authorization_endpoint, lms.token_endpoint, lms.jwks_uri):
        checked_address(address)
    family = lms.platform.product_family_code.casefold()
    scopes = [scope for scope in names.SCOPES if scope in lms.scopes_supported]
    made = call("POST", lms.registration_endpoint, headers, json=_about_us(site_url, title, scopes, family))
    registered = made.read(_Registered)
    return Registration(
        lms.issuer,
        str(registered.client_id),
        lms.authorization_endpoint,
        lms.token_endpoint,
        lms.jwks_uri,
        _audience(lms, family),
        (str(registered.tool.deployment_id),) if registered.tool.deployment_id else (),
    )


def _audience(lms: _Configuration, family: str) -> str:
    if family == "canvas":  # it names itself as the server, and takes its token's address
        return ""
    return lms.authorization_server or (_BRIGHTSPACE if family == "desire2learn" else "")


def _about_us(url: str, title: str, scopes: list[str], family: str) -> dict[str, Any]:
    choosing: dict[str, Any] = {"type": "LtiDeepLinkingRequest", "target_link_uri": f"{url}/lti/choose", "label": title}
    tool = {
        "domain": urlsplit(url).netloc,
        "target_link_uri": f"{url}/lti/launch",
        "custom_parameters": names.VARIABLES,
        "claims": ["iss", "sub", "name", "given_name", "family_name", "email"],
        "messages": [choosing],
    }
    if family == "canvas":
        choosing["placements"] = ["assignment_selection", "link_selection"]
        tool["https://canvas.instructure.com/lti/privacy_level"] = "public"
    return {
        "application_type": "web",
        "client_name": title,
        "grant_types": ["client_credentials", "implicit"],
        "response_types": ["id_token"],
        "initiate_login_uri": f"{url}/lti/login",
        "redirect_uris": [f"{url}/lti/launch"],
        "jwks_uri": f"{url}/lti/jwks",
        "token_endpoint_auth_method": "private_key_jwt",
        "scope": " ".join(scopes),
        _TOOL: tool,
    }
