"""What a reply takes throughout a box of placements, recomputed in interval arithmetic.

The argument is in docs/voronoi-methods.md. Each conspirator's bisector stays inside a band; the
reply wins the core below all bands, and a part of each band that is linear in the placement.
"""

from typing import NamedTuple

from outplay.core.arrays import Floats
from outplay.core.jit import inner_kernel
from outplay.voronoi._check import intervals as iv
from outplay.voronoi._check.area import Region, least_area, put_plane
from outplay.voronoi._check.intervals import Interval, Vector, down, up
from outplay.voronoi._model.points import Points


class Band(NamedTuple):
    """The points whose height along `normal` is within `shift + tilt |t|` of `level`."""

    normal: Vector
    level: float
    shift: float
    tilt: float
    nearness: Interval  # One over the conspirator's distance; 0 for the one stood beside.


class Workspace(NamedTuple):
    """Scratch space: a row for each band, for each edge in a band's way, and for each side."""

    bands: Floats
    edges: Floats
    slopes: Floats


@inner_kernel
def _band(space: Workspace, index: int) -> Band:
    row = space.bands[index]
    return Band(((row[0], row[1]), (row[2], row[3])), row[4], row[5], row[6], (row[7], row[8]))


@inner_kernel
def _write_band(
    row: Floats, start: complex, end: complex, own: complex, half: complex, beside: bool
) -> bool:
    """The band between a reply at `start` and a conspirator at `end`, each moving in a box."""
    apart = iv.between(start, end)
    distance = iv.root(iv.inner(apart, apart))
    if not distance[0] > 0:
        return False
    nearness = iv.inverse(distance)
    normal = iv.mul(apart[0], nearness), iv.mul(apart[1], nearness)
    along = up(iv.reach(normal, own) + iv.reach(normal, half))
    row[0], row[1], row[2], row[3] = normal[0][0], normal[0][1], normal[1][0], normal[1][1]
    row[4], row[5], row[6], row[7], row[8] = 0.0, along / 2, 0.0, 0.0, 0.0
    if beside:
        return True
    closest, aside = down(distance[0] - along), iv.reach(iv.left_of(normal), own)
    row[4] = down(distance[0] - up(up(aside * aside) / closest)) / 2
    row[6] = up(up(aside + iv.reach(iv.left_of(normal), half)) / closest)
    row[7], row[8] = nearness
    return closest > 0


@inner_kernel
def _floor(band: Band, side: float) -> tuple[Vector, float]:
    """One of the two half-planes that make up what is below a band."""
    (x, y), tilt = band.normal, side * band.tilt
    normal = iv.sub(x, iv.times(y, tilt)), iv.add(y, iv.times(x, tilt))
    return normal, down(band.level - band.shift)


@inner_kernel
def _under(band: Band, normal: Vector, offset: float, low: float, high: float) -> Interval:
    """The part of a stretch over which all of `band` has `normal . x <= offset`."""
    rising, sloping = iv.inner(normal, band.normal), iv.inner(normal, iv.left_of(band.normal))
    room = down(down(offset - iv.times(rising, band.level)[1]) - up(iv.most(rising) * band.shift))
    flare = up(iv.most(rising) * band.tilt)
    for slope in (down(sloping[0] - flare), up(sloping[1] + flare)):
        if slope > 0:
            high = min(high, down(room / slope))
        elif slope < 0:
            low = max(low, up(room / slope))
        elif room < 0:
            high = low
    return low, high


@inner_kernel
def _half_width(band: Band, low: float, high: float) -> float:
    return up(band.shift + up(band.tilt * max(-low, high, 0.0)))


@inner_kernel
def _in_disc(band: Band, origin: complex, low: float, high: float) -> Interval:
    centre = iv.between(origin, 0j)
    middle = iv.inner(iv.left_of(band.normal), centre)
    height = iv.most(iv.sub(iv.inner(band.normal, centre), iv.exactly(band.level)))
    for again in range(2):
        farthest = up(height + again * _half_width(band, low, high))
        half = iv.root(iv.exactly(down(1 - up(farthest * farthest))))[0]
        low, high = max(low, up(middle[1] - half)), min(high, down(middle[0] + half))
    return low, high


