"""What the site will call, and for how long. Each server is on loopback."""

import ssl
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
import trustme

from grader.errors import GraderError
from grader.integrations.lti import calls
from grader.integrations.lti.calls import CallFailed, call
from grader.integrations.lti.keys import new_key
from grader.integrations.lti.registration import Registration
from grader.integrations.lti.services import Services

TOKEN = b'{"access_token": "t", "members": []}'


@contextmanager
def answering(status=200, headers=None, body=lambda over: [TOKEN], tls=None):
    over, paths = threading.Event(), []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            paths.append(self.path)
            self.rfile.read(int(self.headers.get("Content-Length", 0)))
            self.send_response(status)
            for name, value in (headers or {}).items():
                self.send_header(name, value.format(port=server.server_port))
            self.end_headers()
            with suppress(OSError):
                for piece in body(over):
                    self.wfile.write(piece)

        do_POST = do_GET

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        if tls:
            server.socket = tls.wrap_socket(server.socket, server_side=True)
        (serving := threading.Thread(target=server.serve_forever, args=[0.01])).start()
        try:
            yield f"{'https' if tls else 'http'}://127.0.0.1:{server.server_port}", paths
        finally:
            over.set()
            server.shutdown()
            serving.join()


def silent(over):
    over.wait()
    return []


def dripping(over):
    while not over.wait(0.02):
        yield b" "


@pytest.mark.parametrize("body", [silent, dripping])
def test_a_slow_reply_is_given_up(body):
    with answering(body=body) as (url, _), pytest.raises(CallFailed, match="did not answer within") as failure:
        call("GET", url, {}, seconds=0.3)
    assert failure.value.may_pass


def test_a_huge_reply_and_an_lms_that_is_down():
    with answering(body=lambda over: [b" " * 10**6] * 11) as (url, _), pytest.raises(CallFailed, match="10 MB"):
        call("GET", url, {})
    with pytest.raises(CallFailed, match="cannot be reached"):
        call("GET", url, {})


def test_a_redirect_is_not_followed():
    with answering(302, {"Location": "/elsewhere"}) as (url, paths), pytest.raises(CallFailed, match="302"):
        call("GET", url, {})
    assert paths == ["/"]


def test_a_certificate_must_be_trusted(monkeypatch):
    authority, tls = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("127.0.0.1").configure_cert(tls)
    with answering(tls=tls) as (url, _):
        with pytest.raises(CallFailed, match="certificate verify failed"):
            call("GET", url, {})
        authority.configure_trust(trusting := ssl.create_default_context())
        monkeypatch.setattr(calls, "_trusted", lambda: trusting)
        assert call("GET", url, {}).body == TOKEN


@pytest.mark.parametrize("address", ["http://lms.example.net", "file:///etc", "https://a@lms.example.net", "https://"])
def test_an_address_must_be_private(address):
    with pytest.raises(GraderError, match="not an https:// address"):
        calls.checked_address(address)


@pytest.mark.parametrize(("said", "seconds"), [("120", 120), ("Mon, 04 Jan 2027 09:05:00 GMT", 300), ("soon", 0)])
def test_retry_after(said, seconds, time_machine):
    time_machine.move_to("2027-01-04 09:00+00:00", tick=False)
    with answering(429, {"Retry-After": said}) as (url, _), pytest.raises(CallFailed) as failure:
        call("GET", url, {})
    assert failure.value.wait == seconds


@pytest.mark.parametrize(("host", "cause"), [("127.0.0.1", "do not come to an end"), ("localhost", "another host")])
def test_a_next_page_must_be_new_and_at_the_same_host(host, cause):
    with answering(headers={"Link": f'<http://{host}:{{port}}/next>; rel="next"'}) as (url, _):
        lms = Services(Registration(url, "client", url, url, url), new_key)
        with pytest.raises(GraderError, match=cause):
            lms.members(url)
