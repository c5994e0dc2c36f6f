"""The command line. Each command imports what it needs when it runs, so that `--help` stays quick."""

import gc
import io
import sys
from importlib import import_module


def main() -> None:
    # Start-up is nearly all imports, which make many objects and no garbage.
    gc.set_threshold(1_000_000)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    try:
        execute()
    finally:
        gc.freeze()  # nothing is left to finalise, so spare the collection at exit


def execute(arguments: list[str] | None = None) -> None:
    """Run one command, and exit with its status."""
    from grader.cli.app import app, warn
    from grader.errors import GraderError

    for commands in (
        "start",
        "one_student",
        "a_class",
        "the_site",
        "corrections",
        "authoring",
    ):  # in the order of --help
        import_module(f"grader.cli.{commands}")
    try:
        app(arguments, prog_name="grader")
    except GraderError as error:
        warn(f"grader: {error}")
        sys.exit(2)
    except OSError as error:
        warn(f"grader: {f'{error.filename}: ' if error.filename else ''}{error.strerror or error}.")
        sys.exit(2)
