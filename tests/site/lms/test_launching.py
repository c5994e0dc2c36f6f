import time
from copy import copy
from pathlib import Path

import jwt
import pytest
from fake_lms import DL, LTI, Assignment, Person
from support import run


def test_the_link_brings_its_points_and_due_date_and_leads_to_the_sheet(school):
    school = school(path="term.toml")
    made = school.lms.assignments["a1"]
    assert (made.maximum, made.due) == (4, "2027-01-15T17:00:00+01:00")
    zoe = school.launch("z")
    assert (zoe.url, zoe.account.name) == ("/c/class/sheet", "007")


def without(name):
    return lambda claims: {key: value for key, value in claims.items() if key != name}


def changed(name, value):
    return lambda claims: claims | {name: value() if callable(value) else value}


FAULTY = [
    (changed("exp", lambda: time.time() - 120), "has expired"),
    (changed("iat", lambda: time.time() + 600), "in the future"),
    (changed("aud", "another"), "another tool"),
    (changed("aud", ["client-7", "another"]), "another tool"),
    (changed("azp", "another"), "another tool"),
    (changed("iss", "https://other.example.net"), "another issuer"),
    (changed("nonce", "another"), "not the reply to this sign-in"),
    (changed(f"{LTI}version", "1.1"), "version"),
    (changed(f"{LTI}message_type", "LtiStartProctoring"), "message_type"),
    (changed(f"{LTI}deployment_id", "unknown"), "deployment “unknown” is not known"),
    (changed(f"{LTI}target_link_uri", "http://localhost.example.net/"), "not on this site"),
    (changed(f"{LTI}resource_link", {}), "id"),
    (changed(f"{LTI}roles", []), "no role"),
    (without("sub"), "Privacy Level to Public"),
    (without(f"{LTI}context"), "in no course"),
    *((without(name), name) for name in ("exp", "iat", "nonce", "aud", "iss")),
    *(
        (without(LTI + name), name)
        for name in ("version", "deployment_id", "roles", "resource_link", "target_link_uri")
    ),
]


def test_a_faulty_launch_names_its_fault_and_signs_nobody_in(school):
    school = school(linked=False)
    school.register(deployments="deployment-1, deployment-2")
    school.link()
    lms = school.lms
    forgeries = [(lambda claims, fault=fault: lms.sign(fault(claims)), cause) for fault, cause in FAULTY]
    forgeries += [
        (lambda claims: jwt.encode(claims, None, "none"), "not signed with RS256"),
        (lambda claims: jwt.encode(claims, "k" * 32, "HS256", {"kid": "present"}), "not signed with RS256"),
        (lambda claims: lms.sign(claims, "a stranger's"), "cannot be verified"),
        (lambda claims: "no token", "cannot be verified"),
    ]
    for forge, cause in forgeries:
        browser, asked = school.begin("z")
        assert cause in school.finish(browser, asked, forge(lms.claims(asked))).words
        assert (browser.open("/") and browser.status) == 401, cause
    browser, asked = school.begin("z")
    assert school.finish(browser, asked, lms.sign(lms.claims(asked) | {"aud": ["client-7"]})).url == "/sheet"


def test_a_launch_works_once_in_its_own_browser_and_in_time(school, clock):
    school = school()
    browser, asked = school.begin("z")
    token, thief = school.lms.sign(school.lms.claims(asked)), school.site.stranger()
    thief.client._cookies.update(browser.client._cookies)
    assert school.finish(browser, asked, token).url == "/sheet"
    school.restart()
    thief.client.application = school.site.app
    assert "used already" in school.finish(thief, asked, token).words
    assert "did not start the sign-in" in school.finish(school.site.stranger(), school.begin("z")[1]).words
    browser, asked = school.begin("z")
    assert "did not start at this site" in school.finish(browser, asked | {"state": asked["state"] + "x"}).words
    assert "login_required" in browser.post("/lti/launch", state=asked["state"], error="login_required")
    clock("2027-01-04 09:20")
    assert "too long" in school.finish(browser, asked).words


def test_the_lms_rotates_its_key_or_is_down(school, monkeypatch):
    monkeypatch.setattr("grader.integrations.lti.keys._REST", 0)
    school = school()
    school.lms.outage = 503
    assert school.launch("z").url == "/sheet"
    school.lms.kid = "future"
    assert "could not fetch the LMS's keys" in school.launch("z").words
    school.lms.outage = None
    assert school.launch("z").url == "/sheet"
    browser, asked = school.begin("z")
    school.lms.kid = "never published"
    token, school.lms.kid = school.lms.sign(school.lms.claims(asked)), "future"
    assert "does not publish" in school.finish(browser, asked, token).words


