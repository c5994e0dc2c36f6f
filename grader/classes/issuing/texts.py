"""Each variant's texts, kept on disk from issuing on. Making them would be half of the time that grading takes."""

import zlib
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import msgspec

from grader.classes import digests
from grader.classes.classroom import Classroom
from grader.courses.variant import Variant
from grader.files import write
from grader.records import decode, encode
from grader.rendering.views import VariantView, view_of
from grader.workers.pool import Workers
from grader.workers.tickets import Ticket, on_variant


class Texts(NamedTuple):
    """A cache: whatever is missing, damaged or out of date in it is made again."""

    folder: Path
    edition: str
    is_writable: bool

    @staticmethod
    def of(room: Classroom) -> "Texts":
        edition = digests.digest(digests.of_course(room.setup), digests.of_templates(room.setup.course))
        return Texts(room.folder / "cache", edition, not room.is_scratch)

    def view(self, variant: Variant) -> VariantView:
        """This may run a solver, so it is for workers."""
        if variant.failure:
            return view_of(variant)
        if (view := self.kept(variant.name, variant.data)) is None:
            view = view_of(variant)
            if self.is_writable and not (view.sheet_faults or view.solution_faults):
                with suppress(OSError):  # a full disk costs speed, not the run
                    packed = zlib.compress(encode(view).encode(), 1)
                    write(self.folder / variant.name, self._stamp(variant.data) + packed)
        return view

    def view_for(self, ticket: Ticket, workers: Workers) -> VariantView:
        return self.kept(ticket.name, ticket.data) or on_variant(workers, ticket, self.view)

    def _stamp(self, data: object) -> bytes:
        return digests.digest(self.edition, data).encode()

    def kept(self, variant: str, data: object) -> VariantView | None:
        with suppress(OSError, zlib.error, msgspec.DecodeError):
            kept, stamp = (self.folder / variant).read_bytes(), self._stamp(data)
            if kept.startswith(stamp):
                return decode(zlib.decompress(kept[len(stamp) :]), VariantView)
        return None
