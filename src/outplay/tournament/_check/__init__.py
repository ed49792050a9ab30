"""Recomputes saved results from the rules alone. It shares no code with the searches."""

from outplay.core.errors import quoted
from outplay.files.document import Document
from outplay.files.verdict import Claims
from outplay.tournament._check import results
from outplay.tournament._check.ranking import check_ranking


def verify(document: Document, claims: Claims) -> None:
    """Check any file that the tournament commands save."""
    match document.command.removeprefix("tournament "):
        case "event":
            results.check_event(document, claims)
        case "rank" | "select":
            check_ranking(document, claims)
        case "compare":
            results.check_comparison(document, claims)
        case "score" | "schedule":
            results.check_value(document, claims)
        case "solve":
            results.check_value(document, claims)
            results.check_bounds(document, claims)
        case _:
            kind = quoted(document.command)
            document.fail(f"there is nothing to check in a file of the kind {kind}")
