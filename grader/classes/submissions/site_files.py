"""What is handed in on the site. It makes an ordinary arrival, whose owner and time are known."""

import json
from collections.abc import Mapping
from pathlib import PurePosixPath
from typing import Literal, NamedTuple

from grader.answer_files.submission import Answer, Note, read_submission
from grader.classes.store.drafts import Saved
from grader.classes.store.facts import Arrival
from grader.classes.submissions.intake import digest_of_answers
from grader.classes.submissions.key_mark import key_in
from grader.courses.assignment import Assignment
from grader.errors import BadFile, quote
from grader.marking.mark import answers_to

SOURCE = "the site"  # of their collections


class SiteFile(NamedTuple):
    how: Literal["sheet", "upload", "draft"]
    suffix: str
    data: bytes

    @property
    def name(self) -> str:
        return f"site/{self.how}{self.suffix}"

    def answers(self, assignment: Assignment, variant: str) -> tuple[dict[str, Answer], list[Note]]:
        """Raises BadFile, with a message for the student."""
        submission = read_submission(self.data, self.name)
        if submission.assignment not in ("", assignment.name):
            raise BadFile(f"This file is for another assignment, {quote(submission.assignment)}.")
        if submission.variant not in ("", variant):
            raise BadFile(
                f"This file answers another sheet ({quote(submission.variant)}). Start from your own blank answer file."
            )
        answers, notes = answers_to(assignment, submission)
        if not any(answer.text for answer in answers.values()):
            raise BadFile("There are no answers to hand in.")
        return answers, notes

    def arrival(self, assignment: Assignment, variant: str, digest: str) -> Arrival:
        said = digest_of_answers(variant, self.answers(assignment, variant)[0])
        return Arrival(self.name, digest, answers=said, variant=variant, key=key_in(self.data), on_site=self.how)


def uploaded(name: str, data: bytes) -> SiteFile:
    """Its name is not kept: that could pass for a download's, which says whose a file is."""
    suffix = PurePosixPath(name).suffix.lower()
    return SiteFile("upload", suffix if suffix in (".json", ".yaml", ".yml", ".doc", ".docx") else ".txt", data)


def from_draft(assignment: Assignment, variant: str, draft: Mapping[str, Saved]) -> SiteFile:
    answers = {str(part): draft[part].text.strip() for part in assignment.points if part in draft}
    entries = {"assignment": assignment.name, "variant": variant} | {
        part: text for part, text in answers.items() if text
    }
    return SiteFile("sheet", ".json", json.dumps(entries, ensure_ascii=False, indent=1).encode())