def test_in_a_frame_the_hint_is_kept_for_a_new_window(school):
    school = school("moodle")
    client, framed = school.site.app.test_client(), {"Sec-Fetch-Dest": "iframe"}
    offer = client.post("/lti/login", data=school.lms.login("z", "a1"), headers=framed)
    assert 'target="_blank"' in offer.text and "frame-ancestors" not in offer.headers["Content-Security-Policy"]
    assert client.post("/lti/login", data=school.lms.login("t"), headers=framed).status_code == 302
    assert "Choose a homework" in school.finish(school.site.stranger(), school.begin("t", None)[1]).words


def test_roles_count_only_in_a_tied_course(school):
    school = school()
    roles = {"ta": "assistant", "both": "student who teaches elsewhere", "parent": "observer"}
    school.people |= {id: Person("ida", f"{id}@example.org", role=role) for id, role in roles.items()}
    teacher, assistant = school.launch("t"), school.launch("ta")
    assert (teacher.url, teacher.open("/students") and teacher.status) == ("/queue", 200)
    assert (assistant.url, assistant.open("/students") and assistant.status) == ("/queue", 403)
    assert (school.ida.open("/students") and school.ida.status) == 200
    assert (school.launch("both").url, school.launch("parent").status) == ("/sheet", 403)
    assert "Only an instructor" in school.launch("ta", None).words + school.launch("z", None).words

    school.lms.courses["own"] = {"z": Person("Zoë Example", role="teacher")}
    copied = school.lms.add(Assignment("own", school.lms.assignments["a1"].custom))
    zoe = school.launch("z", copied)
    assert "Tie this course" in zoe.submit("/lti/choose", homework="class")
    assert (zoe.open("/") and zoe.status) == 401


def test_staff_who_leave_or_whose_course_is_untied_are_shut_out(school):
    school = school("moodle")
    school.people["ta"] = Person("Al Assistant", role="assistant")
    teacher, assistant = school.launch("t"), school.launch("ta")
    school.sync()
    assert (assistant.open("/") and assistant.status, teacher.open("/") and teacher.status) == (200, 200)
    del school.people["ta"]
    school.fetch_roster()
    assert (assistant.open("/") and assistant.status, teacher.open("/") and teacher.status) == (401, 200)
    school.ida.submit("/lms/untie")
    assert (teacher.open("/") and teacher.status, school.launch("z").status) == (401, 403)


def test_a_copied_course_leads_nowhere_until_its_instructor_chooses(school, course):
    school = school(path="term.toml")
    school.lms.courses["next"] = {"t": school.people["t"], "n": Person("Nia Next", "nia@example.org")}
    vars(copied := copy(school.lms.assignments["a1"])).update(course="next", cells={})
    school.lms.add(copied)
    teacher = school.launch("t", "a2")
    assert "is a copy of Course <nlp>" in teacher.words
    school.tie(teacher.page)
    school.sync()
    assert "was copied" in school.launch("n", "a2").words
    assert "Nia" not in school.ida.open("/c/class/students")

    run("issue", "hw", "--out", "next", "--course", course, "--seed", "1")
    Path("term.toml").write_text('classes = ["class", "next"]')
    school.launch("t", "a2").submit("/lti/choose", homework="next")
    assert school.launch("n", "a2").url == "/c/next/sheet"
    school.sync()
    assert "Nia" not in school.ida.open("/c/class/students")


def test_last_years_course_does_not_reach_a_new_class_of_the_same_name(school, course):
    school = school(path="term.toml")
    school.sync()
    Path("class").rename("last-year")
    run("issue", "hw", "--out", "class", "--course", course, "--seed", "1")
    school.restart()
    school.sync(every=4000)
    assert "no longer on the site" in school.launch("z").words
    assert school.site.site.read_people() == {}


def test_a_place_that_takes_no_link_is_told_so(school):
    school = school()
    browser, asked = school.begin("t", None)
    claims = school.lms.claims(asked)
    claims[f"{DL}deep_linking_settings"]["accept_types"] = ["file"]
    assert "cannot go here" in school.finish(browser, asked, school.lms.sign(claims)).words


@pytest.mark.parametrize("by", ["launch", "roster"])
def test_a_demotion_takes_the_sites_role_away(school, by):
    school = school()
    teacher = school.launch("t")
    for role, pages in (("assistant", (200, 403)), ("observer", (401, 401))):
        school.people["t"].role = role
        school.launch("t") if by == "launch" else school.fetch_roster()
        assert tuple(teacher.open(path) and teacher.status for path in ("/queue", "/lms")) == pages


def test_a_teacher_who_switches_role_is_a_test_student(school):
    school = school("moodle")
    teacher = school.launch("t")
    school.people["t"].role = "student"
    assert "Test student" in school.launch("t").open("/")
    school.people["t"].role = "teacher"
    school.sync()
    assert "Tess" not in school.ida.open("/students") and (teacher.open("/lms") and teacher.status) == 200
