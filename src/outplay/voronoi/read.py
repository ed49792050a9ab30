"""Sites from tables and from typed `X,Y`."""

import re
from dataclasses import dataclass

import numpy as np

from outplay.core.arrays import Floats
from outplay.core.errors import InputError, quoted
from outplay.core.names import spelt_alike
from outplay.core.numbers import as_float
from outplay.files.table import Rejected, Table
from outplay.voronoi.rules import Board, as_sites

_EAST = ("x", "lon", "longitude", "lng", "long", "easting", "east")
_NORTH = ("y", "lat", "latitude", "northing", "north")
_OWNER = ("owner", "player", "firm", "team", "party", "brand", "chain")

HEADINGS = (*_EAST, *_NORTH, *_OWNER)


@dataclass(frozen=True)
class Sites:
    """Rows of (x, y), their `owners` if any are named, and the table's unusable rows."""

    points: Floats
    owners: tuple[str, ...] | None = None
    rejected: tuple[Rejected, ...] = ()

    def __add__(self, more: "Sites") -> "Sites":
        points, rejected = np.concatenate([self.points, more.points]), self.rejected + more.rejected
        if self.owners is None and more.owners is None:
            return Sites(points, None, rejected)
        names = [name for part in (self, more) for name in part.owners or [""] * len(part.points)]
        return Sites(points, tuple(names), rejected)

    @property
    def players(self) -> tuple[str, ...] | None:
        """The owners, with each site that has none as a player of its own."""
        if self.owners is None:
            return None
        return tuple(name or f"(site {index})" for index, name in enumerate(self.owners))

    def check_rotation(self, players: int) -> None:
        """Refuse owners that contradict the sites being the first moves of `players` in turn."""
        movers: dict[int | str, str | int] = {}
        for move, name in enumerate(self.owners or ()):
            turn = move % players
            if name and (movers.setdefault(turn, name), movers.setdefault(name, turn)) != (
                name,
                turn,
            ):
                raise InputError(
                    f"site {move} belongs to {quoted(name)}, but that move is player {turn + 1}'s: "
                    "list the sites already placed in their order of play",
                    "sites",
                )


def read_sites(table: Table, board: Board) -> Sites:
    """A table's sites. Rows without numbers are rejected; `nan`, or off the board, is an error."""
    columns = _coordinate_columns(table, board)
    (x, bad_x), (y, bad_y) = (table.finite_floats(column) for column in columns)
    usable = np.isfinite(x) & np.isfinite(y)
    rejected = tuple(sorted({fault.row: fault for fault in bad_y + bad_x}.values()))
    if not usable.any():
        raise InputError(f"{table.name} has no site: row {rejected[0].row}, {rejected[0].reason}")
    table = table.where(usable)
    points = as_sites(
        np.column_stack([x, y])[usable],
        board,
        place=lambda index: f"{table.name}, row {table.rows[index]}",
    )
    owner = table.find(*_OWNER)
    return Sites(
        points, None if owner is None else tuple(spelt_alike(table.columns[owner])), rejected
    )


def _coordinate_columns(table: Table, board: Board) -> list[int]:
    if table.header is None:
        numeric = table.number_columns()
        if len(numeric) != 2:
            raise InputError(f"{table.name} needs the headings x and y, or two columns of numbers")
        return numeric
    if board.projection is None:
        return [table.require(*_EAST), table.require(*_NORTH)]
    return [table.require(*names[1:], names[0]) for names in (_EAST[:5], _NORTH[:3])]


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
        raise InputError(f"--site {quoted(text)} must be X,Y or X,Y,OWNER", "sites")
    point = [as_float(part, f"--site {quoted(text)}") for part in parts[:2]]
    return Sites(as_sites([point], board, place=lambda _: "--site"), (owner,) if owner else None)
