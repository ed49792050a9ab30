"""`check`: does every window of a grid differ from every other?"""

from outplay.files.result import timed
from outplay.grid._model.rules import Size, Whole
from outplay.grid._pattern import under_rules
from outplay.grid._results import Checked
from outplay.grid.io._patterns import GridLike, as_grid


@timed
def check(
    grid: GridLike,
    window: Size | None = None,
    *,
    colours: Whole | None = None,
    torus: bool = False,
    turns: bool = False,
    distance: Whole | None = None,
    most: int = 10_000,
) -> Checked:
    """Whether every window of a grid tells its place, and the clashes if not.

    Parameters
    ----------
    grid : array of int, Grid, Path or Source
        Colours by row and column, or a file. A recipe brings the rules that are not given here.
    window : str, int or (int, int), default "2x2"
        The rows and columns of the block that must tell its place.
    colours : int, default 2
        How many there are.
    torus : bool
        Whether windows wrap round the edges.
    turns : bool
        Whether a window must tell its quarter turn too.
    distance : int, default 1
        The least Hamming distance between two windows.
    most : int
        The most places that the listed clashes name.

    Returns
    -------
    Checked

    Examples
    --------
    >>> check([[0, 0, 0], [0, 0, 0]]).clashes[0].places
    (Place(row=0, column=0, turn=0), Place(row=0, column=1, turn=0))
    """
    given = as_grid(grid, "grid", colours)
    rules = given.rules.restated(window, colours, torus, turns, distance)
    return under_rules(given, rules).check(most)
