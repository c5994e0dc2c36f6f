"""An LMS's side of LTI 1.3, written from the specifications, with a switch for each way in which systems differ.

It shares no code with the grader. Everyone in it is made up.
"""

import html
import json
import random
import secrets
import time
from dataclasses import dataclass, field
from datetime import datetime
from functools import cache
from urllib.parse import urlencode

import jwt
from cryptography.hazmat.primitives.asymmetric import rsa
from flask import Flask, abort, jsonify, make_response, request

LTI, DL = "https://purl.imsglobal.org/spec/lti/claim/", "https://purl.imsglobal.org/spec/lti-dl/claim/"
AGS, NRPS = "https://purl.imsglobal.org/spec/lti-ags/", "https://purl.imsglobal.org/spec/lti-nrps/"
TOOL, LIS = "https://purl.imsglobal.org/spec/lti-tool-configuration", "http://purl.imsglobal.org/vocab/lis/v2/"
GRADING = [f"{AGS}scope/{name}" for name in ("lineitem", "result.readonly", "score")]
ROSTER = f"{NRPS}scope/contextmembership.readonly"
ROLES = {
    "teacher": [f"{LIS}membership#Instructor"],
    "assistant": [f"{LIS}membership#Instructor", f"{LIS}membership/Instructor#TeachingAssistant"],
    "student": [f"{LIS}membership#Learner"],
    "student who teaches elsewhere": [f"{LIS}membership#Learner", f"{LIS}institution/person#Instructor"],
    "test": [f"{LIS}membership#Learner", "http://purl.imsglobal.org/vocab/lti/system/person#TestUser"],
    "observer": [f"{LIS}membership#Mentor", f"{LIS}system/person#Administrator"],
}


@dataclass
class Ways:
    family: str = ""
    issuer: str = ""  # if that is not its address
    login_host: str = ""  # likewise
    audience: str = ""  # if that is not the token's address
    stale: tuple = (400, 0.001)  # the status for an old timestamp, and by how many seconds one must rise
    not_a_student: int = 422
    counts: tuple = ("FullyGraded",)  # any other progress erases the grade
    adds_comments: bool = False  # else a score replaces the comment, or clears it
    uses_submitted_at: bool = True
    has_attempts: bool = False
    column_query: str = ""
    has_due_dates: bool = True
    has_short_roles: bool = False  # on the roster
    needs_user_agent: bool = False
    needs_token_for_configuration: bool = False
    returns_deployment: bool = False
    hint_works_once: bool = False
    throttle: tuple = (429, True)  # its status, and whether it says for how long
    # What an administrator or an instructor sets:
    shares: tuple = ("name", "email", "sis")
    scopes: tuple = (*GRADING, ROSTER)
    page: int = 2
    is_pass_or_fail: bool = False
    late_deduction: float = 0
    is_published: bool = True


SYSTEMS = {
    "canvas": Ways(
        "canvas", issuer="https://canvas.instructure.com", login_host="https://sso.example.net", stale=(400, 0),
        counts=("FullyGraded", "PendingManual"), adds_comments=True, has_attempts=True, needs_user_agent=True,
        needs_token_for_configuration=True, throttle=(403, False),
    ),
    "moodle": Ways(
        "moodle", stale=(409, 1), not_a_student=400, uses_submitted_at=False, column_query="?type_id=3",
        has_due_dates=False, has_short_roles=True, returns_deployment=True, hint_works_once=True,
    ),
    "brightspace": Ways("desire2learn", audience="https://api.brightspace.com/auth/token", uses_submitted_at=False),
    "blackboard": Ways("BlackboardLearn", issuer="https://blackboard.com"),
}  # fmt: skip


@dataclass
class Person:
    name: str = ""
    email: str = ""
    sis: str = ""
    role: str = "student"
    due: str = ""  # their own
    group: str = ""


@dataclass
class Cell:
    points: float | None = None  # after any deduction
    stamp: float = 0
    attempts: int = 0
    is_late: bool = False
    comments: list = field(default_factory=list)


