import html
import re
import shutil
from pathlib import Path

import jwt
import pytest
from fake_lms import SYSTEMS, Assignment
from support import FIXTURES, run


def invitation(school):
    school.ida.post("/lms/invite")
    return re.search(r'value="http://localhost(/in/lms/\w+)"', school.ida.page)[1]


def register_at(school, address, configuration=None):
    administrator = school.site.stranger()
    configuration = configuration or f"{school.lms.issuer}/configuration"
    said = administrator.open(f"{address}?openid_configuration={configuration}&registration_token=once")
    hidden = re.findall(r'type="hidden" name="(\w+)" value="([^"]*)"', administrator.page)
    return administrator.post(address, **{name: html.unescape(text) for name, text in hidden}) if hidden else said


@pytest.mark.parametrize("system", SYSTEMS)
def test_one_address_registers_and_grades_arrive(school, system, clock):
    school = school(system, linked=False)
    assert "is registered" in register_at(school, address := invitation(school))
    assert "has been used" in register_at(school, address)
    school.link()
    school.hand_in("z")
    clock("2027-01-16 09:00")
    school.sync()
    assert school.lms.points() == {"z": 4}


def test_nothing_is_fetched_without_a_live_invitation(school, clock):
    school = school(linked=False)
    address = invitation(school)
    assert "An administrator pastes it" in school.site.stranger().open(address)
    clock("2027-01-18 09:30")
    for each in (address, "/in/lms/guessed"):
        assert "has expired" in school.site.stranger().post(each, configuration=f"{school.lms.url}/configuration")
    assert school.lms.calls == []


@pytest.mark.parametrize(
    ("configuration", "cause"),
    [
        ("https://lms.example.net/configuration", "does not come from there"),
        ("https://canvas.instructure.com.example.net/configuration", "does not come from there"),
        ("http://canvas.instructure.com/configuration", "not an https:// address"),
        ("https://canvas.instructure.com/keys", "not what LTI prescribes"),
    ],
)
def test_a_registration_that_fails_keeps_its_invitation(school, configuration, cause):
    school = school(linked=False)
    assert cause in register_at(school, address := invitation(school), configuration)
    assert "/register" not in school.lms.calls
    assert "is registered" in register_at(school, address)


def test_a_registration_is_never_replaced(school):
    school = school()
    assert "already" in school.register(keys_url="https://other.example.net/keys")
    assert "already" in register_at(school, invitation(school))
    assert school.launch("z").url == "/sheet"


def test_schools_that_share_an_issuer_are_told_apart(school):
    school = school()
    school.register(client_id="another school's", keys_url="https://other.example.net/none")
    assert school.launch("z").url == "/sheet"
    fields = school.lms.login("z", "a1")
    assert "is not registered" in school.site.stranger().post("/lti/login", **fields | {"client_id": "9"})
    assert "fits several" in school.site.stranger().post("/lti/login", **fields | {"client_id": ""})
    school.lms.deployment = "another school on the same client id"
    assert "does not work yet" in school.launch("z").words


def test_a_slip_in_the_form_loses_nothing_typed(school):
    school = school(linked=False)
    assert "not an https:// address" in school.register(token_url="http://lms.example.net/token")
    assert 'value="client-7"' in school.ida.page


def test_a_replaced_key_is_published_for_an_hour_more(school, clock):
    school = school()

    def published():
        return jwt.PyJWKSet.from_dict(school.site.app.test_client().get("/lti/jwks").json).keys

    (old,) = published()
    school.hand_in("z")
    school.ida.post("/lms/rotate")
    assert len(published()) == 2
    clock("2027-01-16 09:00")
    (new,) = published()
    school.sync()
    assert (new.key_id != old.key_id, hasattr(new.key, "sign"), school.lms.points()) == (True, False, {"z": 4})
    assert not any(path.stat().st_mode & 0o077 for path in Path("class").glob("lms.sqlite*"))


@pytest.mark.parametrize("path", ["class", "term.toml"])
def test_a_backup_keeps_the_registration_and_the_links(school, path):
    school = school(path=path)
    run("backup", path, "--out", "all.zip")
    Path("old").mkdir()
    for each in (Path("class"), *Path().glob("term.*")):
        each.rename("old" / each)
    shutil.unpack_archive("all.zip")
    school.restart()
    assert school.launch("z").url.endswith("/sheet")


def test_format_1_keeps_its_registration_its_matches_and_what_was_sent(school, clock):
    school = school(linked=False)
    shutil.rmtree("class")
    shutil.copytree(FIXTURES / "lms-format-1", "class")
    clock("2027-01-20 09:00")
    run("grade", "--class", "class")
    school.restart()
    assert "Zoë Example 0071 / 101 / 10 Arrived" in school.ida.open("/lms-grades")
    school.lms.by_hand("http://localhost")
    school.lms.add(Assignment("nlp", {}))
    school.people["z"].email = school.people["z"].sis = "changed@example.org"
    assert school.launch("z").account.name == "007"
