"""Sites from tables, layers and from typed `X,Y`, and their cells as GeoJSON."""

import re
from contextlib import suppress
from dataclasses import replace
from itertools import compress
from os import PathLike
from typing import TYPE_CHECKING, Any

import numpy as np

from outplay.core.arrays import Floats
from outplay.core.errors import AmbiguousError, Choice, InputError, Limit, blaming, quoted
from outplay.core.names import spelt_alike
from outplay.core.numbers import as_choice, as_float
from outplay.core.reading import Rejected
from outplay.files import systems
from outplay.files.cells import key
from outplay.files.columns import Columns, Role
from outplay.files.layers import facts_of, is_layer, layer_of, locate, read_file
from outplay.files.read_table import at_most
from outplay.files.source import File, Source
from outplay.files.table import Table
from outplay.voronoi._geometry.shares import cell_shapes, shares_of
from outplay.voronoi._model.board import Board
from outplay.voronoi._model.limits import CANDIDATES, MOVES, RIVALS, SITES
from outplay.voronoi._model.rules import BoardLike, Sites, SitesLike, as_board, as_sites

if TYPE_CHECKING:
    from pyproj import CRS

__all__ = ["CANDIDATES", "MOVES", "RIVALS", "SITES", "Sites", "parse_site", "read_sites"]

_LONGEST_EDGE_METRES = 10_000
_FLAT = Role("x", "x", ("x", "easting", "east")), Role("y", "y", ("y", "northing", "north"))
_DEGREES = Role("x", "x", ("lon", "longitude", "lng", "long")), Role("y", "y", ("lat", "latitude"))
_OWNERS = ("owner", "player", "firm", "team", "party", "brand", "chain")
_OWNER = Role("owner", "owner_column", _OWNERS, kind="text", need="asked")
_NAME = Role("name", "name_column", ("name", "site name", "label"), kind="text", need="named")
_HEADINGS = [heading for role in (*_FLAT, *_DEGREES, _OWNER) for heading in role.headings]
_BLANK_RULES = ("above", "separate")


def read_sites(
    file: File,
    board: BoardLike = "disc",
    *,
    x: str | None = None,
    y: str | None = None,
    crs: str | None = None,
    owner_column: str | None = None,
    blank_owners: str | None = None,
    name_column: str | None = None,
    limit: Limit = SITES,
) -> Sites:
    """Read a table or layer of sites. Rows without a place are left out, and listed in `read`.

    Parameters
    ----------
    file : path or Source
        A table, or a layer, which is converted to the board's coordinate system.
    board : Board, or what `as_board` takes
        A site that is not on it is an error.
    x, y, owner_column, name_column : str, optional
        The columns' headings, where they are not standard. For owners and names, "none" declines.
    crs : str, optional
        The coordinate system of a file that declares none. By default, the board's.
    blank_owners : {"above", "separate"}, optional
        Whether a site with a blank owner belongs to the owner above it, or plays for itself.
    limit : Limit
        On the rows: `SITES` to score, `RIVALS` to reply to, `MOVES` already made, or `CANDIDATES`.

    Returns
    -------
    Sites
        For any function that takes `sites`.
    """
    expected = [*_HEADINGS, *filter(None, (x, y))]
    table = read_file(Source.of(file), expected, at_most(limit))
    said = crs, owner_column, blank_owners, name_column
    return _sites_of(table, as_board(board), limit, (x, y), *said)


