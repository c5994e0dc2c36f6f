"""What the site and practice share: their guards, their error pages, and serving them."""

import errno
import logging
import select
import signal
import socket
import sys
import threading
import traceback
import webbrowser
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from flask import Flask, Response, abort, g, jsonify, make_response, request
from werkzeug.exceptions import HTTPException

from grader.errors import Conflict, CourseError, Forbidden, GraderError, StoreError
from grader.rendering.environment import page
from grader.web.address import Address
from grader.workers.cores import keep_to_one_core

MAX_REQUEST = 300_000
MAX_UPLOAD = 60_000_000  # an instructor's, of an LMS's download
THREADS = 16
_OUR_FAULT = (
    "The site has a fault, which is not yours. Nothing was saved or handed in just now. Try again, or tell staff."
)
_POLICY = "default-src 'self'; style-src 'unsafe-inline'; img-src data:; base-uri 'none'"
_POSTED_BY_AN_LMS = ("/lti/login", "/lti/launch")
_FRAMED_BY_AN_LMS = ("/lti/", "/in/lms/")  # no session is of any use on these
_HEADERS = {
    "Content-Security-Policy": f"{_POLICY}; form-action 'self'; frame-ancestors 'none'",
    "Referrer-Policy": "strict-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


def guarded_app(course: Path | None, address: Address) -> Flask:
    app = Flask(__name__, static_folder=None)
    app.config.update(MAX_CONTENT_LENGTH=MAX_REQUEST, MAX_FORM_MEMORY_SIZE=MAX_REQUEST)

    @app.before_request
    def refuse_strangers() -> None:
        # A page elsewhere can point its own name at this machine, and can post a form to it.
        name, _, port = request.headers.get("Host", "").lower().partition(":")
        if name not in address.names or (port and not port.isdigit()):
            abort(400, f"This app answers only at {address.url or address.host}: the Host header names something else.")
        if address.is_behind_a_proxy and not request.is_secure:
            abort(403, f"This site takes no plain HTTP. Go to {address.url}/, whose proxy must set X-Forwarded-Proto.")
        ours = address.origin if address.is_behind_a_proxy else f"http://{request.host}"
        origin, site = request.headers.get("Origin"), request.headers.get("Sec-Fetch-Site")
        is_foreign = origin not in (None, ours) or site not in (None, "same-origin", "none")
        if is_foreign and request.method not in ("GET", "HEAD") and request.path not in _POSTED_BY_AN_LMS:
            abort(403, "Another site sent this request, so it was refused.")

    @app.after_request
    def harden(response: Response) -> Response:
        response.headers.update(_HEADERS)
        if request.path.startswith(_FRAMED_BY_AN_LMS):
            response.headers["Content-Security-Policy"] = _POLICY
        return response

    def refusal(message: str, status: int) -> tuple[Response | str, int]:
        if request.is_json:
            return jsonify(error=message), status
        typed = []
        with suppress(HTTPException):  # a refused form's words are shown again, so that they can be copied
            typed = [request.form.get(field, "") for field in ("meant", "comment", "reason", "message")]
        context = {"message": message, "typed": list(filter(None, typed)), "root": request.script_root}
        return page(course, "web/error.html", **context), status

    @app.errorhandler(HTTPException)
    def on_bad_request(error: HTTPException) -> Response:
        too_large = f"This request is larger than the limit of {(request.max_content_length or 0) // 1000:,} kB."
        message = too_large if error.code == 413 else error.description or error.name
        response = make_response(refusal(message, error.code or 500))
        response.headers.update([header for header in error.get_headers() if header[0] in ("Retry-After", "Allow")])
        return response

    @app.errorhandler(GraderError)
    def on_grader_error(error: GraderError) -> tuple[Response | str, int]:
        if g.get("hides_faults") and status_of(error) >= 500:  # the message may hold a key, or a path
            print(f"grader: {error}", file=sys.stderr)
            return refusal(_OUR_FAULT, status_of(error))
        return refusal(str(error), status_of(error))

    @app.errorhandler(Exception)
    def on_bug(error: Exception) -> tuple[Response | str, int]:
        traceback.print_exception(error)  # Flask's own record would have the address, which may be someone's link
        return refusal(_OUR_FAULT, 500)

    return app


def script_response(course: Path | None, template: str) -> Response:
    return Response(page(course, template), mimetype="text/javascript")


def status_of(error: GraderError) -> int:
    statuses = {Conflict: 409, Forbidden: 403, CourseError: 500, StoreError: 503}
    return next((status for kind, status in statuses.items() if isinstance(error, kind)), 400)


def listen(address: Address, port: int) -> socket.socket:
    host = address.host
    if host in ("0.0.0.0", "") and not address.is_behind_a_proxy:
        raise GraderError("Give --host the name or address by which browsers will reach this machine.")
    try:
        return socket.create_server((host, port), backlog=1024)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise GraderError(
                f"Port {port} is already in use. Choose another with --port, or --port 0 for any free one."
            ) from None
        raise GraderError(f"Cannot listen at {host}, port {port}: {error.strerror}.") from None


def serve(app: Flask, listener: socket.socket, address: Address, ready: Callable[[], None]) -> None:
    """Serve until interrupted."""
    from waitress.server import create_server

    logging.getLogger("waitress").setLevel(logging.CRITICAL)  # its records have addresses, which may be links
    options: dict[str, Any] = {"url_prefix": address.prefix, "ident": "grader", "threads": THREADS}
    options |= {
        "max_request_body_size": MAX_UPLOAD,
        "connection_limit": 900,
        "asyncore_use_poll": hasattr(select, "poll"),
    }
    if address.is_behind_a_proxy:
        options |= {"trusted_proxy": "*", "trusted_proxy_headers": {"x-forwarded-proto"}}
    keep_to_one_core()
    server = create_server(app, sockets=[listener], **options)
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    ready()
    server.run()


def invite(url: str, announce: Callable[[str], None], *more: str, open_browser: bool) -> None:
    announce("\n".join([f"Open {url}", *more, "Press Ctrl+C to stop."]))
    if open_browser:
        threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()
