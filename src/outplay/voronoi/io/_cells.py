"""A position as GeoJSON."""

from collections.abc import Iterator, Sequence
from typing import Any

import shapely
from numpy.typing import ArrayLike

from outplay.files.geojson import features_bytes
from outplay.voronoi._geometry.shares import cell_shapes
from outplay.voronoi._model.board import Board
from outplay.voronoi._score import score

_LONGEST_EDGE_METRES = 10_000


def geojson_bytes(
    command: str, sites: ArrayLike, board: Board, owners: Sequence[str] | None = None
) -> bytes:
    """Each site's cell, then each site as a point, in the user's coordinates."""
    scored = score(sites, board)

    def facts(kind: str, index: int) -> dict[str, Any]:
        named = {} if owners is None else {"owner": owners[index]}
        return {"kind": kind, "site": index, "share": scored.shares[index]} | named

    def features() -> Iterator[tuple[Any, dict[str, Any]]]:
        for index, cell in enumerate(cell_shapes(board, board.to_plane(scored.sites))):
            if board.projection is not None:
                cell = shapely.segmentize(cell, _LONGEST_EDGE_METRES)
                cell = board.projection.area_to_degrees(cell)
            yield cell, facts("cell", index)
        for index, site in enumerate(scored.sites):
            yield site, facts("site", index)

    return features_bytes(features(), command)
