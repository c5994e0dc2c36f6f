"""What keeps a grade from being final. Each front end puts a doubt into its own words."""

from enum import Enum, auto
from typing import NamedTuple

from grader.classes.roster.entrant import Entrant


class Cause(Enum):
    # Whose a file is
    DISPUTED = auto()
    GIVEN_TO_ANOTHER = auto()
    SEVERAL_PARTICIPANTS = auto()
    TEAMS_DIFFER = auto()
    FROM_WITHDRAWN = auto()
    FOREIGN = auto()
    ANOTHERS_SHEET = auto()
    FROM_THE_KEY = auto()
    # Which file counts
    UNORDERED = auto()
    MEMBERS_UNORDERED = auto()
    LATER_UNREADABLE = auto()
    LATER_FOR_ANOTHER_ASSIGNMENT = auto()
    DRAFT = auto()
    AFTER_SOLUTIONS = auto()
    AFTER_CLOSING = auto()
    RESIT_UNREADABLE = auto()
    EARLIER_SITTING_UNREADABLE = auto()
    # When it came
    LATE_BY_UNKNOWN_TIME = auto()
    TIME_UNKNOWN = auto()
    TIME_MOVED = auto()
    TIME_IN_THE_FUTURE = auto()
    WORKSHEET_OF_ANOTHER = auto()
    WORKSHEET_OLDER = auto()
    ONE_TIME_FOR_TWO = auto()
    # What it earns
    NOT_MARKED = auto()
    NO_COLUMN = auto()
    UNREADABLE = auto()
    MOSTLY_UNREADABLE = auto()
    PARTLY_BY_HAND = auto()
    PARTLY_WITHOUT_A_FILE = auto()
    OVERRIDE_LAPSED = auto()


class Doubt(NamedTuple):
    cause: Cause
    entrant: Entrant
    file: str = ""  # that it is about
    instead: str = ""  # the file that could count in its place
    names: tuple[str, ...] = ()  # of the files, parts or teams that it is about
    detail: str = ""
    collection: int = 0
