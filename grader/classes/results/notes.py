"""A doubt in an instructor's words, with the command that settles it."""

import re
import shlex

from grader.classes.classroom import Classroom
from grader.classes.decisions.doubts import Cause, Doubt

_FRESH = "Download both afresh, and grade them together. Or give the time with: “{received} TIME{which}”."
_REVIEW = "Mark with: “grader review {folder}”."
_CHOOSE_EITHER = "Choose the file that counts, as in: “{count_instead}”."
_GIVE_A_TIME = "Give it with: “{received} TIME{which}”."

# For each cause: what is in doubt, and the remedy. A command is in quotes, since other sentences may follow it.
_WORDS = {
    Cause.DISPUTED: ("{file}: {detail}", "If it is {name}'s: “{count_it}”."),
    Cause.GIVEN_TO_ANOTHER: (
        "{file} was given to {detail}, but its header says {id}.",
        "To count their earlier file: “{count_instead}”.",
    ),
    Cause.SEVERAL_PARTICIPANTS: (
        "Several participants' files say that they are {id}'s: {names}.",
        "Grade the one that is another's with --student and that student's id, or take it back.",
    ),
    Cause.TEAMS_DIFFER: (
        "Moodle has its members in different groups: {names}.",
        "Correct the roster and issue again, or to leave it so: “{count_it}”.",
    ),
    Cause.FROM_WITHDRAWN: ("The group's latest file, {file}, is from {detail}, who has withdrawn.", _CHOOSE_EITHER),
    Cause.FOREIGN: (
        "{file} answers a sheet that is not of this class, or not their group's.",
        "Take it back with `grader collections`, or to count it: “{count_it}”.",
    ),
    Cause.ANOTHERS_SHEET: ("{file} answers another student's sheet.", "{keep}To count it: “{count_it}”."),
    Cause.FROM_THE_KEY: ("{file} was made from the output of `grader key`.", "{keep}To count it: “{count_it}”."),
    Cause.UNORDERED: (
        "Nothing shows that {file} is later than {names}.",
        "Choose the one that counts, as in: “{count_it}”.",
    ),
    Cause.MEMBERS_UNORDERED: ("Nothing shows that {file} is later than another member's.", _CHOOSE_EITHER),
    Cause.LATER_UNREADABLE: (
        "{file} came later, and cannot be graded.",
        "Retype it and grade that with --student. Or to count the earlier file: “{count_instead}”.",
    ),
    Cause.LATER_FOR_ANOTHER_ASSIGNMENT: (
        "{file} came later, and cannot be graded. It is for another assignment.",
        "If its whole download was: “{collections} --take-back”. Or to count the earlier file: “{count_instead}”.",
    ),
    Cause.DRAFT: (
        "Moodle has this as a draft, not submitted.",
        "Grade a fresh worksheet, or to count it as it is: “{count_it}”.",
    ),
    Cause.AFTER_SOLUTIONS: (
        "{file} was first seen after their solutions or marks went out, and is not known to be earlier.",
        "{keep}To count it: “{count_it}”.",
    ),
    Cause.AFTER_CLOSING: ("{file} was handed in after the assignment closed.", "{keep}To count it: “{count_it}”."),
    Cause.RESIT_UNREADABLE: ("The {occasion} cannot be graded.", "Retype it, and grade that with --student {name}."),
    Cause.EARLIER_SITTING_UNREADABLE: (
        "The {occasion} cannot be graded, and may be the better.",
        "Retype it and grade that with --student {name}, or use --counts latest.",
    ),
    Cause.LATE_BY_UNKNOWN_TIME: ("Late by an unknown time.", _GIVE_A_TIME),
    Cause.TIME_UNKNOWN: (
        "Perhaps late by an unknown time.",
        _GIVE_A_TIME + " Or for all that came with it: “{collections} --received on-time”.",
    ),
    Cause.TIME_IN_THE_FUTURE: ("{file} is dated {detail}, long after it was collected.", _GIVE_A_TIME),
    Cause.TIME_MOVED: (
        "Moodle's time went to {detail} with no new file.",
        "If they handed in again, download again. If its times are right: “{collections} --received as-listed”.",
    ),
    Cause.WORKSHEET_OF_ANOTHER: (
        "The worksheet and the download are not of one assignment: their numbers differ.",
        "Grade the right worksheet, or take back what is wrong: “grader collections {folder}”.",
    ),
    Cause.WORKSHEET_OLDER: ("The worksheet is older than the download: it has no time for {file}.", _FRESH),
    Cause.ONE_TIME_FOR_TWO: ("The worksheet has one time for two downloads' files, so it does not fit both.", _FRESH),
    Cause.NOT_MARKED: ("Not marked yet.", "Run: “grader grade --class {folder}”."),
    Cause.NO_COLUMN: (
        "The table has no column for {names}.",
        "Grade the table again with that column, or leave the part out of the assignment, or override it.",
    ),
    Cause.UNREADABLE: ("An answer is unreadable.", _REVIEW),
    Cause.MOSTLY_UNREADABLE: ("Most of the answers are unreadable.", _REVIEW),
    Cause.PARTLY_BY_HAND: (
        "Only some parts of {file} have been marked by hand.",
        "Override {names} too, or retype it and grade that with --student.",
    ),
    Cause.PARTLY_WITHOUT_A_FILE: (
        "They have no file, and only some parts have been marked by hand.",
        "Give marks for {names} too, or grade their file. For 0 on those: “{override} rest 0 --reason REASON”.",
    ),
    Cause.OVERRIDE_LAPSED: (
        "{names} had an override to {detail}, and its answer has been typed anew.",
        "To keep that, or with `none` for the points to drop it: “{override} {names} {detail} --reason REASON”.",
    ),
}


def described(doubt: Doubt) -> str:
    """Without the remedy."""
    return _WORDS[doubt.cause][0].format_map(_facts(doubt) | {"name": doubt.entrant.id})


def with_its_command(doubt: Doubt, room: Classroom) -> str:
    folder, name = str(room.folder), room.roster.name(doubt.entrant)
    has_several_files = len(room.inbox.of(doubt.entrant).attempts) > 1

    def counting(file: str) -> str:
        safe = f"./{file}" if file.startswith("-") else file
        return shlex.join(["grader", "grade", "--class", folder, "--student", name, safe])

    aside = shlex.join(
        ["grader", "collections", folder, str(doubt.collection), "--take-back", "--file", file_of(doubt)]
    )
    commands = {
        "folder": shlex.quote(folder),
        "name": name,
        "count_it": counting(doubt.file),
        "count_instead": counting(doubt.instead),
        "keep": f"To keep their other file: “{counting(doubt.instead)}”. "
        if doubt.instead
        else f"To leave it out: “{aside}”. ",
        "received": shlex.join(["grader", "received", folder, name]),
        "which": f" --file {shlex.quote(doubt.file)}" if has_several_files else "",
        "override": shlex.join(["grader", "override", folder, name]),
        "collections": shlex.join(["grader", "collections", folder, str(doubt.collection)]),
    }
    return " ".join(_WORDS[doubt.cause]).format_map(_facts(doubt) | commands)


def file_of(doubt: Doubt) -> str:
    """Without the number of its collection."""
    return re.sub(r"@\d+$", "", doubt.file)


def _facts(doubt: Doubt) -> dict[str, str]:
    entrant = doubt.entrant
    names = ", ".join(doubt.names)
    return {
        "id": entrant.id,
        "occasion": entrant.occasion,
        "file": file_of(doubt),
        "names": names,
        "detail": doubt.detail,
    }
