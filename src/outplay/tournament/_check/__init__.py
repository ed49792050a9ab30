"""Recomputes saved results from the rules alone. It shares no code with the searches."""

from outplay.core.errors import quoted
from outplay.files.document import Document
from outplay.files.verdict import Claims, Verdict
from outplay.tournament._check import claims


def verify(document: Document) -> Verdict:
    """Check any file that the tournament commands save."""
    found = Claims()
    match document.command.removeprefix("tournament "):
        case "event":
            claims.check_event(document, found)
        case "compare":
            claims.check_comparison(document, found)
        case "score" | "schedule":
            claims.check_value(document, found)
        case "solve":
            claims.check_value(document, found)
            claims.check_bounds(document, found)
        case _:
            kind = quoted(document.command)
            document.fail(f"there is nothing to check in a file of the kind {kind}")
    return found.verdict()