@dataclass
class Assignment:
    course: str
    custom: dict
    maximum: float = 0  # with none, it has no column
    tag: str = ""
    due: str = ""
    cells: dict = field(default_factory=dict)
    spreads_to_groups: bool = False
    refusal: tuple = ()  # of each score


@cache
def private_key(name):
    return rsa.generate_private_key(65537, 2048)


def posting(address, **fields):
    inputs = "".join(
        f'<input type="hidden" name="{name}" value="{html.escape(text)}">' for name, text in fields.items()
    )
    form = f'<form method="post" action="{html.escape(address)}">{inputs}</form>'
    return form + "<script>document.forms[0].submit()</script>"


def seconds(text):
    return datetime.fromisoformat(text).timestamp()


class FakeLms:
    def __init__(self, ways, url, fetch):
        """`fetch` gets JSON from the tool."""
        self.ways, self.url, self._fetch = ways, url, fetch
        self.issuer, self.client_id, self.deployment = ways.issuer or url, "client-7", "deployment-1"
        self.tool, self.kid = {}, "present"
        self.courses, self.assignments = {"nlp": {}}, {}
        self.calls, self.posts, self.too_early = [], [], 0
        self.outage = None  # a status for every call from the tool
        self.failing, self.calls_per_wait, self.wait = 0, 0, 7
        self._hints, self._tokens, self._used, self._chance = {}, {}, set(), random.Random(1)
        self._throttled_until = 0
        self.app = Flask(__name__)
        self.app.before_request(self._weather)
        for rule, view in {
            "/configuration": self._configuration, "/register": self._register, "/auth": self._auth,
            "/keys": self._keys, "/token": self._token, "/page": self._page, "/<course>/chosen": self._chosen,
            "/<course>/Members": self._members, "/<course>/columns": self._columns,
            "/<course>/columns/<id>/scores": self._score, "/<course>/columns/<id>/results": self._results,
        }.items():  # fmt: skip
            self.app.add_url_rule(rule, view_func=view, methods=["GET", "POST"])

    # For tests

    def by_hand(self, site):
        """Sets the tool up, and gives what its form asks for."""
        self.tool = {"initiate_login_uri": f"{site}/lti/login", "redirect_uris": [f"{site}/lti/launch"]}
        self.tool["jwks_uri"] = f"{site}/lti/jwks"
        self.tool[TOOL] = {"target_link_uri": f"{site}/lti/launch", "custom_parameters": {}}
        self.tool[TOOL]["messages"] = [{"target_link_uri": f"{site}/lti/choose"}]
        return {
            "issuer": self.issuer,
            "client_id": self.client_id,
            "login_url": f"{self.ways.login_host or self.url}/auth",
            "token_url": f"{self.url}/token",
            "keys_url": f"{self.url}/keys",
            "audience": self.ways.audience,
        }

    def login(self, user, assignment=None, course="nlp"):
        """The fields that start a launch, or with no assignment a deep linking."""
        self._hints[hint := secrets.token_hex(4)] = (
            assignment,
            self.assignments[assignment].course if assignment else course,
        )
        target = (self.tool[TOOL] if assignment else self.tool[TOOL]["messages"][0])["target_link_uri"]
        fields = {"iss": self.issuer, "login_hint": user, "target_link_uri": target, "lti_message_hint": hint}
        return fields | {"client_id": self.client_id, "lti_deployment_id": self.deployment}

    def add(self, assignment):
        self.assignments[id := f"a{len(self.assignments) + 1}"] = assignment
        return id

    def points(self, assignment="a1"):
        return {user: cell.points for user, cell in self.assignments[assignment].cells.items()}

    def sign(self, claims, key=None):
        return jwt.encode(claims, private_key(key or self.kid), "RS256", {"kid": self.kid})

    def claims(self, asked):
        """Of the launch that answers a tool's request."""
        fixed = {"scope": "openid", "response_type": "id_token", "response_mode": "form_post", "prompt": "none"}
        assert fixed.items() <= asked.items() and asked["client_id"] == self.client_id
        assert asked["redirect_uri"] in self.tool["redirect_uris"] and asked["state"]
        hint = asked["lti_message_hint"]
        id, course = self._hints.pop(hint) if self.ways.hint_works_once else self._hints[hint]
        person, now = self.courses[course][asked["login_hint"]], int(time.time())
        described = self._described(person)
        claims = {"iss": self.issuer, "aud": self.client_id, "iat": now, "exp": now + 60, "nonce": asked["nonce"]}
        claims |= {"sub": asked["login_hint"], **described}
        claims |= {
            f"{LTI}version": "1.3.0",
            f"{LTI}deployment_id": self.deployment,
            f"{LTI}roles": ROLES[person.role],
            f"{LTI}lis": {"person_sourcedid": described.get("lis_person_sourcedid", "$Person.sourcedId")},
            f"{LTI}context": {"id": course, "title": f"Course <{course}>"},
            f"{LTI}tool_platform": {"product_family_code": self.ways.family},
            f"{AGS}claim/endpoint": {"scope": [each for each in self.ways.scopes if each in GRADING]},
        }
        claims[f"{AGS}claim/endpoint"]["lineitems"] = f"{self.url}/{course}/columns{self.ways.column_query}"
        if ROSTER in self.ways.scopes:
            claims[f"{NRPS}claim/namesroleservice"] = {"context_memberships_url": f"{self.url}/{course}/Members"}
        if id is None:
            settings = {"deep_link_return_url": f"{self.url}/{course}/chosen", "data": "opaque"}
            settings |= {"accept_types": ["ltiResourceLink"], "accept_presentation_document_targets": ["iframe"]}
            return claims | {f"{LTI}message_type": "LtiDeepLinkingRequest", f"{DL}deep_linking_settings": settings}
        assignment = self.assignments[id]
        if assignment.maximum:
            claims[f"{AGS}claim/endpoint"]["lineitem"] = self._column(id)["id"]
        values = {"$com.instructure.Group.id": person.group if self.ways.family == "canvas" else ""}
        if self.ways.has_due_dates:
            values["$ResourceLink.submission.endDateTime"] = person.due or assignment.due
        return claims | {
            f"{LTI}message_type": "LtiResourceLinkRequest",
            f"{LTI}resource_link": {"id": id},
            f"{LTI}target_link_uri": self.tool[TOOL]["target_link_uri"],
            f"{LTI}custom": {name: values.get(text) or text for name, text in assignment.custom.items()},
        }

    def _described(self, person):
        fields = {"name": ("name", person.name), "email": ("email", person.email)}
        fields["sis"] = "lis_person_sourcedid", person.sis
        return dict(fields[each] for each in self.ways.shares if fields[each][1])

    # For browsers

    def _page(self):
        """A course's page, with the tool in a frame."""
        source = request.args.get("frame") or f"{self.tool['initiate_login_uri']}?" + urlencode(
            self.login(request.args["user"], request.args.get("assignment"))
        )
        listen = "addEventListener('message', event => document.title = event.data.subject)"
        return f'<script>{listen}</script><iframe src="{html.escape(source)}" width="800" height="600"></iframe>'

    def _auth(self):
        asked = request.args.to_dict()
        return posting(asked["redirect_uri"], id_token=self.sign(self.claims(asked)), state=asked["state"])

    def _from_the_tool(self, token, audience):
        key = jwt.PyJWKSet.from_dict(self._fetch(self.tool["jwks_uri"]))[jwt.get_unverified_header(token)["kid"]]
        return jwt.decode(
            token, key, ["RS256"], {"require": ["exp", "iat"]}, audience=audience, issuer=self.client_id, leeway=30
        )

    def _chosen(self, course):
        reply = self._from_the_tool(request.form["JWT"], self.issuer)
        said = [reply[name] for name in (f"{LTI}message_type", f"{LTI}version", f"{LTI}deployment_id", f"{DL}data")]
        assert reply["nonce"] and said == ["LtiDeepLinkingResponse", "1.3.0", self.deployment, "opaque"]
        (item,) = reply[f"{DL}content_items"]
        assert (item["type"], item["url"]) == ("ltiResourceLink", self.tool[TOOL]["target_link_uri"])
        due = item.get("submission", {}).get("endDateTime", "") if self.ways.has_due_dates else ""
        self.add(
            Assignment(course, item["custom"], item["lineItem"]["scoreMaximum"], item["lineItem"]["resourceId"], due)
        )
        return f"Added {html.escape(item['title'])}"

    # For the tool

    def _weather(self):
        if request.path.endswith(("/auth", "/page", "/chosen", "/favicon.ico")):
            return None
        self.calls.append(request.path)
        if self.ways.needs_user_agent and "grader" not in request.headers.get("User-Agent", ""):
            return "Name yourself", 403
        if self.outage:
            return "Down for maintenance", self.outage
        status, says_how_long = self.ways.throttle
        if is_early := time.time() < self._throttled_until:
            self.too_early += 1
        elif self.calls_per_wait and len(self.calls) % self.calls_per_wait == 0:
            self._throttled_until, is_early = time.time() + self.wait, True
        if is_early:
            return "Rate Limit Exceeded", status, {"Retry-After": str(self.wait)} if says_how_long else {}
        if self._chance.random() < self.failing:
            if request.path.endswith("/scores") and self._chance.random() < 0.5:
                self._score(**request.view_args)  # it arrives, and the reply is lost
            return "Bad gateway", 502
        return None

    def _configuration(self):
        if self.ways.needs_token_for_configuration and request.headers.get("Authorization") != "Bearer once":
            abort(401)
        return {
            "issuer": self.issuer,
            "authorization_endpoint": f"{self.ways.login_host or self.url}/auth",
            "token_endpoint": f"{self.url}/token",
            "jwks_uri": f"{self.url}/keys",
            "registration_endpoint": f"{self.url}/register",
            "authorization_server": self.ways.audience or ("canvas.example" if self.ways.family == "canvas" else None),
            "scopes_supported": ["openid", *self.ways.scopes],
            "https://purl.imsglobal.org/spec/lti-platform-configuration": {"product_family_code": self.ways.family},
        }

    def _register(self):
        if request.headers.get("Authorization") != "Bearer once":
            abort(401)
        self.tool = request.json
        assert self.tool["token_endpoint_auth_method"] == "private_key_jwt"
        assert set(self.tool["scope"].split()) <= set(self.ways.scopes)
        is_public = self.tool[TOOL].get("https://canvas.instructure.com/lti/privacy_level") == "public"
        if not (is_public if self.ways.family == "canvas" else {"name", "email"} <= set(self.tool[TOOL]["claims"])):
            self.ways.shares = ()
        deployment = {"deployment_id": self.deployment} if self.ways.returns_deployment else {}
        return {"client_id": self.client_id, TOOL: deployment}

    def _keys(self):
        numbers = (jwt.algorithms.RSAAlgorithm.to_jwk(private_key(kid).public_key()) for kid in ("past", self.kid))
        return {
            "keys": [json.loads(each) | {"kid": kid} for each, kid in zip(numbers, ("past", self.kid), strict=True)]
        }

    def _token(self):
        try:
            claims = self._from_the_tool(request.form["client_assertion"], self.ways.audience or f"{self.url}/token")
        except (jwt.PyJWTError, KeyError):
            return {"error": "invalid_client"}, 400
        assert claims["sub"] == self.client_id and claims["jti"] not in self._used
        assert request.form["grant_type"] == "client_credentials"
        self._used.add(claims["jti"])
        if not set(scopes := request.form["scope"].split()) <= set(self.ways.scopes):
            return {"error": "invalid_scope"}, 400
        self._tokens[token := secrets.token_hex(8)] = scopes, time.time() + 3600
        return {"access_token": token, "token_type": "Bearer", "expires_in": 3600}

    def _needs(self, scope):
        scopes, end = self._tokens.get(request.headers.get("Authorization", "").removeprefix("Bearer "), ((), 0))
        if scope not in scopes or time.time() > end:
            abort(401)
        if scope != ROSTER and self.ways.column_query and "type_id" not in request.args:
            abort(400)

    def _paged(self, everything, wrap=list):
        start = int(request.args.get("From", 0))
        response = make_response(jsonify(wrap(everything[start : start + self.ways.page])))
        if start + self.ways.page < len(everything):
            query = urlencode(request.args.to_dict() | {"From": start + self.ways.page})
            response.headers["Link"] = f'<{self.url}{request.path}?{query}>; rel="next"'
        return response

    def _members(self, course):
        self._needs(ROSTER)
        members = []
        for id, person in self.courses[course].items():
            roles = ROLES[person.role]
            roles = [roles[0].rpartition("#")[2]] if self.ways.has_short_roles else roles
            members.append({"user_id": id, "roles": roles, "status": "Active", **self._described(person)})
        return self._paged(members, lambda page: {"members": page})

    def _column(self, id):
        each = self.assignments[id]
        column = {"id": f"{self.url}/{each.course}/columns/{id}{self.ways.column_query}", "resourceId": each.tag}
        column |= {"scoreMaximum": each.maximum, "resourceLinkId": id}
        return column | ({"endDateTime": each.due} if each.due else {})

    def _columns(self, course):
        self._needs(GRADING[0])
        if request.method == "POST":
            return self._column(
                self.add(Assignment(course, {}, request.json["scoreMaximum"], request.json["resourceId"]))
            )
        ours = [id for id, each in self.assignments.items() if each.course == course and each.maximum]
        return self._paged(list(map(self._column, ours)))

    def _graded(self, id):
        return self.assignments[id] if self.assignments[id].maximum else abort(404)

    def _results(self, course, id):
        self._needs(GRADING[1])
        assignment, results = self._graded(id), []
        for user, cell in assignment.cells.items():
            results.append({"userId": user, "resultScore": cell.points, "resultMaximum": assignment.maximum})
            results[-1] |= {"comment": cell.comments[-1]} if cell.comments else {}
        return self._paged(results)

    def _score(self, course, id):
        self._needs(GRADING[2])
        assert request.content_type == "application/vnd.ims.lis.v1.score+json"
        ways, assignment, score = self.ways, self._graded(id), request.json
        self.posts.append(score)
        person = self.courses[course].get(score["userId"])
        if assignment.refusal:
            return assignment.refusal
        if not ways.is_published:
            return {"errors": "This assignment is still unpublished"}, 422
        if not (person and person.role.startswith("student")):
            return {"errors": "User not found in course or is not a student"}, ways.not_a_student
        cell, (status, step) = assignment.cells.setdefault(score["userId"], Cell()), ways.stale
        assert "." in score["timestamp"]
        stamp = int(seconds(score["timestamp"])) if step == 1 else seconds(score["timestamp"])
        if stamp < cell.stamp + step:
            return {"errors": "The timestamp is before the last"}, status
        submitted = score.get("submission", {}).get("submittedAt") if ways.uses_submitted_at else None
        if submitted and seconds(submitted) > time.time() + 60:
            return {"errors": "submittedAt is in the future"}, 400
        extension = score.get("https://canvas.instructure.com/lti/submission", {})
        if ways.has_attempts:
            cell.attempts += extension.get("new_submission", True) or not cell.attempts
        cell.stamp, due = stamp, person.due or assignment.due
        cell.is_late = bool(ways.uses_submitted_at and due and seconds(submitted or score["timestamp"]) > seconds(due))
        comments = [score["comment"]] if "comment" in score else []
        cell.comments = cell.comments + comments if ways.adds_comments else comments
        if extension.get("preserve_score"):
            return {}
        cell.points = None
        if score["gradingProgress"] in ways.counts and "scoreGiven" in score:
            share = score["scoreGiven"] / score.get("scoreMaximum", 1)
            share = float(share > 0) if ways.is_pass_or_fail else share
            cell.points = round((share - ways.late_deduction * cell.is_late) * assignment.maximum, 5)
        for user, other in self.courses[course].items():
            if assignment.spreads_to_groups and person.group and other.group == person.group:
                assignment.cells.setdefault(user, Cell()).points = cell.points
        return {}
