"""Telling what the grader wrote itself, which is never a submission."""

import re
from pathlib import Path

from grader.classes.store.store import FILE, Store
from grader.classes.tables import heading
from grader.workers.walk import Found

_IN_A_CLASS = re.compile(
    r"(reports|keys|exports|cache)/.*|sheets/[^/]+/sheet\.\w+"
    r"|grades\.csv|class-report\.html|(class(\.format-[\d-]+)?|drafts|site)\.sqlite.*|\.sending"
)


class OwnOutput:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._is_class: dict[Path, bool] = {}

    def __contains__(self, found: Found) -> bool:
        """By its place in this or any other class's folder, or by its having been exported."""
        path = Path(found.name).absolute()
        for folder in path.parents:
            if folder not in self._is_class:
                self._is_class[folder] = (folder / FILE).is_file()
            if self._is_class[folder] and _IN_A_CLASS.fullmatch(path.relative_to(folder).as_posix()):
                return True
        return self._store.is_output(found.data)


def is_our_table(header: list[str]) -> bool:
    """The gradebook or the marker's queue, however it has been saved since."""
    names = set(map(heading, header))
    return {"maxscore", "status"} <= names or {"latepenalty", "attempts"} <= names or {"ticket", "part"} <= names
