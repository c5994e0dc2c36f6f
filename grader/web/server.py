"""What both apps share: their guards, their error pages, and serving them."""

import errno
import logging
import signal
import socket
import sys
import threading
import webbrowser
from collections.abc import Callable
from pathlib import Path

from flask import Flask, Response, abort, jsonify, request
from werkzeug.exceptions import HTTPException

from grader.errors import Conflict, CourseError, Forbidden, GraderError
from grader.rendering.environment import page

LOOPBACK = "127.0.0.1"
MAX_REQUEST = 300_000
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; style-src 'unsafe-inline'; img-src data:; base-uri 'none'; "
    "form-action 'self'; frame-ancestors 'none'",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


def guarded_app(course: Path | None, script: str, host: str) -> Flask:
    app = Flask(__name__, static_folder=None)
    app.config.update(MAX_CONTENT_LENGTH=MAX_REQUEST, MAX_FORM_MEMORY_SIZE=MAX_REQUEST)

    @app.before_request
    def refuse_strangers() -> None:
        # A page elsewhere can point its own name at this machine, and can post a form to it.
        name, _, port = request.headers.get("Host", "").lower().partition(":")
        if name not in (LOOPBACK, "localhost", host.lower()) or (port and not port.isdigit()):
            abort(400, f"This app answers only at {host}: the Host header names something else.")
        origin, site = request.headers.get("Origin"), request.headers.get("Sec-Fetch-Site")
        is_foreign = origin not in (None, f"http://{request.host}") or site not in (None, "same-origin", "none")
        if is_foreign and request.method not in ("GET", "HEAD"):
            abort(403, "Another site sent this request, so it was refused.")

    @app.after_request
    def harden(response: Response) -> Response:
        response.headers.update(_HEADERS)
        return response

    def refusal(message: str, status: int) -> tuple[Response | str, int]:
        if request.is_json:
            return jsonify(error=message), status
        # A refused form's words are shown again, so that they can be copied.
        typed = [] if status == 413 else [request.form.get(field, "") for field in ("meant", "comment", "reason")]
        return page(course, "web/error.html", message=message, typed=list(filter(None, typed))), status

    @app.errorhandler(HTTPException)
    def on_bad_request(error: HTTPException) -> tuple[Response | str, int]:
        too_large = f"This request is larger than the limit of {MAX_REQUEST // 1000} kB."
        return refusal(too_large if error.code == 413 else error.description or error.name, error.code or 500)

    @app.errorhandler(GraderError)
    def on_grader_error(error: GraderError) -> tuple[Response | str, int]:
        return refusal(str(error), status_of(error))

    @app.get("/app.js")
    def app_script() -> Response:
        return Response(page(course, script), mimetype="text/javascript")

    return app


def status_of(error: GraderError) -> int:
    statuses = {Conflict: 409, Forbidden: 403, CourseError: 500}
    return next((status for kind, status in statuses.items() if isinstance(error, kind)), 400)


def listen(host: str, port: int) -> socket.socket:
    if host in ("0.0.0.0", ""):
        raise GraderError("Give --host the name or address by which browsers will reach this machine.")
    try:
        return socket.create_server((host, port))
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise GraderError(
                f"Port {port} is already in use. Choose another with --port, or --port 0 for any free one."
            ) from None
        raise GraderError(f"Cannot listen at {host}, port {port}: {error.strerror}.") from None


def serve(
    app: Flask, listener: socket.socket, url: str, announce: Callable[[str], None], *, open_browser: bool
) -> None:
    """Serve until interrupted."""
    from waitress.server import create_server

    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    server = create_server(app, sockets=[listener], max_request_body_size=10 * MAX_REQUEST, ident="grader")
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    announce(f"Open {url}\nPress Ctrl+C to stop.")
    if open_browser:
        threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()
    server.run()
