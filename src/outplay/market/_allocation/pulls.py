"""How strongly each site pulls each customer under Huff's rule."""

from collections.abc import Iterator, Sequence

import numpy as np

from outplay.core.arrays import Floats, distinct_rows
from outplay.market._geometry.space import Space
from outplay.market._model.huff import MOST_EXPONENT, Asked, Huff
from outplay.market._model.limits import HUFF_SCORE_PAIRS
from outplay.market._model.market import sites_as
from outplay.market._model.places import Places

_CLOSEST = 1e-9
_LEAST_METRES = 50.0
_LEAST_SHARE = 1 / 20
_SAMPLED = 1_000


def settled(asked: Asked | None, space: Space) -> Huff | None:
    """The rule with its least distance. Only a power of distance needs one."""
    if asked is None:
        return None
    least = asked.min_distance
    if asked.decay_kind == "power":
        least = max(_usual_least(space) if least is None else least, _CLOSEST)
    return Huff(
        decay=asked.decay,
        decay_kind=asked.decay_kind,
        size_power=asked.size_power,
        min_distance=least or 0.0,
    )


def _usual_least(space: Space) -> float:
    """50 metres; or where the unit is unknown, a distance that is small for this market."""
    market, table = space.market, space.roads
    if table is not None and not table.routed:
        shortest = table.matrix.min(initial=np.inf, where=table.matrix > 0)
        return float(shortest / 2) if np.isfinite(shortest) else 1.0
    if table is not None or market.lonlat or market.system is not None:
        return _LEAST_METRES
    points = space.customers.coordinates
    points = points[distinct_rows(points)[0]]
    groups = [sites_as(market, "rivals")] if market.sites.get("rivals") else market.sites.values()
    targets = [points, *(group.coordinates for group in groups if len(group))]
    spacing = min(_median_gap(points, others) for others in targets)
    return float(f"{_LEAST_SHARE * spacing:.2g}") if np.isfinite(spacing) else 1.0


def _median_gap(points: Floats, others: Floats) -> float:
    """The median distance from `points` to the nearest of `others` that is somewhere else."""
    from scipy.spatial import KDTree

    tree = KDTree(others[distinct_rows(others)[0]], balanced_tree=False)
    first, second = tree.query(points[:: len(points) // _SAMPLED + 1], 2)[0].T
    return float(np.median(np.where(first > 0, first, second)))


def pulls_by_customers(
    space: Space, groups: Sequence[Places], huff: Huff, anchors: int = 0
) -> Iterator[tuple[slice, Floats]]:
    """`pulls[site, customer]`, a few customers at a time: 0 out of reach, and else positive.

    Only the ratios for one customer have a meaning. An exponential decay is counted from the
    nearest of the first `anchors` sites, or if none of them is in reach, of all.
    """
    sites = _joined(groups)
    HUFF_SCORE_PAIRS.enforce(len(sites) * len(space.weights))
    sizes = sites.weights[:, None] ** huff.size_power
    for customers, table in space.by_customers(sites):
        reached = np.isfinite(table)
        distances = np.maximum(space.travelled(table), huff.min_distance)
        if huff.decay_kind == "power":
            yield customers, np.where(reached, sizes / distances**huff.decay, 0.0)
            continue
        start = distances[:anchors].min(axis=0, initial=np.inf)
        start = np.where(np.isfinite(start), start, distances.min(axis=0))
        further = np.subtract(distances, start, out=np.zeros_like(distances), where=reached)
        exponents = np.clip(-huff.decay * further, -MOST_EXPONENT, MOST_EXPONENT)
        yield customers, sizes * np.exp(exponents) * reached


def shares_of(pulls: Floats, totals: Floats) -> Floats:
    """`pulls / totals`, and 0 for a customer whom nothing pulls."""
    return np.asarray(pulls / np.where(totals > 0, totals, 1.0))


def _joined(groups: Sequence[Places]) -> Places:
    groups = [group for group in groups if len(group)]
    points = [group.points for group in groups if group.points is not None]
    return Places(
        name="the sites",
        role=groups[0].role,
        ids=[name for group in groups for name in group.ids],
        table_ids=[name for group in groups for name in group.keys],
        rows=[row for group in groups for row in group.rows],
        weights=np.concatenate([group.weights for group in groups]),
        points=np.concatenate(points) if len(points) == len(groups) else None,
    )
