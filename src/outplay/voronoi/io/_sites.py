"""Sites from tables and from typed `X,Y`."""

import re
from dataclasses import dataclass, field
from itertools import accumulate, compress
from operator import itemgetter

import numpy as np

from outplay.core.arrays import Floats
from outplay.core.errors import AmbiguousError, Choice, InputError, Limit, blaming, quoted
from outplay.core.names import spelt_alike
from outplay.core.numbers import as_choice, as_float
from outplay.core.reading import Reading
from outplay.files.columns import Columns, Role
from outplay.files.read_table import at_most, read_table
from outplay.files.source import File, Source
from outplay.files.table import Table
from outplay.voronoi._model.limits import SITES
from outplay.voronoi._model.rules import Board, as_sites

_FLAT = Role("x", "x", ("x", "easting", "east")), Role("y", "y", ("y", "northing", "north"))
_DEGREES = Role("x", "x", ("lon", "longitude", "lng", "long")), Role("y", "y", ("lat", "latitude"))
_OWNERS = ("owner", "player", "firm", "team", "party", "brand", "chain")
_OWNER = Role("owner", "owner_column", _OWNERS, kind="text", need="asked")
_HEADINGS = [heading for role in (*_FLAT, *_DEGREES, _OWNER) for heading in role.headings]
_BLANK_RULES = ("above", "separate")


@dataclass(frozen=True)
class Sites:
    """Rows of (x, y), their `owners` if any are named, and how they were `read`."""

    points: Floats
    owners: tuple[str, ...] | None = None
    read: Reading = field(default_factory=Reading)

    def __add__(self, more: "Sites") -> "Sites":
        points, read = np.concatenate([self.points, more.points]), self.read or more.read
        if self.owners is None and more.owners is None:
            return Sites(points, None, read)
        names = [name for part in (self, more) for name in part.owners or [""] * len(part.points)]
        return Sites(points, tuple(names), read)

    @property
    def players(self) -> tuple[str, ...] | None:
        """The owners, with each site that has none as a player of its own."""
        if self.owners is None:
            return None
        return tuple(name or f"(site {index})" for index, name in enumerate(self.owners))

    def check_rotation(self, players: int) -> None:
        """Refuse owners that contradict the sites being the first moves of `players` in turn."""
        movers: dict[int | str, str | int] = {}
        for move, name in filter(itemgetter(1), enumerate(self.owners or ())):
            turn = move % players
            paired = movers.setdefault(turn, name), movers.setdefault(name, turn)
            if paired != (name, turn):
                raise InputError(
                    f"site {move} belongs to {quoted(name)}, but that move is player {turn + 1}'s: "
                    "list the sites already placed in their order of play",
                    "sites",
                )


def read_sites(
    file: File,
    board: Board,
    *,
    x: str | None = None,
    y: str | None = None,
    owner_column: str | None = None,
    blank_owners: str | None = None,
    limit: Limit = SITES,
) -> Sites:
    """A table's sites. Rows without numbers are left out; `nan`, or off the board, is an error."""
    source = Source.of(file)
    if source.data[:100].lstrip().startswith(b"{"):
        raise InputError(f"{source.name} is JSON: sites come from a table with x and y", "sites")
    table = read_table(source, expect=[*_HEADINGS, *filter(None, (x, y))], vet=at_most(limit))
    limit.enforce(len(table), place=table.name)
    columns = Columns(table)
    columns.named(_OWNER, owner_column)
    across, up = _coordinate_columns(columns, board, x, y)
    (east, bad_x), (north, bad_y) = table.finite_floats(across), table.finite_floats(up)
    usable = np.isfinite(east) & np.isfinite(north)
    if not usable.any():
        first = min(bad_x + bad_y)
        raise InputError(f"{table.name} has no site: row {first.row}, {first.reason}", "sites")
    points = as_sites(
        np.column_stack([east, north])[usable],
        board,
        place=lambda index: f"{table.name}, row {np.array(table.rows)[usable][index]}",
    )
    grouping = [column for column in columns.spare("text") if _groups(table.columns[column])]
    owner = columns.choose(_OWNER, among=grouping)
    if owner is None:
        return Sites(points, None, columns.reading(bad_x + bad_y))
    owners = tuple(compress(_owners(table, owner, blank_owners), usable))
    settled = {} if all(table.columns[owner]) else {"blank_owners": blank_owners}
    return Sites(points, owners, columns.reading(bad_x + bad_y, **settled))


def _coordinate_columns(
    columns: Columns, board: Board, x: str | None, y: str | None
) -> tuple[int, int]:
    """Of a table that has both degrees and flat coordinates, those that the board is in."""
    own, other = (_FLAT, _DEGREES) if board.projection is None else (_DEGREES, _FLAT)
    table = columns.table
    if table.header is None and x is y is None and len(numbers := table.number_columns()) == 2:
        x, y = map(table.heading, numbers)
    columns.named(own[0], x)
    columns.named(own[1], y)
    columns.settle({other[0]: x, other[1]: y})
    across, up = columns[own[0]], columns[own[1]]
    if across is None or up is None or across == up:
        raise InputError(f"{table.name}: `x` and `y` must be two different columns", "y")
    return across, up


def _groups(cells: list[str]) -> bool:
    """Whether a column sorts the sites into groups, as owners would, and does not name them."""
    return 1 < len(set(cells) - {""}) < len(cells)


def _owners(table: Table, column: int, blank_owners: str | None) -> list[str]:
    """Each row's owner. People leave the cell blank both for "as above" and for "nobody's"."""
    owners = spelt_alike(table.columns[column])
    if blank_owners is None and not all(owners):
        raise AmbiguousError(
            f"{table.name}, row {table.rows[owners.index('')]}: the owner is blank; give "
            '`blank_owners="above"` if such a site belongs to the owner above it, or '
            '`blank_owners="separate"` if it plays for itself',
            "blank_owners",
            list(map(Choice, _BLANK_RULES)),
        )
    if (
        blank_owners is not None
        and as_choice(blank_owners, "blank_owners", _BLANK_RULES) == "above"
    ):
        return list(accumulate(owners, lambda above, owner: owner or above))
    return owners


def parse_site(text: str, board: Board) -> Sites:
    """A site typed as `X,Y` or `X,Y,OWNER`. Semicolons may part numbers with decimal commas."""
    inner = text.strip().removeprefix("(").removesuffix(")")
    if ";" in inner:
        parts = inner.split(";", 2)
        parts[:2] = [part.replace(",", ".") for part in parts[:2]]
    else:
        parts = re.split(r"\s*,\s*|\s+", inner.strip(), maxsplit=2)
    owner = "".join(parts[2:]).strip()
    if len(parts) < 2 or re.fullmatch(r"[\d\s.+-]*[,.][\d\s,.+-]*", owner):
        raise InputError(f"the site {quoted(text)} must be X,Y or X,Y,OWNER", "sites")
    with blaming("sites"):
        point = [as_float(part, f"the site {quoted(text)}") for part in parts[:2]]
    return Sites(as_sites([point], board, place=lambda _: "as typed"), (owner,) if owner else None)
