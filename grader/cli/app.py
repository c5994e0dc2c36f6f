"""What the commands share: the app, common options, and output."""

import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from grader.version import __version__


class _Commands(TyperGroup):
    def format_help(self, ctx: Any, formatter: Any) -> None:
        """A row for each panel, so that it fits on one screen. Each command's own help says what it does."""
        panels: dict[str, list[str]] = {}
        for name, command in self.commands.items():
            panels.setdefault(getattr(command, "rich_help_panel", ""), []).append(name)
        formatter.write_usage(ctx.command_path, "COMMAND [ARGS]...")
        formatter.write(f"\n{self.help}\n")
        with formatter.section("Commands"):
            formatter.write_dl([(panel, ", ".join(names)) for panel, names in panels.items()])
        formatter.write("\nFor what one does: grader COMMAND --help. For the version: grader --version.\n")


_ABOUT = """\
Randomized exercises, marked as a tutor would mark them.

  grader demo                                          See it on a made-up class
  grader issue hw1.toml --roster roster.csv --out hw1  Give each student a sheet
  grader serve hw1                                     Let them answer on a site
  grader grade --class hw1 submissions.zip             Or mark their files
  grader export hw1 --to canvas                        Take the grades out"""

app = typer.Typer(
    cls=_Commands,
    help=_ABOUT,
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)


class Feedback(StrEnum):
    MARKS = "marks"
    HINTS = "hints"
    SOLUTIONS = "solutions"


CourseOption = Annotated[
    Path | None, typer.Option("--course", metavar="DIR", help="A course of your own, in place of the bundled one.")
]
VariantOption = Annotated[
    str | None, typer.Option("--variant", metavar="N", help="A whole number, or 'original' for the source's own data.")
]
FeedbackOption = Annotated[
    Feedback | None, typer.Option("--feedback", help="How much reports show. The default is the assignment's.")
]
ClassOption = Annotated[Path | None, typer.Option("--class", metavar="CLASS", help="A folder made by `grader issue`.")]
ClassArgument = Annotated[Path, typer.Argument(metavar="CLASS", help="A folder made by `grader issue`.")]
PortOption = Annotated[int, typer.Option(min=0, max=65535, metavar="N", help="0 takes any free port.")]
NoOpenOption = Annotated[bool, typer.Option("--no-open", help="Do not open the browser.")]
HostOption = Annotated[str, typer.Option(help="The name or address to listen at. Traffic is not encrypted.")]


def _version(wanted: bool) -> None:
    if wanted:
        typer.echo(f"grader {__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    pass


def say(text: str, *, err: bool = False) -> None:
    """Print text that may hold a student's: it can neither steer a terminal nor command a CI runner."""
    from grader.files import printable
    from grader.integrations.ci import inert

    pieces = re.split(r"(\x1b\[(?:[02]|3\d)m)", text.rstrip("\n"))
    typer.echo(inert("".join(piece if at % 2 else printable(piece) for at, piece in enumerate(pieces))), err=err)


def warn(text: str) -> None:
    say(text, err=True)


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


@contextmanager
def progress() -> Iterator[Callable[[str, int, int], None]]:
    """Shows long runs on stderr: as a bar in a terminal, and as a line for each tenth elsewhere."""
    if not sys.stderr.isatty():

        def line(label: str, done: int, total: int) -> None:
            if total >= 200 and done * 10 // total > (done - 1) * 10 // total:
                warn(f"{label}: {done} of {total}")

        yield line
        return
    from rich.console import Console
    from rich.progress import Progress

    # Refreshed by hand: with no thread for that, workers can be forked.
    with Progress(console=Console(stderr=True), transient=True, redirect_stdout=False, auto_refresh=False) as bar:
        task = bar.add_task("Starting", total=None)
        yield lambda label, done, total: bar.update(task, description=label, completed=done, total=total, refresh=True)
