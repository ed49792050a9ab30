"""`outplay check` for the Voronoi game. It shares only the board with the searches."""

from outplay.core.errors import InputError, quoted
from outplay.files.document import Document
from outplay.files.verdict import Claims
from outplay.voronoi._check.optima import check_conspiracy, check_play, check_reply
from outplay.voronoi._check.positions import check_score
from outplay.voronoi._check.saved import Conspiracy, Play, Reply, Saved, Score, Spot
from outplay.voronoi._check.shares import Measure
from outplay.voronoi._check.whole_board import check_whole_board, is_on_whole_board
from outplay.voronoi._model.rules import as_board


def verify(document: Document, claims: Claims) -> None:
    """Recompute a file saved by `voronoi score`, `reply` or `solve`."""
    problem = document.decode(Saved).problem
    try:
        measure = Measure(as_board(problem.board, planar=problem.planar))
    except InputError as error:
        document.fail(str(error))
    match document.command:
        case "voronoi score":
            check_score(document.decode(Score), measure, claims)
        case "voronoi reply":
            check_reply(document.decode(Reply), document.decode(Spot), measure, claims)
        case "voronoi solve" if problem.conspire:
            check_conspiracy(document.decode(Conspiracy), measure, claims)
        case "voronoi solve" if is_on_whole_board(document):
            check_whole_board(document, measure, claims, verify)
        case "voronoi solve":
            check_play(document.decode(Play), measure, claims)
        case other:
            document.fail(f"there is nothing to check in a file of the kind {quoted(other)}")
