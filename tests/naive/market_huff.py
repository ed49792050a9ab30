"""Huff's rule and its leader's problem, by their definitions."""

import math
from itertools import combinations


def pulls(
    distances, sizes, decay, decay_kind="power", size_power=1, min_distance=0, limit=math.inf
):
    """`pulls[site][customer]`."""

    def pull(distance, size):
        if distance > limit or distance == math.inf:
            return 0.0
        distance = max(distance, min_distance)
        fall = distance**-decay if decay_kind == "power" else math.exp(-decay * distance)
        return size**size_power * fall

    return [[pull(d, size) for d in row] for row, size in zip(distances, sizes, strict=True)]


def held(pulls, weights, ours, theirs):
    total = 0.0
    for customer, weight in enumerate(weights):
        our, their = (sum(pulls[site][customer] for site in sites) for sites in (ours, theirs))
        total += weight * our / (our + their) if our else 0.0
    return total


def guaranteed(pulls, weights, plan, free, answered, own=(), rivals=()):
    rest = [site for site in free if site not in plan]
    return min(
        held(pulls, weights, (*own, *plan), (*rivals, *answer))
        for answer in combinations(rest, min(answered, len(rest)))
    )


def best_plan(pulls, weights, free, opened, answered, own=(), rivals=()):
    return max(
        guaranteed(pulls, weights, plan, free, answered, own, rivals)
        for plan in combinations(free, opened)
    )
