"""The sizes past which a market is refused."""

from outplay.core.errors import Limit

PLACES = Limit("customers or sites in one table", 10_000_000)
DISTANCES = Limit("customer and site pairs in a table of distances", 50_000_000)
STREET_CORNERS = Limit("corners in a layer of streets", 5_000_000)
ROUTING = Limit("corners of streets times the sites routed from", 5_000_000_000)
FLOWS = Limit("rows in a table of flows", 5_000_000)
REPLY_PAIRS = Limit("customer and candidate pairs in a reply", 10_000_000_000)
CAPTURES = Limit("pairs in which a candidate would win the customer", 100_000_000)
HUFF_SCORE_PAIRS = Limit("customer and site pairs under Huff's rule", 10_000_000_000)
HUFF_REPLY_PAIRS = Limit("customer and candidate pairs in a reply under Huff's rule", 50_000_000)
CHANCES = Limit("customer and site pairs in a table of chances", 50_000_000)
SOLVE_PAIRS = Limit("customer and candidate pairs in the leader's problem", 20_000_000)
SOLVE_CANDIDATES = Limit("candidates in the leader's problem", 5_000)
OPENED = Limit("sites to open", 1_000)
OPENED_ANYWHERE = Limit("sites to open anywhere in the plane", 100)


def enforce_solve(customers: int, candidates: int) -> None:
    SOLVE_CANDIDATES.enforce(candidates, "candidates")
    SOLVE_PAIRS.enforce(customers * candidates, "candidates")


def enforce_reply(customers: int, candidates: int, *, huff: bool) -> None:
    (HUFF_REPLY_PAIRS if huff else REPLY_PAIRS).enforce(customers * candidates, "candidates")
