"""From a click in the LMS to a launch that has been verified."""

import hashlib
import secrets
import time
from functools import cache
from urllib.parse import urlencode, urlsplit

from flask import jsonify, make_response, redirect, request
from msgspec import Struct

from grader.errors import quote
from grader.integrations.lti.calls import CallFailed
from grader.integrations.lti.keys import PlatformKeys, public_set
from grader.integrations.lti.launch import BadLaunch, Launch, login_address, verified
from grader.integrations.lti.registration import Registration
from grader.web.lms.arriving import arrive
from grader.web.lms.framed import Caller
from grader.web.lms.signing import published_keys, sealed, unsealed
from grader.web.visit import Page

_SECONDS = 600  # from the login to the launch
_HINTS = ("login_hint", "lti_message_hint")
_AGAIN = "Nothing was lost. Go back to your LMS, and open the link again."
_keys_at = cache(PlatformKeys)


class State(Struct):
    lms: str
    nonce: str  # the digest of a cookie, so that a launch signs in only the browser that asked for it


def _nonce_of(cookie: str) -> str:
    return hashlib.sha256(cookie.encode(errors="replace")).hexdigest()[:32]


def _cookie_name(nonce: str) -> str:
    return f"grader_lti_{nonce[:8]}"  # several tabs may be launching


def keys(caller: Caller) -> Page:
    return jsonify(public_set(published_keys(caller.site.lms)))


def login(caller: Caller) -> Page:
    given, store = request.values, caller.site.lms
    if not all(given.get(name) for name in ("iss", "login_hint", "target_link_uri")):
        return caller.says("This address is for an LMS", "Open the homework's link in your course.", status=400)
    fitting = [lms for lms in store.registrations.all().values() if _fits(lms)]
    if len(fitting) != 1:
        which = f"{quote(given['iss'], 80)}, with the client id {quote(given.get('client_id', ''), 80)},"
        fault = "fits several registrations" if fitting else "is not registered"
        return caller.says("This LMS is not known here", f"{which} {fault}. See the site's LMS page.", status=400)
    # A frame may get no cookies. Choosing a homework needs none, and must answer in its frame.
    is_choosing = given["target_link_uri"].partition("?")[0].rstrip("/") == f"{caller.url}/lti/choose"
    if request.headers.get("Sec-Fetch-Dest") in ("iframe", "frame") and not is_choosing:
        return caller.page("new-window.html", address=f"{caller.url}/lti/login?{urlencode(given)}")
    nonce = _nonce_of(cookie := secrets.token_urlsafe(24))
    state = sealed(store, State(fitting[0].id, nonce), _SECONDS)
    hints = {name: given[name] for name in _HINTS if name in given}
    response = redirect(login_address(fitting[0], hints, f"{caller.url}/lti/launch", state, nonce))
    is_secure, path = caller.url.startswith("https:"), f"{urlsplit(caller.url).path}/lti/launch"
    across_sites = "None" if is_secure else None  # a browser takes that only with TLS
    response.set_cookie(
        _cookie_name(nonce), cookie, _SECONDS, path=path, secure=is_secure, httponly=True, samesite=across_sites
    )
    return response


def _fits(lms: Registration) -> bool:
    given = request.values
    if lms.issuer != given["iss"]:
        return False
    if given.get("client_id"):
        return lms.client_id == given["client_id"]
    return not (lms.deployments and given.get("lti_deployment_id")) or given["lti_deployment_id"] in lms.deployments


def launch(caller: Caller) -> Page:
    try:
        state = unsealed(caller.site.lms, request.form.get("state", ""), State)
        lms, launched = _checked(caller, state)
    except BadLaunch as error:
        return caller.says("You could not be signed in", str(error), _AGAIN, status=400)
    except CallFailed as error:
        cause = f"The site could not fetch the LMS's keys. {error}"
        return caller.says("The LMS does not answer", cause, _AGAIN, status=503)
    response = make_response(arrive(caller, lms, launched))
    response.delete_cookie(_cookie_name(state.nonce), f"{urlsplit(caller.url).path}/lti/launch")
    return response


def _checked(caller: Caller, state: State) -> tuple[Registration, Launch]:
    store, form = caller.site.lms, request.form
    if (lms := store.registrations.get(state.lms)) is None:
        raise BadLaunch("This LMS is no longer registered.")
    if error := form.get("error"):
        raise BadLaunch(f"The LMS did not vouch for you: {quote(form.get('error_description') or error, 200)}")
    launched = verified(form.get("id_token", ""), lms, _keys_at(lms.keys_url), state.nonce, caller.url)
    now = time.time()
    if not store.add_ticket(f"nonce {state.nonce}", now + _SECONDS, now):
        raise BadLaunch("The LMS's message has been used already.")
    is_this_browsers = _nonce_of(request.cookies.get(_cookie_name(state.nonce), "")) == state.nonce
    if launched.kind == "LtiResourceLinkRequest" and not is_this_browsers:
        raise BadLaunch(
            "This browser did not start the sign-in, or it blocks this site's cookies. Allow them, or open the link "
            "in a window of its own."
        )
    return lms, launched
