"""Options that are ticked, named or written out, as a list of their labels."""

import re
from collections.abc import Sequence

from grader.errors import Unreadable, quote
from grader.reading import phrasing

_BOX = re.compile(r"(?:[-*⁃] )?(?:(\[[xX✓✔]\]|[☑☒✓✔✅])|\[ ?\]|[☐✗✘❌])")


def _ticked(text: str) -> str:
    """What follows each ticked box, if `text` is a list of boxes."""
    before, *pieces = _BOX.split(text)
    if not pieces or re.fullmatch(r"\s*\[.?\]\s*", text):
        return text
    if (before.strip() and not before.rstrip().endswith(":")) or ("☒" in text and len(set(pieces[::2]) - {None}) > 1):
        raise Unreadable("It is not clear which of these are ticked. List their letters alone.")
    return "\n".join(rest.strip() for tick, rest in zip(pieces[::2], pieces[1::2], strict=True) if tick) or "none"


def as_labels(text: str, spellings: Sequence[tuple[str, str]]) -> str:
    """`spellings` pairs each label with a name or a text of its option. Raises Unreadable."""
    labels = list(dict.fromkeys(label for label, _ in spellings))
    text = _ticked(text)
    verdicts = list(
        re.finditer(r"(?i)\b([a-z])[ :)=-]+(?:is )?(?:(true|yes|correct)|false|no|wrong|incorrect)\b", text)
    )
    if len(verdicts) == len(labels) and not re.search(
        r"\w", re.sub("|".join(re.escape(v[0]) for v in verdicts), "", text)
    ):
        return ", ".join(verdict[1] for verdict in verdicts if verdict[2]) or "none"
    text = re.sub(r"(?i) (?:(?:are|is) (?:true|correct|right)|apply|applies)\.?$", "", text)
    if doubt := re.search(r"(?i)\b[a-z](?: to | through | ?[-–] ?)[a-z]\b(?! \w)|\bI meant?\b", text):
        if not any(doubt[0] in name for _, name in spellings):
            raise Unreadable(f"It is not clear what {quote(doubt[0])} takes in. List each letter.")
    if re.fullmatch(r"all(?: of (?:them|these|the above))?|everything", phrasing.fold(text)):
        return ", ".join(labels)
    if re.fullmatch(r"none of (?:them|these|the above)", phrasing.fold(text)):
        return "none"
    fold = str if phrasing.has_twins(name for _, name in spellings) else str.casefold  # O(n) is not o(n)
    known = {" ".join(fold(name).rstrip(".").split()): label for label, name in spellings if name != label}
    if known := {name: label for name, label in known.items() if name}:
        names = "|".join(re.escape(name).replace("\\ ", r"\s+") for name in sorted(known, key=len, reverse=True))

        def label_of(match: re.Match[str]) -> str:
            label = known.get(" ".join(fold(match["name"]).split()), match["name"])
            if match["label"] and match["label"].casefold() != label.casefold():
                raise Unreadable(f"In {quote(match[0])} the letter is not that option's. Give the letters alone.")
            return label

        text = re.sub(rf"(?i)(?<!\w)(?:\(?(?P<label>[a-z])(?:[.):]| -) +)?(?P<name>{names})(?!\w)", label_of, text)
    text = re.sub(r"(?<![\w(])\(?([A-Za-z])\)|(?<=\b[A-Za-z]) ?[+/] ?(?=[A-Za-z]\b)", r" \1, ", text)
    letters = text.strip().rstrip(".")
    is_run_together = letters.isalpha() and len(set(letters)) == len(letters) and not phrasing.find(letters, labels)
    is_no_word = letters.isupper() or list(letters) == sorted(letters)
    if is_run_together and is_no_word and all(phrasing.find(letter, labels) for letter in letters):
        return ", ".join(letters)
    return re.sub(r",(?:\s*,)+", ",", text)
