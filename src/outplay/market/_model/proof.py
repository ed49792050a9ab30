"""What a search and the checker must agree on about a saved proof.

A tree of choices is a table with a row for each node: its parent, its kind, a number, and the
length of its hint. The number is the site that is OPENED or CLOSED, or how many sites a NARROWED
node keeps. A site is a place in the list of candidates that are allowed and not yet taken.

Under the nearest rule a hint is a Lagrange multiplier for each class of customers: those still
to be won whom the same remaining sites would win, in the order of their first members. Under
Huff's rule it is how far each remaining site is open, which sets the tangents.
"""

import hashlib
from typing import Any

import msgspec

NARROWED, OPENED, CLOSED = 0, 1, 2

STRONGEST = 1e15
"""A pull of this many times all the others takes the customer whole."""

PROVED_WITHIN = 3e-9
"""The share of the total weight to which a checker holds a proof, unless weights are whole."""


def digest_of(problem: Any) -> str:
    """Ties a proof to the saved `problem`, however its JSON is laid out."""
    return hashlib.sha256(msgspec.json.encode(problem, order="sorted")).hexdigest()
