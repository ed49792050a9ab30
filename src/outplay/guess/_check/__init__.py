"""Checks saved results from the rules alone. It shares no code with what computes them."""

from outplay.core.errors import quoted
from outplay.files.document import Document
from outplay.files.verdict import Claims
from outplay.guess._check.contests import check_score, check_simulation
from outplay.guess._check.fit import check_fit
from outplay.guess._check.reply import check_reply
from outplay.guess._check.rules import states_its_problem
from outplay.guess._check.solve import check_solution


def verify(document: Document, claims: Claims) -> None:
    """Which claims of a document saved by an `outplay guess` command hold."""
    if document.command in ("guess solve", "guess reply") and not states_its_problem(document):
        claims.test(False, "the rules shown are the problem's")
    match document.command:
        case "guess score":
            check_score(document, claims)
        case "guess solve":
            check_solution(document, claims)
        case "guess reply":
            check_reply(document, claims)
        case "guess fit":
            check_fit(document, claims)
        case "guess simulate":
            check_simulation(document, claims)
        case other:
            document.fail(f"there is nothing to check in a file of the kind {quoted(other)}")
