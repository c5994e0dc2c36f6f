"""`grader review`: who may use the marker's queue, and its routes."""

import hashlib
import hmac
import secrets
import threading
import time
from collections.abc import Callable
from functools import wraps
from typing import Any
from urllib.parse import quote, unquote

from flask import Flask, abort, g, request

from grader.classes.classroom import Classroom
from grader.classes.hand_marking.queue import Queue
from grader.classes.results.publish import CLASS_REPORT
from grader.classes.store.database import user
from grader.web.desk import Desk, Page, marker_name
from grader.web.publisher import Publisher
from grader.web.server import LOOPBACK, guarded_app, listen, serve


def review_app(queue: Queue, publisher: Publisher, token: str, host: str = LOOPBACK) -> Flask:
    app, desk = guarded_app(queue.room.setup.course, "web/review.js", host), Desk(queue, publisher, token)
    cookie = f"grader_{hashlib.sha256(token.encode()).hexdigest()[:8]}"  # cookies ignore ports: keep two apps apart
    lock = threading.Lock()

    @app.before_request
    def admit() -> None:
        # A write must carry the token itself: a browser would add the cookie to another local page's request too.
        offered = (
            request.form.get("token")
            if request.method == "POST"
            else request.args.get("token") or request.cookies.get(cookie)
        )
        if not hmac.compare_digest((offered or "").encode(), token.encode()):
            abort(403, "This needs the token. Open the address that `grader review` printed when it started.")
        g.marker = marker_name(unquote(request.cookies.get("marker", ""))) or f"{user()}-{secrets.token_hex(2)}"
        g.names = request.cookies.get("names") == "shown"

    @app.after_request
    def remember(response: Any) -> Any:
        if "marker" in g:
            for name, value in ((cookie, token), ("marker", quote(g.marker)), ("names", "shown" if g.names else "")):
                response.set_cookie(
                    name, value, httponly=True, samesite="Lax", max_age=10**7 if name == "marker" else None
                )
        return response

    def in_turn(view: Callable[..., Page]) -> Callable[..., Page]:
        @wraps(view)
        def locked(**arguments: str) -> Page:
            with lock:
                return view(**arguments)

        return locked

    routes: list[tuple[str, str, Callable[..., Page]]] = [
        ("GET", "/", desk.home),
        ("POST", "/marker", desk.set_marker),
        ("GET", "/part/<part>", desk.next_answer),
        ("GET", "/part/<part>/<key>", desk.answer),
        ("POST", "/part/<part>/<key>", desk.save),
        ("POST", "/part/<part>/<key>/read", desk.read),
        ("POST", "/part/<part>/<key>/rubric", desk.reweigh),
        ("POST", "/undo", desk.undo),
        ("GET", "/students", desk.students),
        ("GET", "/student/<label>", desk.student),
        ("POST", "/student/<label>", desk.override),
        ("GET", "/decisions", desk.decisions),
        ("POST", "/decisions/<action>", desk.decide),
    ]
    for method, rule, view in routes:
        app.add_url_rule(rule, view_func=in_turn(view), methods=[method])

    @app.get("/report")
    def class_report() -> bytes:
        publisher.now()
        return (queue.room.folder / CLASS_REPORT).read_bytes()

    def warm_up() -> None:
        with lock:
            parts = list(queue.progress())
        for part in parts:
            with lock:
                queue.pile(part)  # puts its answers in order
            time.sleep(0.05)

    threading.Thread(target=warm_up, daemon=True).start()
    return app


def serve_review(room: Classroom, host: str, port: int, announce: Callable[[str], None], *, open_browser: bool) -> None:
    queue, token = Queue(room), secrets.token_urlsafe(24)
    queue.progress()  # a broken class should fail here, not in the browser
    with listen(host, port) as listener, Publisher(room.folder, room.named_course) as publisher:
        url = f"http://{host}:{listener.getsockname()[1]}/?token={token}"
        serve(review_app(queue, publisher, token, host), listener, url, announce, open_browser=open_browser)
