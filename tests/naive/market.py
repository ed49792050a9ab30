"""Slow, obvious twins of the market's kernels and searches."""

import math
from fractions import Fraction
from itertools import combinations

import numpy as np


def covered(sets, weights, sites):
    return sum(weights[customer] for customer in set().union(*(sets[site] for site in sites)))


def best_cover(sets, weights, count):
    choices = combinations(range(len(sets)), count)
    return max(covered(sets, weights, sites) for sites in choices)


def merged_customers(sets, weights, sites, won):
    """The weight of the customers who are not yet won, under the set of `sites` that win them."""
    merged = {}
    for customer, weight in enumerate(weights):
        winners = frozenset(place for place, site in enumerate(sites) if customer in sets[site])
        if winners and customer not in won:
            merged[winners] = merged.get(winners, 0) + weight
    return merged


def lagrange_bound(sets, weights, multipliers, count):
    sums = sorted(
        (sum(multipliers[customer] for customer in members) for members in sets), reverse=True
    )
    return sum(weights) - sum(multipliers) + sum(sums[:count])


def single_swaps(chosen, sites):
    for place in range(len(chosen)):
        for site in set(range(sites)) - set(chosen):
            yield [*chosen[:place], site, *chosen[place + 1 :]]


def holders(distances, arrivals):
    """Each customer's site, given `distances[site][customer]` and sites in order of arrival."""
    return [
        min(arrivals, key=lambda site, customer=customer: distances[site][customer])
        for customer in range(len(distances[0]))
    ]


def kept(distances, weights, ours, answer, rivals=()):
    arrivals = [(site, False) for site in rivals] + [(site, True) for site in ours]
    arrivals += [(site, False) for site in answer]
    return sum(
        weight
        for customer, weight in enumerate(weights)
        if min(arrivals, key=lambda arrival: distances[arrival[0]][customer])[1]
    )


def guaranteed(distances, weights, ours, candidates, answered, rivals=()):
    answers = combinations(candidates, answered)
    return min(kept(distances, weights, ours, answer, rivals) for answer in answers)


def centroid(distances, weights, candidates, opened, answered, own=(), rivals=()):
    return max(
        guaranteed(distances, weights, (*own, *sites), candidates, answered, rivals)
        for sites in combinations(candidates, opened)
    )


def median_cost(costs, ceiling, sites):
    return sum(min(top, *(costs[site][c] for site in sites)) for c, top in enumerate(ceiling))


def huff_share(distances, weights, sizes, ours, rivals, decay):
    def pull(sites, customer):
        return sum(sizes[site] / max(distances[site][customer], 1e-9) ** decay for site in sites)

    return sum(
        weight * pull(ours, customer) / pull([*ours, *rivals], customer)
        for customer, weight in enumerate(weights)
    )


def huff_taken(pulls, weights, sites):
    totals = [sum(pulls[site][customer] for site in sites) for customer in range(len(weights))]
    return sum(weight * total / (1 + total) for weight, total in zip(weights, totals, strict=True))


def square_weights(discs, x, y, half):
    """The weight of the discs that coverage a square, that touch it, and that hold its centre."""
    sure = bound = sample = 0
    for centre_x, centre_y, radius, weight in zip(*discs, strict=True):
        centre = centre_x, centre_y
        corners = [(x + a * half, y + b * half) for a in (-1, 1) for b in (-1, 1)]
        closest = min(max(centre_x, x - half), x + half), min(max(centre_y, y - half), y + half)
        sure += weight * all(math.dist(corner, centre) < radius for corner in corners)
        bound += weight * (math.dist(closest, centre) < radius)
        sample += weight * (math.dist((x, y), centre) < radius)
    return sure, bound, sample


def first_exit(discs, point, direction):
    """How far a ray stays inside all the discs, by bisection."""
    near, far = 0.0, 1e3
    for _ in range(60):
        middle = (near + far) / 2
        end = point + middle * direction
        inside = all(
            math.dist(end, (x, y)) < radius for x, y, radius, _ in zip(*discs, strict=True)
        )
        near, far = (middle, far) if inside else (near, middle)
    return near


def won_at(point, customers, rivals):
    """The customers whom a point wins, in exact arithmetic."""

    def squared(a, b):
        return (Fraction(a[0]) - Fraction(b[0])) ** 2 + (Fraction(a[1]) - Fraction(b[1])) ** 2

    return {
        number
        for number, customer in enumerate(customers)
        if squared(customer, point) < min(squared(customer, rival) for rival in rivals)
    }


def faces(customers, rivals, box=None):
    """Every set of customers that some point (of a box) wins.

    Between two neighbouring x at which circles cross, begin, end or meet the box, the circles keep
    their order from bottom to top. So one point between each two in each such slab meets
    every face.
    """
    centres = np.array(customers, float)
    radii = np.array([min(math.dist(c, rival) for rival in rivals) for c in customers])
    left, bottom, right, top = box or (-1e3, -1e3, 1e3, 1e3)
    cuts = [left, right, *(centres[:, 0] - radii), *(centres[:, 0] + radii)]
    for (a, r), (b, s) in combinations(zip(centres, radii, strict=True), 2):
        if 0 < (apart := math.dist(a, b)) <= r + s + 1e-9:
            along = (apart**2 + r**2 - s**2) / (2 * apart)
            aside = math.sqrt(max(r**2 - along**2, 0))
            step = (b - a) / apart
            cuts += [a[0] + along * step[0] + side * aside * step[1] for side in (-1, 1)]
    for y in (bottom, top):
        cuts += _crossings(centres[:, ::-1], radii, y)
    found = {frozenset()}
    for x in _between(cuts, left, right):
        for y in _between([bottom, top, *_crossings(centres, radii, x)], bottom, top):
            found.add(frozenset(np.flatnonzero(np.hypot(*(centres - (x, y)).T) < radii - 1e-11)))
    return [face for face in found if not any(face < other for other in found)]


def _crossings(centres, radii, x):
    squares = radii**2 - (centres[:, 0] - x) ** 2
    middles, halves = centres[squares >= 0, 1], np.sqrt(squares[squares >= 0])
    return [*(middles - halves), *(middles + halves)]


def _between(values, low, high):
    values = np.unique([value for value in values if low <= value <= high])
    return (values[1:] + values[:-1]) / 2
