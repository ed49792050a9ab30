"""Sizes, rules, cells and recipes as saved files spell them. docs/grid-methods.md explains them."""

import base64
from typing import Annotated, Any, Literal

import numpy as np
from msgspec import Meta, Struct

from outplay.core.errors import InputError
from outplay.grid._model import limits
from outplay.grid._model.rules import Cells, Rules, Shape, as_shape

DIGEST_SIDE = 1000
"""A folded pattern's digest is of its top-left corner, this many cells a side."""

Polynomial = Annotated[list[Annotated[int, Meta(ge=0, lt=36)]], Meta(min_length=1, max_length=64)]


class Problem(Struct):
    size: str
    window: str
    colours: int
    torus: bool
    turns: bool
    distance: int

    def parse(self) -> tuple[Shape, Rules]:
        size = as_shape(self.size, "size")
        rules = Rules.of(self.window, self.colours, self.torus, self.turns, self.distance)
        rules.require_fit(size)
        return size, rules


class _Listed(Struct, tag_field="kind"):
    size: str

    @property
    def shape(self) -> Shape:
        shape = as_shape(self.size, "size")
        limits.CELLS.enforce(shape.area)
        return shape


class SavedStored(_Listed, tag="stored"):
    cells: bytes


class SavedLifted(_Listed, tag="lifted"):
    transposed: bool
    top: bytes
    parent: "SavedLifted | SavedStored"


class SavedFolded(Struct, tag_field="kind", tag="folded"):
    colours: Annotated[int, Meta(ge=2, le=limits.COLOURS.most)]
    overflow: Polynomial
    generator: Polynomial
    fold: Literal["rows", "columns", "diagonal"]
    stride: Annotated[int, Meta(ge=0, le=2 * limits.SIDE.most)]

    def __post_init__(self) -> None:
        if len(self.generator) != len(self.overflow):
            raise ValueError("generator and overflow differ in length")


class SavedPattern(Struct):
    size: str
    window: str
    problem: Problem
    digest: str
    recipe: SavedFolded | SavedLifted | SavedStored
    cell: Annotated[float, Meta(ge=0.001, le=10_000)] | None = None


def problem_of(size: Shape, rules: Rules) -> dict[str, Any]:
    """The `problem` of a saved file."""
    return {"size": str(size)} | vars(rules) | {"window": str(rules.window)}


def packed(cells: Cells, bits: int) -> str:
    digits = np.unpackbits(cells.reshape(-1, 1), axis=1, count=bits, bitorder="little")
    return base64.b64encode(np.packbits(digits, bitorder="little").tobytes()).decode()


def unpacked(data: bytes, count: int, colours: int) -> Cells:
    """`count` cells from their bits, lowest first."""
    bits = (colours - 1).bit_length()
    if len(data) != (count * bits + 7) // 8:
        raise InputError(f"expected {count:,} cells")
    digits = np.unpackbits(np.frombuffer(data, np.uint8), count=count * bits, bitorder="little")
    cells: Cells = np.packbits(digits.reshape(-1, bits), axis=1, bitorder="little").ravel()
    if cells.max() >= colours:
        raise InputError(f"a cell's colour is past {colours - 1}")
    return cells
