"""How a proof is saved: trees of boxes, under a digest of the claim that they prove.

A tree lists its nodes in preorder. 0 is a leaf. Any other node is `castle + castles * count`, and
cuts its box in two: first where the castle has at least `count` soldiers, then where it has fewer.
"""

import hashlib
from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from outplay.core.arrays import Array
from outplay.files.packing import omitted, pack

TOLERANCE = 1e-7
_USUAL_WORTH = 100


def default_tolerance(objective: str, castles: Sequence[Fraction]) -> float:
    """The gap between an equilibrium's bounds that counts as optimal, unless another is given."""
    worth = sum(map(float, castles)) if objective == "points" else 0
    return TOLERANCE * max(worth / _USUAL_WORTH, 1)


def node_type(soldiers: int, castles: int) -> np.dtype[Any]:
    """The narrowest unsigned integers that hold any node."""
    return np.min_scalar_type((soldiers + 1) * castles)


def digest(terms: Sequence[object], numbers: Sequence[ArrayLike], trees: Sequence[str]) -> str:
    """Ties packed `trees` to a problem and its bounds. It shows accidents, and proves nothing."""
    whole = hashlib.sha256(" ".join(map(str, [*terms, *trees])).encode())
    for each in numbers:
        whole.update(hashlib.sha256((np.asarray(each, "<f8") + 0.0).tobytes()).digest())
    return whole.hexdigest()


def saved_proof(
    terms: Sequence[object], numbers: Sequence[ArrayLike], trees: Sequence[Array | str]
) -> Mapping[str, Any]:
    """The keys for a saved file. In place of a tree may stand the reason that there is none."""
    packed = []
    for tree in trees:
        if isinstance(tree, str):
            return omitted(tree)
        packed.append(pack(tree))
    return {"proof": {"digest": digest(terms, numbers, packed), "trees": packed}}
