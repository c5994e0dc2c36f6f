"""Answer files in JSON and YAML, as (name, text, line), with every value kept as it was typed."""

import json
import re
from typing import Any

import yaml

from grader.answer_files.layout import Entry
from grader.errors import BadFile

MAX_NESTING = 20
MAX_VALUES = 10_000
_SHAPE = 'It should map each part to its answer, like "spans.f1": "0.6".'


class _Pairs(list[tuple[str, Any]]):
    """A mapping that keeps repeated names."""


def json_entries(text: str) -> list[Entry]:
    try:
        tree = json.loads(
            text, object_pairs_hook=_Pairs, parse_float=str, parse_int=str, parse_constant=str, strict=False
        )
    except json.JSONDecodeError as error:
        raise BadFile(
            f"This is not valid JSON: {error.msg.lower()} (line {error.lineno}, column {error.colno}). "
            "Put each answer in double quotes, and double every backslash."
        ) from None
    except RecursionError:
        raise _too_deep() from None
    return _entries(tree, text)


def yaml_entries(text: str) -> list[Entry] | None:
    """None if the text is not YAML: a flat mapping with one bad value still reads as a plain answer file."""
    stack: list[list[Any]] = [[]]
    starts: list[Any] = []
    try:
        for count, event in enumerate(yaml.parse(text, Loader=yaml.BaseLoader)):
            if len(stack) > MAX_NESTING or count > MAX_VALUES:
                raise _too_deep()
            if isinstance(event, yaml.AliasEvent):
                return None
            if isinstance(event, yaml.ScalarEvent):
                typed = _source(text, event, event)
                # In double quotes YAML would turn the \f of \frac into a form feed.
                as_latex = event.style == '"' and re.search(
                    r"(?<!\\)\\(frac|times|text|approx|alpha|right|binom)", typed
                )
                value = "" if typed in ("~", "null") else event.value
                stack[-1].append(typed[1:-1] if as_latex else value)
            elif isinstance(event, yaml.CollectionStartEvent):
                stack.append([])
                starts.append(event)
            elif isinstance(event, yaml.CollectionEndEvent):
                items, start = stack.pop(), starts.pop()
                if start.flow_style and starts and not re.search("[\"']", typed := _source(text, start, event)):
                    stack[-1].append(typed)
                elif isinstance(event, yaml.MappingEndEvent):
                    stack[-1].append(_Pairs(zip(map(str, items[::2]), items[1::2], strict=True)))
                else:
                    stack[-1].append(items)
    except yaml.YAMLError:
        return None
    documents = [document for document in stack[0] if document]
    if not documents or not all(isinstance(document, _Pairs) for document in documents):
        return None
    return _entries(_Pairs(pair for document in documents for pair in document), text)


def _source(text: str, first: Any, last: Any) -> str:
    return text[first.start_mark.index : last.end_mark.index]


def _too_deep() -> BadFile:
    return BadFile(f"This file is nested more than {MAX_NESTING} deep or has over {MAX_VALUES:,} values. {_SHAPE}")


def _entries(tree: Any, text: str) -> list[Entry]:
    if not isinstance(tree, _Pairs):
        raise BadFile(f"This file is not a mapping. {_SHAPE}")
    pairs: list[tuple[str, Any]] = []
    for name, value in tree:
        if isinstance(value, _Pairs) and "." not in name:
            pairs += [(inner if "." in inner else f"{name[:100]}.{inner}", answer) for inner, answer in value]
        else:
            pairs.append((name, value))
    if len(pairs) > MAX_VALUES:
        raise _too_deep()
    lines: dict[str, list[int]] = {}
    for number, line in enumerate(text.split("\n"), 1):
        if match := re.match(r"[\s{\"']*+([\w.]++)[\"']?\s*:", line):
            lines.setdefault(match[1], []).append(number)
    return [(name, _typed(value, 0), (lines.get(name) or [0]).pop(0)) for name, value in pairs]


def _typed(value: Any, depth: int) -> str:
    """A value as a text file would hold it: a list a line each, a mapping as `label = value`."""
    if depth > MAX_NESTING:
        raise _too_deep()
    if isinstance(value, _Pairs):
        return "\n".join(f"{label} = {_typed(cell, depth + 1)}" for label, cell in value) or "{}"
    if isinstance(value, list):
        items = [_typed(item, depth + 1) for item in value]
        return f"({', '.join(items)})" if depth else "\n".join(items) or "{}"
    if value is None:
        return ""
    return json.dumps(value) if isinstance(value, bool) else str(value)
