"""Sizes, rules and cells as saved files spell them."""

import base64
import binascii
from typing import Any

import numpy as np

from outplay.core.errors import InputError
from outplay.files.node import Node
from outplay.grid._model.rules import Cells, Rules, Shape, as_shape

DIGEST_SIDE = 1000
"""A folded pattern's digest is of its top-left corner, this many cells a side."""


def problem_of(size: Shape, rules: Rules) -> dict[str, Any]:
    """The `problem` of a saved file."""
    return {"size": str(size)} | vars(rules) | {"window": str(rules.window)}


def packed(cells: Cells, bits: int) -> str:
    digits = np.unpackbits(cells.reshape(-1, 1), axis=1, count=bits, bitorder="little")
    return base64.b64encode(np.packbits(digits, bitorder="little").tobytes()).decode()


def unpacked(node: Node, count: int, colours: int) -> Cells:
    """`count` cells, saved as base 64 of their bits, lowest first."""
    bits = (colours - 1).bit_length()
    try:
        data = base64.b64decode(node.text().encode("ascii", "replace"), validate=True)
    except binascii.Error:
        node.fail("expected base 64")
    if len(data) != (count * bits + 7) // 8:
        node.fail(f"expected {count:,} cells")
    digits = np.unpackbits(np.frombuffer(data, np.uint8), count=count * bits, bitorder="little")
    cells: Cells = np.packbits(digits.reshape(-1, bits), axis=1, bitorder="little").ravel()
    if cells.max() >= colours:
        node.fail(f"a cell's colour is past {colours - 1}")
    return cells


def saved_shape(node: Node) -> Shape:
    text = node.text()
    try:
        return as_shape(text, "a size")
    except InputError as error:
        node.fail(str(error))


def saved_problem(problem: Node) -> tuple[Shape, Rules]:
    size, window = saved_shape(problem["size"]), saved_shape(problem["window"])
    colours, distance = problem["colours"].whole(), problem["distance"].whole()
    torus, turns = problem["torus"].flag(), problem["turns"].flag()
    try:
        rules = Rules.of(window, colours, torus, turns, distance)
        rules.require_fit(size)
    except InputError as error:
        problem.fail(str(error))
    return size, rules
