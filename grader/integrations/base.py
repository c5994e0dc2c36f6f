"""What every export takes and gives."""

import io
import zipfile
from collections.abc import Mapping, Sequence
from fractions import Fraction
from pathlib import Path
from typing import NamedTuple

from grader.classes.service import Actor
from grader.workers.pool import Workers


class Options(NamedTuple):
    course: Path | None
    workers: Workers
    actor: Actor
    variants: int = 20
    seed: str | None = None
    column: str | None = None
    feedback: str | None = None
    out_of: Fraction | None = None  # the maximum of the gradebook's column
    graded_individually: bool | None = None  # whether Canvas gives a group's members their own grades, if that is said


class Export(NamedTuple):
    files: Mapping[str, str | bytes]  # the main one first
    notes: Sequence[str] = ()
    warnings: Sequence[str] = ()
    obsolete: Sequence[str] = ()  # files of an earlier export that would now do harm


def zipped(files: Mapping[str, str | bytes], executable: Sequence[str] = ()) -> bytes:
    """The same files always give the same bytes."""
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w") as archive:
        for name, content in files.items():
            entry = zipfile.ZipInfo(name, (2020, 1, 1, 0, 0, 0))
            entry.create_system, entry.external_attr = 3, (0o100755 if name in executable else 0o100644) << 16
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
    return out.getvalue()
