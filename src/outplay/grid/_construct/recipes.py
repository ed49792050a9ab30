"""Recipes as JSON: what is saved of a pattern, and the pattern that a saved file means."""

import hashlib
from typing import Any

import numpy as np

from outplay.core.errors import InputError
from outplay.grid._construct.de_bruijn_torus import Lifted, Torus
from outplay.grid._construct.finite_field import ELEMENT_BITS, lane_bits, new_field
from outplay.grid._construct.pseudo_random_array import Folded, prime_power
from outplay.grid._model.grid import Grid, Recipe, Stored
from outplay.grid._model.rules import Rules, Shape
from outplay.grid._model.saved import (
    DIGEST_SIDE,
    SavedFolded,
    SavedLifted,
    SavedPattern,
    SavedStored,
    packed,
    problem_of,
    unpacked,
)


def describe(grid: Grid) -> dict[str, Any]:
    """All that a file needs to draw the pattern again."""
    return {
        "size": str(grid.size),
        "window": str(grid.rules.window),
        "method": grid.recipe.method,
        "problem": problem_of(grid.size, grid.rules),
        "digest": digest_of(grid),
        "recipe": _describe(grid.recipe, grid.rules.bits),
    } | ({} if grid.cell is None else {"cell": grid.cell})


def digest_of(grid: Grid) -> str:
    """SHA-256 of the cells, a byte each; of a folded pattern, of its top-left corner."""
    corner = [min(side, DIGEST_SIDE) for side in grid.size]
    cells = grid.draw(size=corner) if isinstance(grid.recipe, Folded) else grid.cells
    return hashlib.sha256(cells.tobytes()).hexdigest()


def _describe(recipe: Recipe, bits: int) -> dict[str, Any]:
    if isinstance(recipe, Stored):
        return {"kind": "stored", "size": str(recipe.size), "cells": packed(recipe.cells, bits)}
    if isinstance(recipe, Lifted):
        return {
            "kind": "lifted",
            "size": str(recipe.size),
            "transposed": recipe.transposed,
            "top": packed(recipe.top, bits),
            "parent": _describe(recipe.parent, bits),
        }
    assert isinstance(recipe, Folded)
    field = recipe.field
    overflow, generator = field.coefficients(np.array([field.overflow, recipe.generator])).tolist()
    return {
        "kind": "folded",
        "colours": field.prime**recipe.digits,
        "overflow": overflow,
        "generator": generator,
        "fold": recipe.fold,
        "stride": recipe.stride,
    }


def rebuild(saved: SavedPattern) -> Grid:
    """The pattern in a saved recipe. A recipe that has been altered is refused."""
    size, rules = saved.problem.parse()
    recipe: Folded | Torus
    if isinstance(saved.recipe, SavedFolded):
        recipe = _folded(saved.recipe, size, rules)
    else:
        recipe = _torus(saved.recipe, rules.colours, rules.window)
        if recipe.size != (size if isinstance(recipe, Stored) else rules.places(size)):
            raise InputError(f"it does not draw a {size} pattern")
    grid = Grid(size, rules, recipe, saved.cell)
    if digest_of(grid) != saved.digest:
        raise InputError("it no longer draws the pattern that was saved")
    return grid


def _folded(saved: SavedFolded, size: Shape, rules: Rules) -> Folded:
    split, degree = prime_power(saved.colours), len(saved.overflow)
    if split is None or saved.colours > rules.colours:
        raise InputError(f"its colours must be a power of a prime, and at most {rules.colours}")
    (prime, digits), largest = split, max(*saved.overflow, *saved.generator)
    if largest >= prime or not digits <= degree <= ELEMENT_BITS // lane_bits(prime):
        raise InputError(f"its polynomials are not those of a field of degree {degree}")
    field = new_field(prime, saved.overflow)
    recipe = Folded(size, field, field.element(saved.generator), digits, saved.fold, saved.stride)
    if not recipe.proves(rules):
        raise InputError("its windows do not all differ")
    return recipe


def _torus(saved: SavedLifted | SavedStored, colours: int, window: Shape) -> Torus:
    size = saved.shape
    if isinstance(saved, SavedStored):
        return Stored(unpacked(saved.cells, size.area, colours).reshape(size))
    if window.area == 0:
        raise InputError("there are more lifts than the window allows")
    transposed = saved.transposed
    shorter = Shape(window.rows - (not transposed), window.columns - transposed)
    parent = _torus(saved.parent, colours, shorter)
    if size.rows % parent.size.rows or size.columns % parent.size.columns:
        raise InputError(f"a {parent.size} torus does not tile {size}")
    height, length = size.transposed if transposed else size
    return Lifted(parent, colours, transposed, height, unpacked(saved.top, length, colours))
