"""A wheel of the grader as it is installed, so that an autograder runs the very code that its instructor did."""

import base64
import hashlib
from importlib import metadata
from pathlib import Path

from grader.courses.course import bundled
from grader.integrations.base import zipped
from grader.version import __version__

_DISTRIBUTION = "exercise-grader"
_MAPPED = ("exercises", "solutions", "templates")
_PINNED = ("sympy", "lark", "jinja2")  # what marks and texts depend on


def files_under(folder: Path, prefix: str) -> dict[str, bytes]:
    paths = (path.relative_to(folder) for path in sorted(folder.rglob("*")) if path.is_file())
    kept = (path for path in paths if not any(part.startswith(".") or part == "__pycache__" for part in path.parts))
    return {f"{prefix}/{path.as_posix()}": (folder / path).read_bytes() for path in kept}


def constraints() -> str:
    return "".join(f"{name}=={metadata.version(name)}\n" for name in _PINNED)


def own_wheel() -> tuple[str, bytes]:
    files = files_under(Path(__file__).parent.parent, "grader")
    files.pop("grader/solutions", None)  # the link that mypy needs, where git has made a file of it
    for folder in _MAPPED:
        files |= files_under(bundled(folder), f"grader/{folder}")
    stem = f"{_DISTRIBUTION.replace('-', '_')}-{__version__}"
    needs = [f"Requires-Dist: {need}" for need in metadata.requires(_DISTRIBUTION) or [] if "extra ==" not in need]
    about = {
        "METADATA": ["Metadata-Version: 2.1", f"Name: {_DISTRIBUTION}", f"Version: {__version__}", *needs],
        "WHEEL": ["Wheel-Version: 1.0", "Generator: grader", "Root-Is-Purelib: true", "Tag: py3-none-any"],
        "entry_points.txt": ["[console_scripts]", "grader = grader.cli:main"],
    }
    files |= {f"{stem}.dist-info/{name}": "\n".join([*lines, ""]).encode() for name, lines in about.items()}
    digests = {
        name: base64.urlsafe_b64encode(hashlib.sha256(data).digest()).decode().rstrip("=")
        for name, data in files.items()
    }
    record = "".join(f"{name},sha256={digests[name]},{len(data)}\n" for name, data in files.items())
    files[f"{stem}.dist-info/RECORD"] = f"{record}{stem}.dist-info/RECORD,,\n".encode()
    return f"{stem}-py3-none-any.whl", zipped(files)