@inner_kernel
def _list_edges(region: Region, band: Band, origin: complex, widest: float, edges: Floats) -> int:
    """For each edge that may touch the band: from where, to where, and whether it crosses.

    An edge's ends are taken at the low ends of their intervals, and the band is padded for that.
    """
    count, across = 0, iv.left_of(band.normal)
    for edge in range(len(region.starts)):
        a, b = iv.between(origin, region.starts[edge]), iv.between(origin, region.ends[edge])
        a_height = iv.sub(iv.inner(band.normal, a), iv.exactly(band.level))
        b_height = iv.sub(iv.inner(band.normal, b), iv.exactly(band.level))
        if min(a_height[0], b_height[0]) > widest or max(a_height[1], b_height[1]) < -widest:
            continue
        a_t, b_t, rise = iv.inner(across, a), iv.inner(across, b), iv.sub(b_height, a_height)
        low, high = min(a_t[0], b_t[0]), max(a_t[1], b_t[1])
        pad = max(iv.width(a_height), iv.width(b_height))
        half = up(min(_half_width(band, low, high), widest) + pad)
        if min(a_height[0], b_height[0]) > half or max(a_height[1], b_height[1]) < -half:
            continue
        for _ in range(2 if rise[0] > 0 or rise[1] < 0 else 0):
            slope = iv.mul(iv.sub(b_t, a_t), iv.inverse(rise))
            inside = iv.add(a_t, iv.mul(slope, iv.sub((-half, half), a_height)))
            low, high = max(low, inside[0]), min(high, inside[1])
            half = up(min(_half_width(band, low, high), widest) + pad)
        edges[count, 0], edges[count, 1] = low, max(low, high)
        edges[count, 2] = (a_height[0] > 0) != (b_height[0] > 0)
        count += 1
    return count


@inner_kernel
def _credit(band: Band, low: float, high: float) -> tuple[float, Interval, Interval]:
    """Over a stretch: the area of the band's lower half, its length, and its moment."""
    if not low < high:
        return 0.0, (0.0, 0.0), (0.0, 0.0)
    start, end = iv.exactly(low), iv.exactly(high)
    length = iv.sub(end, start)
    spread = iv.sub(iv.times(end, abs(high)), iv.times(start, abs(low)))
    area = down(down(band.shift * length[0]) + down(band.tilt * spread[0] / 2))
    return area, length, iv.times(iv.mul(length, iv.add(end, start)), 0.5)


@inner_kernel
def _credit_on_board(
    region: Region, band: Band, origin: complex, low: float, high: float, edges: Floats
) -> tuple[float, Interval, Interval]:
    if region.disc:
        low, high = _in_disc(band, origin, low, high)
        return _credit(band, low, high)
    count = _list_edges(region, band, origin, _half_width(band, low, high), edges)
    area, length, moment = 0.0, (0.0, 0.0), (0.0, 0.0)
    while low < high:
        stop, resume, inside = high, high, False
        for edge in edges[:count]:
            if edge[1] <= low:
                inside ^= edge[2] > 0
            elif edge[0] < stop:
                stop, resume = edge[0], edge[1]
        if inside:
            more = _credit(band, low, stop)
            area, length, moment = (
                down(area + more[0]),
                iv.add(length, more[1]),
                iv.add(moment, more[2]),
            )
        low = resume
    return area, length, moment


@inner_kernel
def _add_slope(slopes: Floats, site: int, band: Band, push: Interval, lever: Interval) -> None:
    across = iv.left_of(band.normal)
    for axis in range(2):
        row = slopes[2 * site + axis]
        slope = iv.add(iv.mul(band.normal[axis], push), iv.mul(across[axis], lever))
        row[0], row[1] = iv.add((row[0], row[1]), slope)


@inner_kernel
def add_reply(
    region: Region, box: Points, anchor: int, point: complex, weight: float, space: Workspace
) -> float:
    """An area that a reply wins at the box's centre. Its weighted slopes join `space.slopes`.

    The reply stands at `point` if `anchor` is -1, or else beside that site in that direction.
    """
    sites = box.shape[1]
    origin, own = (point, 0j) if anchor < 0 else (box[0, anchor], box[1, anchor])
    for site in range(sites):
        start, end = (point, 0j) if site == anchor else (origin, box[0, site])
        if not _write_band(space.bands[site], start, end, own, box[1, site], site == anchor):
            return 0.0
    for plane in range(2 * sites):
        normal, offset = _floor(_band(space, plane // 2), 2.0 * (plane % 2) - 1)
        put_plane(region, plane, normal, offset)
    area = least_area(region, 2 * sites, origin)
    for site in range(sites):
        band, low, high = _band(space, site), -region.span, region.span
        for plane in range(2 * sites):
            if plane // 2 != site and low < high:
                normal, offset = _floor(_band(space, plane // 2), 2.0 * (plane % 2) - 1)
                low, high = _under(band, normal, offset, low, high)
        if low < high:
            lower, length, moment = _credit_on_board(region, band, origin, low, high, space.edges)
            push, lever = iv.times(length, weight / 2), iv.mul(moment, band.nearness)
            remainder = up(up(2 * band.shift * band.tilt) * iv.most(lever))
            area = down(down(area + lower) - remainder)
            _add_slope(space.slopes, site, band, push, iv.times(lever, -weight))
            if anchor >= 0:
                _add_slope(space.slopes, anchor, band, push, iv.times(lever, weight))
    return area
