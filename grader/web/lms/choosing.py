"""An instructor picks a homework in the LMS: by deep linking, or at the first launch of a link that has none."""

from flask import abort, request
from msgspec import Struct

from grader.classes import service
from grader.integrations.lti import deep_linking
from grader.integrations.lti.calls import checked_address
from grader.integrations.lti.launch import BadLaunch, Choosing
from grader.integrations.lti.users import User
from grader.web.lms.courses import Placement, make_link, originals_of
from grader.web.lms.framed import Caller
from grader.web.lms.matching import privacy_advice
from grader.web.lms.people import THE_LMS
from grader.web.lms.signing import own_key, sealed, unsealed
from grader.web.store.lms import Course
from grader.web.visit import Page


class Choice(Struct):
    """The page carries this, sealed, since its frame may get no cookie."""

    course: str
    deployment: str
    placement: Placement
    asked: Choosing | None
    user: User


def _course(caller: Caller, choice: Choice) -> Course:
    return caller.site.lms.courses.get(choice.course) or abort(404, "This course's LMS is no longer registered.")


def offer(caller: Caller, choice: Choice) -> Page:
    site, course = caller.site, _course(caller, choice)
    if choice.asked and deep_linking.LINK not in choice.asked.accept_types:
        return caller.says("A homework cannot go here", "Add it as an assignment or an activity.", status=400)
    context = {
        "course": course,
        "originals": originals_of(site.lms, course),
        "choice": sealed(site.lms, choice, deep_linking.SECONDS),
        "privacy": privacy_advice(course) if choice.user.is_nameless else "",
    }
    if not course.is_tied:
        return caller.page("untied.html", url=caller.url, is_second_try="choice" in request.form, **context)
    linked, rows = site.lms.links(course.id).all(), []
    for served in site.classes.values():
        with served.room() as room:
            rows.append((served.name, room.assignment, room.store.setting("lms_key") in linked))
    return caller.page("choose.html", rows=rows, **context)


def choose(caller: Caller) -> Page:
    site, store = caller.site, caller.site.lms
    try:
        choice = unsealed(store, request.form.get("choice", ""), Choice)
    except BadLaunch as error:
        return caller.says("No homework was chosen", str(error), "Start again in your LMS.", status=400)
    site.refresh()
    course = _course(caller, choice)
    served = next((each for each in site.classes.values() if each.name == request.form.get("homework")), None)
    if served is None or not course.is_tied:
        return offer(caller, choice)
    with served.room() as room:
        assignment = room.assignment
        link = make_link(store, course, service.lms_key(room, THE_LMS), choice.placement)
    if choice.asked is None:
        done = f"This link now leads to {assignment.title}. Open it again to mark."
        return caller.says("The homework is linked", done, status=200)
    lms = store.registrations.get(course.lms) or abort(404, "This course's LMS is no longer registered.")
    offered = deep_linking.Offer(assignment.title, link.id, float(assignment.max_score), assignment.terms.due)
    reply = deep_linking.reply(offered, choice.asked, choice.deployment, lms, caller.url, own_key(store))
    checked_address(choice.asked.deep_link_return_url)
    return caller.page("chosen.html", address=choice.asked.deep_link_return_url, reply=reply, title=assignment.title)
