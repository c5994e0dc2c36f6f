"""One function for each thing that a person does to a class. The command line and the pages call only these.

Each takes an open class and an actor, and records facts. `results.following.follow_up` then brings marks and reports
into line with them.
"""

from grader.classes.service.acting import Actor, Done, Role, local_user
from grader.classes.service.answering import catch_up, hand_in, note_seen, save_draft, take_in_drafts
from grader.classes.service.appealing import appeal, list_appeals, reply
from grader.classes.service.backing_up import back_up
from grader.classes.service.checking import check_answer
from grader.classes.service.collections import list_collections, list_files, take_back_files
from grader.classes.service.extensions import extend, extend_from_table
from grader.classes.service.from_lms import add_students, lms_key, take_lms_due
from grader.classes.service.grading_files import grade
from grader.classes.service.handing_out import IssueChoices, issue, open_to_issue, regroup
from grader.classes.service.lateness import received, received_together
from grader.classes.service.looking_back import files_handed_in, history
from grader.classes.service.marking import mark, mark_from_sheet, reweigh, undo
from grader.classes.service.mastery import new_sitting
from grader.classes.service.overrides import override
from grader.classes.service.paper_marks import marks_from_table
from grader.classes.service.releasing import bring_up_to_date, hold, outbox, release, set_feedback, sole_sender
from grader.classes.service.resits import ResitTerms, resit, take_back_resit
from grader.classes.service.rulings import adjust, credit, excuse, withdraw
from grader.classes.service.timing import add_time, start_clock, take_back_time

__all__ = [
    "Actor",
    "Done",
    "IssueChoices",
    "ResitTerms",
    "Role",
    "add_students",
    "add_time",
    "adjust",
    "appeal",
    "back_up",
    "bring_up_to_date",
    "catch_up",
    "check_answer",
    "credit",
    "excuse",
    "extend",
    "extend_from_table",
    "files_handed_in",
    "grade",
    "hand_in",
    "history",
    "hold",
    "issue",
    "list_appeals",
    "list_collections",
    "list_files",
    "lms_key",
    "local_user",
    "mark",
    "mark_from_sheet",
    "marks_from_table",
    "new_sitting",
    "note_seen",
    "open_to_issue",
    "outbox",
    "override",
    "received",
    "received_together",
    "regroup",
    "release",
    "reply",
    "resit",
    "reweigh",
    "save_draft",
    "set_feedback",
    "sole_sender",
    "start_clock",
    "take_back_files",
    "take_back_resit",
    "take_back_time",
    "take_in_drafts",
    "take_lms_due",
    "undo",
    "withdraw",
]  # fmt: skip
