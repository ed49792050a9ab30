"""Checking a saved result, with the checker of its game."""

from dataclasses import dataclass

from outplay.core.control import Control
from outplay.core.errors import quoted
from outplay.files.document import Document
from outplay.files.result import Result, timed
from outplay.files.source import File, Source
from outplay.files.verdict import Claims, Verdict


@dataclass
class _Status:
    status: str | None = None


@timed
def verify(
    saved: File | Result,
    *,
    time_limit: float | None = 600,
    workers: int | None = None,
    control: Control | None = None,
) -> Verdict:
    """Recompute a result from the rules alone, with code that shares nothing with the search.

    Parameters
    ----------
    saved : path, Source or Result
        A JSON file that `Result.save` or a command's `--out` wrote, or the result itself.
    time_limit : float or None
        Seconds. What has not been verified by then leaves the result unproved.
    workers : int, optional
        Threads; by default, all cores.
    control : Control, optional
        Watches the check, and stops it.

    Returns
    -------
    Verdict
        The claims that were verified, those that could not be, and those that are false.

    Examples
    --------
    >>> import outplay
    >>> outplay.verify(outplay.blotto.match([1, 2, 3], [3, 2, 1])).proved
    True
    """
    from outplay.core.search import Search

    if isinstance(saved, Result):
        saved = Source("the result", saved.to_bytes(".json"))
    document = Document.open(saved)
    match document.command.partition(" ")[0]:
        case "tournament":
            from outplay.tournament._check import verify as check
        case "voronoi":
            from outplay.voronoi._check import verify as check
        case "market":
            from outplay.market._check import verify as check
        case "blotto":
            from outplay.blotto._check import verify as check
        case "guess":
            from outplay.guess._check import verify as check
        case "grid":
            from outplay.grid._check import verify as check
        case other:
            document.fail(f"there is nothing to check in a file of the kind {quoted(other)}")
    with Search(time_limit, workers, control) as search:
        claims = Claims(search)
        check(document, claims)
    return claims.verdict(document.decode(_Status).status)
