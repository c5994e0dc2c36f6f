"""What has been typed on the site, part by part. Each variant has one draft, which a group's members share."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from grader.classes.store.database import side_store

FILE = "drafts.sqlite"
_TABLE = """CREATE TABLE IF NOT EXISTS drafts (
    variant TEXT NOT NULL, part TEXT NOT NULL, text TEXT NOT NULL, version INTEGER NOT NULL, student TEXT NOT NULL,
    at TEXT NOT NULL, page TEXT NOT NULL, number INTEGER NOT NULL, PRIMARY KEY (variant, part))"""
_FORMAT_2 = "ALTER TABLE drafts ADD COLUMN counts INTEGER NOT NULL DEFAULT 1"


class Saved(NamedTuple):
    text: str = ""
    version: int = 0  # these rise with each save to the variant, whatever its part
    student: str = ""
    at: str = ""
    page: str = ""
    number: int = 0
    counts: bool = True  # without a hand-in, as things stood when it was saved


class Edit(NamedTuple):
    part: str
    text: str
    base: int  # the version of this part that the page had
    page: str  # which names itself at random
    number: int  # among that page's edits, which may come twice or out of order


class Drafts:
    def __init__(self, folder: Path) -> None:
        self._db = side_store(folder / FILE, [_TABLE], [_FORMAT_2])

    def close(self) -> None:
        self._db.close()

    def back_up(self, target: Path) -> None:
        self._db.back_up(target)

    def of(self, variant: str) -> dict[str, Saved]:
        sql = "SELECT part, text, version, student, at, page, number, counts FROM drafts WHERE variant = ?"
        return {part: Saved(*saved) for part, *saved in self._db.run(sql, variant)}

    def overview(self) -> dict[str, tuple[int, str]]:
        """For each variant with anything in it: how many parts, and the time of its last save."""
        sql = "SELECT variant, sum(trim(text) != '') AS filled, max(at) FROM drafts GROUP BY variant HAVING filled"
        return {variant: (filled, at) for variant, filled, at in self._db.run(sql)}

    def save(self, variant: str, student: str, edits: Sequence[Edit], now: str, *, counts: bool) -> list[Edit]:
        """Returns those that were refused, because their page had not seen the part's latest text."""
        refused = []
        with self._db.transaction():
            draft = self.of(variant)
            version = max((saved.version for saved in draft.values()), default=0)
            for edit in edits:
                old = draft.get(edit.part, Saved())
                is_own = old.page == edit.page
                is_known = edit.number <= old.number if is_own else old.text == edit.text
                if is_known:
                    continue
                if not is_own and old.version != edit.base:
                    refused.append(edit)
                    continue
                version += 1
                is_same_answer = old.at and old.text.strip() == edit.text.strip()  # so a stray space makes nothing late
                at, it_counts = (old.at, old.counts) if is_same_answer else (now, counts)
                draft[edit.part] = Saved(edit.text, version, student, at, edit.page, edit.number, it_counts)
                self._db.insert("drafts", variant, edit.part, *draft[edit.part], on_conflict="REPLACE")
        return refused
