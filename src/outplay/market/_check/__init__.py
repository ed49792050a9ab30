"""Checks a saved market from the rules alone. It shares no code with the searches."""

from outplay.files.document import Document
from outplay.files.verdict import Claims
from outplay.market._check.claims import Check
from outplay.market._check.fit import check_fit
from outplay.market._check.saved import SavedReply, SavedScore, SavedSolution


def verify(document: Document, claims: Claims) -> None:
    """Recount the value, and replay the proof or solve the problem again another way."""
    if document.command == "market fit":
        check_fit(document, claims)
        return
    check = Check(document, claims)
    match document.command:
        case "market score":
            check.score(document.decode(SavedScore))
        case "market reply":
            check.reply(document.decode(SavedReply))
        case "market solve":
            check.solve(document.decode(SavedSolution))
        case _:
            document.fail("a market is saved by score, reply, solve or fit")
