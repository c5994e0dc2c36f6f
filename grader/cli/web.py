"""review and practice."""

from pathlib import Path
from typing import Annotated

import typer

from grader.cli.app import ClassArgument, CourseOption, app, count, say, warn

PortOption = Annotated[int, typer.Option(min=0, max=65535, metavar="N", help="0 takes any free port.")]
NoOpenOption = Annotated[bool, typer.Option("--no-open", help="Do not open the browser.")]
HostOption = Annotated[str, typer.Option(help="The name or address to listen at. Traffic is not encrypted.")]


@app.command(rich_help_panel="A class")
def review(
    folder: ClassArgument,
    port: PortOption = 8750,
    no_open: NoOpenOption = False,
    host: HostOption = "127.0.0.1",
    export: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write the queue as CSV, to mark in a spreadsheet.")
    ] = None,
    import_: Annotated[
        Path | None, typer.Option("--import", metavar="FILE", help="Take the marks from that spreadsheet.")
    ] = None,
    marker: Annotated[str | None, typer.Option(metavar="NAME", help="With --import: who gave them.")] = None,
    course: CourseOption = None,
) -> None:
    """Mark prose and unread answers in the browser."""
    import secrets

    from grader.classes.classroom import Classroom
    from grader.classes.hand_marking.marking_sheet import export_queue, import_queue
    from grader.classes.hand_marking.queue import Queue
    from grader.classes.results.publish import refresh
    from grader.classes.store.database import user
    from grader.errors import GraderError
    from grader.files import write
    from grader.web.publisher import Publisher
    from grader.web.review import review_app
    from grader.web.server import listen, serve
    from grader.workers.pool import Workers

    with Classroom(folder, course) as room, Workers() as workers:
        queue = Queue(room, workers)
        if import_:
            saved, refused = import_queue(queue, import_, marker or user())
            say(f"Saved {count(saved, 'mark')}.")
            for line in refused:
                warn(line)
            refresh(room, workers)
            raise typer.Exit(1 if refused else 0)
        if export and export.exists():
            raise GraderError(f"{export} is there already, and may hold marks. Choose another name.")
        if export:
            table, rows = export_queue(queue)
            write(export, table)
            say(
                f"Wrote {count(rows, 'answer')} to {export}. "
                "Fill in items (like 1 2, or 0), points or meant; then --import it."
            )
            return
        queue.progress()  # a broken class should fail here, not in the browser
        token = secrets.token_urlsafe(24)
        with listen(host, port) as listener, Publisher(folder, course) as publisher:
            url = f"http://{host}:{listener.getsockname()[1]}/?token={token}"
            serve(review_app(queue, publisher, token, host), listener, url, say, open_browser=not no_open)


@app.command(rich_help_panel="Start here")
def practice(
    port: PortOption = 8751, no_open: NoOpenOption = False, host: HostOption = "127.0.0.1", course: CourseOption = None
) -> None:
    """Practise on endless variants in the browser."""
    from grader.courses.course import Course
    from grader.web.practice import practice_app
    from grader.web.server import listen, serve
    from grader.workers.pool import Workers

    with Workers() as workers:
        site = practice_app(Course(course), workers, host)
        workers.warm_up()
        with listen(host, port) as listener:
            serve(site, listener, f"http://{host}:{listener.getsockname()[1]}/", say, open_browser=not no_open)
