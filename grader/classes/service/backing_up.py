"""A copy of a class's stores, which is whole though others are writing."""

from pathlib import Path

from grader.classes.classroom import Classroom
from grader.classes.service.acting import Actor, Role, needs
from grader.classes.store import drafts, store


@needs(Role.INSTRUCTOR)
def back_up(room: Classroom, actor: Actor, folder: Path) -> None:
    """The facts last, so that no draft is newer than they are."""
    folder.mkdir(0o700, parents=True, exist_ok=True)
    if room.has_drafts:
        room.drafts.back_up(folder / drafts.FILE)
    room.store.back_up(folder / store.FILE)
