"""Routes along streets, the obvious way."""

import itertools
import math


def foot(point, start, end):
    """The point of a segment that is nearest."""
    step = complex(*end) - complex(*start)
    along = min(max(((complex(*point) - complex(*start)) / step).real, 0), 1)
    return start[0] + along * step.real, start[1] + along * step.imag


def distances(segments, sites, customers):
    """`distances[site][customer]` on connected segments, by Floyd and Warshall."""
    on, feet = {segment: list(segment) for segment in segments}, {}
    for place in sites + customers:
        segment = min(segments, key=lambda ends: math.dist(place, foot(place, *ends)))
        feet[place] = foot(place, *segment)
        on[segment].append(feet[place])
    corners = {corner for listed in on.values() for corner in listed}
    far = dict.fromkeys(itertools.product(corners, repeat=2), math.inf)
    for listed in on.values():
        far |= {pair: math.dist(*pair) for pair in itertools.product(listed, repeat=2)}
    for by, a, b in itertools.product(corners, repeat=3):
        far[a, b] = min(far[a, b], far[a, by] + far[by, b])
    return [
        [math.dist(s, feet[s]) + far[feet[s], feet[c]] + math.dist(c, feet[c]) for c in customers]
        for s in sites
    ]
