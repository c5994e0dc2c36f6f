"""Options that are ticked, named or written out, as a list of their labels."""

import re
from collections.abc import Sequence

from grader.errors import Unreadable, quote
from grader.reading import words

_BOX = re.compile(r"(?m)^\s*(?:[-*⁃] )?(?:(?P<ticked>\[[xX✓✔]\]|[☑☒✓✔✅])|\[ ?\]|☐)(?P<rest>.*)$")


def as_labels(text: str, spellings: Sequence[tuple[str, str]]) -> str:
    """`spellings` pairs each label with a name or a text of its option. Raises Unreadable."""
    labels = list(dict.fromkeys(label for label, _ in spellings))
    if len(_BOX.findall(text)) > 1 or (_BOX.fullmatch(text) and not re.fullmatch(r"\s*\[.?\]\s*", text)):
        text = _BOX.sub(lambda box: box["rest"] if box["ticked"] else "", text).strip() or "none"
    if re.fullmatch(r"all(?: of (?:them|these|the above))?|everything", words.fold(text)):
        return ", ".join(labels)
    if re.fullmatch(r"none of (?:them|these|the above)", words.fold(text)):
        return "none"
    known = {" ".join(name.casefold().rstrip(".").split()): label for label, name in spellings if name != label}
    if known := {name: label for name, label in known.items() if name}:
        names = "|".join(re.escape(name).replace("\\ ", r"\s+") for name in sorted(known, key=len, reverse=True))

        def label_of(match: re.Match[str]) -> str:
            label = known.get(" ".join(match["name"].casefold().split()), match["name"])
            if match["label"] and match["label"].casefold() != label.casefold():
                raise Unreadable(f"In {quote(match[0])} the letter is not that option's. Give the letters alone.")
            return label

        text = re.sub(rf"(?i)(?<!\w)(?:\(?(?P<label>[a-z])(?:[.):]| -) +)?(?P<name>{names})(?!\w)", label_of, text)
    text = re.sub(r"(?<![\w(])\(?([A-Za-z])\)|(?<=\b[A-Za-z]) ?[+/] ?(?=[A-Za-z]\b)", r" \1, ", text)
    letters = text.strip().rstrip(".")
    is_run_together = letters.isalpha() and len(set(letters)) == len(letters) and not words.find(letters, labels)
    is_no_word = letters.isupper() or list(letters) == sorted(letters)
    if is_run_together and is_no_word and all(words.find(letter, labels) for letter in letters):
        return ", ".join(letters)
    return re.sub(r",(?:\s*,)+", ",", text)
