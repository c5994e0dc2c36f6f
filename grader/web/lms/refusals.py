"""What an LMS's refusal means: whether to try again, and else what a person can do."""

from typing import Literal, NamedTuple

from grader.errors import GraderError
from grader.integrations.lti.calls import BadAddress, CallFailed
from grader.integrations.lti.services import NoToken

LONGEST_WAIT = 1800  # seconds
CHECK_THE_TOOL = "Check in the LMS that the tool is still in this course, and may send and read grades."


class Refusal(NamedTuple):
    reach: Literal["lms", "column", "student"]  # who else would get the same
    remedy: str = ""
    may_pass: bool = False


def back_off(failures: int) -> float:
    """In seconds."""
    return min(2.0 ** min(failures - 1, 20), LONGEST_WAIT)


def refusal_of(error: GraderError) -> Refusal:
    if isinstance(error, BadAddress):
        return Refusal("column", "Ask the LMS's administrator to correct that address.")
    if not isinstance(error, CallFailed):  # a fault in the class or the course
        return Refusal("column", may_pass=True)
    said = str(error).casefold()
    if error.is_throttled or error.wait or isinstance(error, NoToken):
        return Refusal("lms", may_pass=True)
    if "unpublished" in said:
        return Refusal("column", "Publish the assignment in the LMS.", may_pass=True)
    if error.may_pass or error.status == 409 or (error.status == 400 and "timestamp" in said):
        return Refusal("student", may_pass=True)
    if error.status in (401, 403):
        return Refusal("column", CHECK_THE_TOOL)
    if error.status == 412:
        return Refusal("column", "This column is another tool's. Link the homework again, as a new assignment.")
    if "concluded" in said or error.status not in (400, 422):
        return Refusal("column", "The course has ended, or the column is gone. Reopen it, or link the homework again.")
    if "attempts" in said:
        return Refusal("student", "Allow unlimited attempts for this assignment in the LMS.")
    return Refusal("student", "Check in the LMS that they are a student of this course, and have this assignment.")
