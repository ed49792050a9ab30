"""All five puzzles in turn, and the report on them."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from outplay import Control, Result, Source
from outplay.core.numbers import as_choice
from outplay.core.search import Search
from outplay.files.result import TableColumns, columns_of, timed
from outplay.io import File, Guard, Reading, make_folder, write_bytes
from outplay.puzzles import blotto, grid, guess, tournament, voronoi
from outplay.puzzles.lines import Line, Picture, Solved

if TYPE_CHECKING:
    from matplotlib.axes import Axes


@dataclass(frozen=True, kw_only=True)
class Report(Result):
    """Every published figure beside the computed one, in `puzzles`."""

    command = "puzzles"

    puzzles: tuple[Line, ...]
    _pictures: dict[str, Picture] = field(compare=False, repr=False)

    @property
    def pictures(self) -> tuple[str, ...]:
        """The names of the pictures: each game's, and maybe more."""
        return tuple(self._pictures)

    def to_columns(self) -> TableColumns:
        rows = [(x.id, x.what, x.published_text, x.computed_text, x.verdict) for x in self.puzzles]
        return columns_of(("id", "what", "published", "computed", "verdict"), rows)

    def plot(self, ax: "Axes | None" = None, *, name: str = "voronoi") -> "Axes":
        """Draw one of the `pictures` on Matplotlib axes, or in a new figure."""
        return self._pictures[as_choice(name, "name", self.pictures)](ax)

    def picture_bytes(self, name: str) -> bytes:
        """One of the `pictures`, as a PNG file."""
        from outplay.files.figures import picture_bytes

        return picture_bytes(lambda ax: self.plot(ax, name=name), ".png")

    def save_pictures(self, folder: str | Path) -> list[Path]:
        """Save every picture as NAME.png in `folder`, which is made if need be. Gives the paths."""
        make_folder(Path(folder))
        paths = [Path(folder, f"{name}.png") for name in self.pictures]
        for path in paths:
            write_bytes(path, self.picture_bytes(path.stem), Guard(inputs=self.read.inputs))
        return paths


@timed
def recompute(data: File | None = None, *, control: Control | None = None) -> Report:
    """Solve the puzzles, and judge each published figure by the computed one.

    Parameters
    ----------
    data : path or Source, optional
        The entries of the third Blotto contest, or a folder that holds them as round-3.csv.
        Without them, two lines have the verdict "needs data".
    control : Control, optional
        To watch or stop the work. After a stop, the report has the puzzles that were finished.

    Returns
    -------
    Report

    Examples
    --------
    >>> first = recompute().puzzles[0]
    >>> first.id, first.computed, first.verdict
    ('grid-count', 6188, 'confirmed')
    """
    entries = None if data is None else blotto.read_contest(_contest(data))
    lines: list[Line] = []
    pictures: dict[str, Picture] = {}
    with Search(None, control=control) as search:
        solvers: dict[str, Callable[[], Solved]] = {
            "grid": lambda: grid.recompute(search.control),
            "tournament": lambda: tournament.recompute(search.control),
            "voronoi": lambda: voronoi.recompute(search.control),
            "guess": guess.recompute,
            "blotto": lambda: blotto.recompute(entries),
        }
        for index, (game, solve) in enumerate(solvers.items()):
            search.report(done=index / len(solvers), note=game)
            found, drawings = solve()
            if search.over:
                break
            lines += found
            pictures |= drawings
    read = Reading() if entries is None else entries.read
    return Report(puzzles=tuple(lines), _pictures=pictures, read=read)


def _contest(data: File) -> Source:
    if isinstance(data, Source) or Path(data).is_file():
        return Source.of(data)
    nested = Path(data, "blotto", "round-3.csv")
    return Source.open(nested if nested.is_file() else Path(data, "round-3.csv"))
