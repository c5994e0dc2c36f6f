"""Pictures and data files in a spec's texts. A text holds a short reference, and a page gets the bytes at the end."""

import base64
import hashlib
import mimetypes
import re
from collections.abc import Iterator, Mapping
from urllib.parse import unquote

from grader.courses.question import Question
from grader.errors import CourseError
from grader.files import read_bytes
from grader.markup import ASSET, tokens

Assets = dict[str, bytes]  # by the name in the reference, which starts with a digest
MAX_BYTES = 5_000_000
REFERENCE = re.compile(rf"(?<=[\"(]){ASSET}([0-9a-f]{{12}}/[\w.-]+)")
_PICTURES = ("png", "jpg", "jpeg", "gif", "svg", "webp")
_TARGET = re.compile(r"\]\((<[^<>\n]+>|[^()\s]+)")


def _targets(text: str) -> Iterator[tuple[str, bool]]:
    """Each name that `text` shows or links to, and whether it is a picture. Addresses are left out."""
    for token in (child for block in (tokens(text) if "](" in text else ()) for child in block.children or ()):
        target = unquote(str(token.attrs.get("src") or token.attrs.get("href") or ""))
        if target and not re.match(r"[A-Za-z][\w+.-]+:|#|//", target):
            yield target, token.type == "image"


def with_references(text: str, question: Question, figures: Mapping[str, bytes], assets: Assets) -> str:
    """Adds to `assets`. A name of no file, or of no picture, stays a link, for `check_links`. Raises CourseError."""
    names = {}
    for target, is_picture in _targets(text):
        file, data = (f"{target}.svg", figures[target]) if target in figures else (target, _content(target, question))
        if data is not None and (not is_picture or file.rpartition(".")[2].lower() in _PICTURES):
            plain = re.sub(r"[^A-Za-z0-9_.-]", "_", file.rpartition("/")[2])
            names[target] = name = f"{hashlib.sha256(data).hexdigest()[:12]}/{plain}"
            assets[name] = data

    def referred(match: re.Match[str]) -> str:
        name = names.get(unquote(match[1].strip("<>").replace("\\", "")))
        return f"]({ASSET}{name}" if name else match[0]

    return _TARGET.sub(referred, text) if names else text


def check_links(text: str) -> None:
    """Raises CourseError if `with_references` has left a name in `text` that leads nowhere."""
    for target, is_picture in _targets(text):
        what = f"picture “{target}” (PNG, JPEG, GIF, SVG or WebP)" if is_picture else f"file “{target}”"
        raise CourseError(f"there is no {what}. Put it beside the spec, or under [figures], or call work.attach().")


def _content(name: str, question: Question) -> bytes | None:
    folder = question.exercise.spec_path.parent
    if name in question.solved.attached:
        with question.exercise.solving():
            content = content() if callable(content := question.solved.attached[name]) else content
            data = content.encode() if isinstance(content, str) else bytes(memoryview(content))
    elif (path := folder / name).is_file():
        if not path.resolve().is_relative_to(folder.resolve().parent):
            raise CourseError(f"“{name}” is outside the course. Move it beside the spec.")
        data = read_bytes(path, MAX_BYTES)
    else:
        return None
    if len(data) > MAX_BYTES:
        raise CourseError(f"“{name}” is larger than {MAX_BYTES // 10**6} MB, and every sheet holds a copy. Shrink it.")
    return data


def embedded(page: str, assets: Mapping[str, bytes]) -> str:
    """`page` with each reference as a data URL."""

    def url(match: re.Match[str]) -> str:
        if match[1] not in assets:
            return match[0]
        is_picture = match[1].rpartition(".")[2].lower() in _PICTURES
        kind = (is_picture and mimetypes.guess_type(match[1])[0]) or "application/octet-stream"
        return f"data:{kind};base64,{base64.b64encode(assets[match[1]]).decode()}"

    return REFERENCE.sub(url, page) if assets else page
