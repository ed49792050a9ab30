"""The layouts of well-known exports: which columns and rows are the program's own bookkeeping."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from outplay.files.cells import Cells, key

_HEAD_ROWS = 5
_NOT_ANSWERS = {"surveypreview", "surveytest", "spam", "surveypreviewspam", "1", "2", "8", "9"}
"""Qualtrics's kinds of response that no respondent gave, as text and as codes."""


@dataclass(frozen=True)
class Export:
    """A header that has all the headings in one of `signs` is this program's."""

    name: str
    signs: tuple[tuple[str, ...], ...]
    bookkeeping: str

    def keeps(self, heading: str) -> bool:
        """Whether the program, and not a question, put this column there."""
        return re.fullmatch(self.bookkeeping, heading, re.IGNORECASE | re.DOTALL) is not None


QUALTRICS = Export(
    "Qualtrics",
    (("StartDate", "EndDate", "ResponseId"), ("StartDate", "EndDate", "Status", "Progress")),
    r"(start|end|recorded) ?date|status|response ?(type|id)|ip ?address|progress|finished"
    r"|duration \(in seconds\)|recipient ?(last ?name|first ?name|email)|user ?language"
    r"|external ?(data )?reference|location ?(latitude|longitude)|distribution ?channel"
    r"|q_\w+|sc\d+|score|timing - .*|.*_(first click|last click|page submit|click count)",
)
_EXPORTS = (
    QUALTRICS,
    Export(
        "Microsoft Forms",
        (("Start time", "Completion time"),),
        r"id|(start|completion|last modified|grade posted) time|email|name|language"
        r"|total points|quiz feedback|(points|feedback) - .*",
    ),
    Export(
        "Moodle",
        (
            ("Email address", "Response 1"),
            ("Started on", "Completed", "Time taken"),
            ("Response", "Submitted on:"),
            ("User full name", "Groups"),
        ),
        r"(last |first |sur|user|(user )?full )name|id( number)?|institution|department|course"
        r"|groups?|email address|state|status|started( on)?|completed?|time taken|duration|date"
        r"|grade/.*|q\. \d+ /.*|(question|right answer) \d+|response|submitted on:",
    ),
    Export(
        "oTree",
        (("participant.code",),),
        r"(participant|session)\..*|(\w+\.\d+\.)?"
        r"((group|subsession)\..*|player\.(id_in_group|role|payoff|is_winner))",
    ),
    Export(
        "Google Forms",
        (("Timestamp",),),
        r"timestamp|email address|username|(total )?score|.* \[(score|feedback)\]",
    ),
)


def export_of(header: Iterable[str]) -> Export | None:
    """The program whose export has this header."""
    keys = set(map(key, header))
    for export in _EXPORTS:
        if any(keys.issuperset(map(key, sign)) for sign in export.signs):
            return export
    return None


def qualtrics_head(cells: Cells) -> range:
    """The rows of a Qualtrics header: its codes, then any questions and import ids."""
    for top in range(min(len(cells.rows), _HEAD_ROWS)):
        if export_of(cells.row(top)) is QUALTRICS:
            end = top + 1
            while end < len(cells.rows) and any(
                key(cell) == "startdate" or cell.startswith('{"ImportId"')
                for cell in cells.row(end)
            ):
                end += 1
            return range(top, end)
    return range(0)


def qualtrics_trials(cells: Cells, head: range) -> dict[int, str]:
    """The rows that are previews of the survey, tests or spam."""
    return {
        index: "a preview, a test or spam, by its status"
        for column in cells.columns
        if key(column[head[0]]) in ("status", "responsetype")
        for index in range(head.stop, len(column))
        if key(column[index]) in _NOT_ANSWERS
    }
