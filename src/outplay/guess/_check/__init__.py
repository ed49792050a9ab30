"""Checks saved results from the rules alone. It shares no code with what computes them."""

from outplay.core.result import Claims, Verdict
from outplay.files.node import Node
from outplay.guess._check.contests import check_reply, check_score, check_simulation
from outplay.guess._check.fit import check_fit
from outplay.guess._check.solve import check_solution

_CHECKS = {
    "guess score": check_score,
    "guess solve": check_solution,
    "guess reply": check_reply,
    "guess fit": check_fit,
    "guess simulate": check_simulation,
}


def verify(document: Node) -> Verdict:
    """Which claims of a document saved by an `outplay guess` command hold."""
    claims = Claims()
    _CHECKS[document["command"].text(*_CHECKS)](document, claims)
    return claims.verdict()
