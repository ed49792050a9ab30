"""The independent checker: a saved result recomputed from the rules alone."""

from outplay.blotto._check import contests, optima, saved
from outplay.core.errors import quoted
from outplay.files.document import Document
from outplay.files.verdict import Claims


def verify(document: Document, claims: Claims) -> None:
    """Check a file saved by any Blotto command."""
    match document.command:
        case "blotto score":
            contests.check_score(document, document.decode(saved.Score), claims)
        case "blotto match":
            contests.check_match(document, document.decode(saved.Match), claims)
        case "blotto forecast":
            contests.check_forecast(document, document.decode(saved.Forecast), claims)
        case "blotto reply":
            optima.check_reply(document, document.decode(saved.Reply), claims)
        case "blotto solve":
            optima.check_solve(document, document.decode(saved.Solve), claims)
        case other:
            document.fail(f"there is nothing to check in a file of the kind {quoted(other)}")
