"""Small random markets, full of ties."""

import numpy as np
from hypothesis import strategies as st

from outplay.market._discrete.lagrangian import coverage_of_sets

randoms = st.integers(0, 2**32).map(np.random.default_rng)


def some_weights(random, count):
    """All alike, whole with zeros among them, or not whole."""
    kinds = (np.ones(count), random.integers(0, 9, count) * 1.0, random.random(count))
    return kinds[random.integers(3)]


def some_coverage(random, sites=12, customers=40):
    density = random.uniform(0.05, 0.4)
    sets = [np.flatnonzero(random.random(customers) < density) for _ in range(sites)]
    weights = some_weights(random, customers)
    coverage = coverage_of_sets([members.astype(np.uint32) for members in sets], weights)
    return coverage, [set(members.tolist()) for members in sets], weights.tolist()


def some_roads(random, sites, customers):
    """`distances[site, customer]`."""
    return random.integers(0, random.choice([4, 12, 1000]), (sites, customers)) * 1.0


def town(seed, customers, sites):
    """Weighted customers, and sites, in the unit square."""
    random = np.random.default_rng(seed)
    people = np.column_stack([random.random((customers, 2)), random.integers(1, 50, customers)])
    return people, random.random((sites, 2))


def numbers(sites):
    return [int(site.id) for site in sites]
