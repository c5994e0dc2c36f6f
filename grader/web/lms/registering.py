"""Dynamic registration, at an address that works once. Without that, anyone could make the site fetch anything."""

import secrets
import time

from flask import request

from grader.errors import GraderError, quote
from grader.integrations.lti.registration import Registration, register
from grader.web.lms.framed import Caller
from grader.web.lms.signing import own_key
from grader.web.store.lms import LmsStore
from grader.web.visit import Page

INVITATION_DAYS = 14


def invite(store: LmsStore, url: str) -> str:
    code, now = secrets.token_hex(16), time.time()
    store.add_ticket(f"invitation {code}", now + INVITATION_DAYS * 24 * 3600, now)
    return f"{url}/in/lms/{code}"  # below /in/, which a proxy keeps out of its logs


def add_registration(store: LmsStore, lms: Registration) -> None:
    """Never in place of one: whoever did that would have the courses that are tied to it."""
    lms.check()
    with store.transaction():
        if store.registrations.get(lms.id):
            raise GraderError(f"{quote(lms.issuer, 80)} is registered with this client id already.")
        store.registrations.put(lms.id, lms)


def _used_up(caller: Caller) -> Page:
    remedy = "An instructor of the site can make another, on its LMS page."
    return caller.says("This invitation has been used, or has expired", remedy, status=404)


def ask(caller: Caller, code: str) -> Page:
    """It changes nothing, so a mail scanner's visit does no harm."""
    if caller.site.lms.ticket_expires(f"invitation {code}") < time.time():
        return _used_up(caller)
    if not (configuration := request.args.get("openid_configuration")):
        remedy = "An administrator pastes it into the LMS, where that asks for a tool's dynamic registration URL."
        return caller.says("This address registers the grader with an LMS", remedy, status=200)
    token = request.args.get("registration_token", "")
    return caller.page("register.html", title=caller.site.title, configuration=configuration, lms_token=token)


def accept(caller: Caller, code: str) -> Page:
    store, form, ticket = caller.site.lms, request.form, f"invitation {code}"
    if (expires := store.take_ticket(ticket)) < time.time():
        return _used_up(caller)
    own_key(store)
    try:
        lms = register(form.get("configuration", ""), form.get("lms_token", ""), caller.url, caller.site.title)
        add_registration(store, lms)
    except GraderError as error:
        store.add_ticket(ticket, expires, time.time())
        return caller.says("Nothing was registered", str(error), "The invitation can be used again.", status=400)
    return caller.page("registered.html", client_id=lms.client_id)
