"""Sites from tables and from typed `X,Y`, and their cells as GeoJSON."""

import re
from dataclasses import replace
from itertools import compress
from os import PathLike

import numpy as np

from outplay.core.errors import AmbiguousError, Choice, InputError, Limit, blaming, quoted
from outplay.core.names import spelt_alike
from outplay.core.numbers import as_choice, as_float
from outplay.files.columns import Columns, Role
from outplay.files.read_table import at_most, read_table
from outplay.files.source import File, Source
from outplay.files.table import Table
from outplay.voronoi._geometry.shares import cell_shapes, shares_of
from outplay.voronoi._model.board import Board
from outplay.voronoi._model.limits import CANDIDATES, MOVES, RIVALS, SITES
from outplay.voronoi._model.rules import BoardLike, Sites, SitesLike, as_board, as_sites

__all__ = ["CANDIDATES", "MOVES", "RIVALS", "SITES", "Sites", "parse_site", "read_sites"]

_LONGEST_EDGE_METRES = 10_000
_FLAT = Role("x", "x", ("x", "easting", "east")), Role("y", "y", ("y", "northing", "north"))
_DEGREES = Role("x", "x", ("lon", "longitude", "lng", "long")), Role("y", "y", ("lat", "latitude"))
_OWNERS = ("owner", "player", "firm", "team", "party", "brand", "chain")
_OWNER = Role("owner", "owner_column", _OWNERS, kind="text", need="asked")
_HEADINGS = [heading for role in (*_FLAT, *_DEGREES, _OWNER) for heading in role.headings]
_BLANK_RULES = ("above", "separate")


def read_sites(
    file: File,
    board: BoardLike = "disc",
    *,
    x: str | None = None,
    y: str | None = None,
    owner_column: str | None = None,
    blank_owners: str | None = None,
    limit: Limit = SITES,
) -> Sites:
    """Read a table of sites. Rows without two numbers are left out, and listed in `read`.

    Parameters
    ----------
    file : path or Source
        A text table or a workbook.
    board : Board, or what `as_board` takes
        A site that is not on it is an error.
    x, y, owner_column : str, optional
        The columns' headings, where they are not standard. An `owner_column` of "none" declines.
    blank_owners : {"above", "separate"}, optional
        Whether a site with a blank owner belongs to the owner above it, or plays for itself.
    limit : Limit
        On the rows: `SITES` to score, `RIVALS` to reply to, `MOVES` already made, or `CANDIDATES`.

    Returns
    -------
    Sites
        For any function that takes `sites`.
    """
    source, board = Source.of(file), as_board(board)
    if source.is_json:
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


def _owners(table: Table, column: int, rule: str | None) -> list[str]:
    """Each row's owner. People leave the cell blank both for "as above" and for "nobody's"."""
    owners = spelt_alike(table.columns[column])
    if rule is None and not all(owners):
        raise AmbiguousError(
            f"{table.name}, row {table.rows[owners.index('')]}: the owner is blank; give "
            '`blank_owners="above"` if such a site belongs to the owner above it, or '
            '`blank_owners="separate"` if it plays for itself',
            "blank_owners",
            list(map(Choice, _BLANK_RULES)),
        )
    if rule is not None and as_choice(rule, "blank_owners", _BLANK_RULES) == "above":
        for row in range(1, len(owners)):
            owners[row] = owners[row] or owners[row - 1]
    return owners


def parse_site(text: str, board: BoardLike = "disc") -> Sites:
    """The site on `board` that `text` gives as `X,Y` or `X,Y,OWNER`, or with `;` for commas."""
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
    rows = as_sites([point], as_board(board), place=lambda _: "as typed")
    return Sites(rows, (owner,) if owner else None)


def load_sites(given: SitesLike, board: Board, limit: Limit, name: str = "sites") -> Sites:
    """The parameter `name` of a public function, in whatever form it was given."""
    if isinstance(given, Source | PathLike):
        owner_column = "none" if name == "candidates" else None
        return read_sites(given, board, owner_column=owner_column, limit=limit)
    if isinstance(given, Sites):
        sites = replace(given, points=as_sites(given.points, board, name))
    else:
        sites = Sites(as_sites(given, board, name))
    limit.enforce(len(sites.points), name)
    return sites


def geojson_bytes(sites: Sites, board: Board, command: str) -> bytes:
    """Each site's cell, then each site as a point, in the user's coordinates."""
    from outplay.files.geojson import features_bytes

    points = board.to_plane(sites.points)
    cells, shares = cell_shapes(board, points), shares_of(board, points)
    if (projection := board.projection) is not None:
        cells = [projection.area_to_degrees(c.segmentize(_LONGEST_EDGE_METRES)) for c in cells]
    owned = [{"owner": owner} for owner in sites.owners or ()] or [{}] * len(points)
    features = (
        (shape, {"kind": kind, "site": index, "share": shares[index]} | owned[index])
        for kind, shapes in (("cell", cells), ("site", list(sites.points)))
        for index, shape in enumerate(shapes)
    )
    return features_bytes(features, command)