def _sites_of(
    table: Table,
    board: Board,
    limit: Limit,
    axes: tuple[str | None, str | None] = (None, None),
    crs: str | None = None,
    owner_column: str | None = None,
    blank_owners: str | None = None,
    name_column: str | None = None,
) -> Sites:
    limit.enforce(len(table), place=table.name)
    located = locate(table) if is_layer(table) else None
    table = table if located is None else located.layer
    columns, facts = Columns(table), dict[str, Any]()
    if name_column is not None:
        columns.named(_NAME, name_column)
    columns.named(_OWNER, owner_column)
    if located is None:
        across, up = _coordinate_columns(columns, board, *axes)
        (east, bad_x), (north, bad_y) = table.finite_floats(across), table.finite_floats(up)
        rows, faults, system = np.column_stack([east, north]), bad_x + bad_y, None
        in_degrees = key(table.heading(up)) in _DEGREES[1].headings
    else:
        layer, rows = located.layer, located.points
        nowhere = np.flatnonzero(np.isnan(rows[:, 0]))
        faults = [Rejected(table.rows[index], "this feature has no geometry") for index in nowhere]
        system, in_degrees, facts = layer.system, layer.presumed, facts_of(layer)
        if (
            any(layer.rows[:1])
            and not (system or in_degrees or crs)
            and (ours := _system_of(board))
        ):
            cause = f"{table.name} declares no coordinate system, but the board is in {ours.name}"
            raise InputError(f"{cause}; name its own with `crs`", "crs")
    usable = np.isfinite(rows[:, 0]) & np.isfinite(rows[:, 1])
    if not usable.any():
        first = "".join(f": row {fault.row}, {fault.reason}" for fault in sorted(faults)[:1])
        raise InputError(f"{table.name} has no site{first}", "sites")
    points = as_sites(
        _as_on_board(rows[usable], board, table.name, system or crs, in_degrees and not system),
        board,
        place=lambda index: f"{table.name}, row {np.array(table.rows)[usable][index]}",
    )
    grouping = [column for column in columns.spare("text") if _groups(table.columns[column])]
    owner = columns.choose(_OWNER, among=grouping)
    name = _guess_names(columns) if name_column is None else columns[_NAME]
    names = None if name is None else tuple(compress(table.columns[name], usable))
    if owner is None:
        return Sites(points, None, columns.reading(faults, **facts), names)
    owners = tuple(compress(_owners(table, owner, blank_owners), usable))
    settled = {} if all(table.columns[owner]) else {"blank_owners": blank_owners}
    return Sites(points, owners, columns.reading(faults, **facts, **settled), names)


def _guess_names(columns: Columns) -> int | None:
    """The column with a standard heading, or a lone one of texts that all differ.

    No share depends on a name, so a doubt is no reason to refuse the table.
    """
    table, spare = columns.table, columns.spare("text")
    headed = [column for name in _NAME.headings for column in table.headed_as(name)]
    distinct = [column for column in spare if len(set(table.columns[column])) == len(table)]
    found = [column for column in headed if column in spare][:1] or distinct
    if len(found) != 1:
        return None
    columns.take(_NAME.name, found)
    return found[0]


def _system_of(board: Board) -> "CRS | None":
    """That of the board's coordinates, if it is known."""
    return board.declared if board.projection is None else systems.wgs84()


def _as_on_board(
    rows: Floats, board: Board, name: str, system: Any = None, in_degrees: bool = False
) -> Floats:
    """Points of a `system` in the board's. Bare numbers are in the one that the board came in."""
    source = None if system is None else systems.as_system(system)
    if (source is None and board.declared is None) or (target := _system_of(board)) is None:
        return rows
    could_be_degrees = systems.in_degree_range(rows)
    if could_be_degrees and (in_degrees or (source is None and board.projection is not None)):
        source = systems.wgs84()
    return systems.converted(rows, source or board.declared or target, target, name)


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


def parse_site(text: str, board: BoardLike = "disc", *, crs: str | None = None) -> Sites:
    """The site on `board` that `text` gives as `X,Y` or `X,Y,OWNER`, or with `;` for commas.

    It is in the coordinate system `crs`, or else in the board's.
    """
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
    board = as_board(board)
    rows = as_sites(
        _as_on_board(np.array([point]), board, "as typed", crs), board, place=lambda _: "as typed"
    )
    return Sites(rows, (owner,) if owner else None)


def load_sites(given: SitesLike, board: Board, limit: Limit, name: str = "sites") -> Sites:
    """The parameter `name` of a public function, in whatever form it was given."""
    owner_column = "none" if name == "candidates" else None
    if isinstance(given, Source | PathLike):
        given = read_sites(given, board, owner_column=owner_column, limit=limit)
    elif (layer := layer_of(given, name)) is not None:
        given = _sites_of(layer, board, limit, owner_column=owner_column)
    if isinstance(given, Sites):
        sites = replace(given, points=as_sites(given.points, board, name))
    else:
        with suppress(TypeError, ValueError):  # `as_sites` says what is wrong.
            if board.declared is not None and np.shape(given)[-1:] == (2,):
                given = _as_on_board(np.asarray(given, float).reshape(-1, 2), board, name)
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
    named = [{"name": name} for name in sites.names or ()] or [{}] * len(points)
    features = (
        (shape, {"kind": kind, "site": index, "share": shares[index]} | owned[index] | named[index])
        for kind, shapes in (("cell", cells), ("site", list(sites.points)))
        for index, shape in enumerate(shapes)
    )
    return features_bytes(features, command, None if board.projection else board.declared)
