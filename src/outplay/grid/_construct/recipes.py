"""Recipes as JSON: what is saved of a pattern, and the pattern that a saved file means."""

import hashlib
from typing import Any

import numpy as np

from outplay.files.document import read_document
from outplay.files.node import Node
from outplay.files.source import Source
from outplay.grid._construct.de_bruijn_torus import Lifted, Torus
from outplay.grid._construct.finite_field import ELEMENT_BITS, lane_bits, new_field
from outplay.grid._construct.pseudo_random_array import FOLDS, Folded, prime_power
from outplay.grid._model import limits
from outplay.grid._model.grid import Stored
from outplay.grid._model.rules import Rules, Shape
from outplay.grid._model.saved import (
    DIGEST_SIDE,
    packed,
    problem_of,
    saved_problem,
    saved_shape,
    unpacked,
)
from outplay.grid._pattern import Pattern, Recipe

COMMAND = "grid make"


def describe(pattern: Pattern) -> dict[str, Any]:
    """All that a file needs to draw the pattern again."""
    return {
        "size": str(pattern.size),
        "window": str(pattern.rules.window),
        "method": pattern.recipe.method,
        "problem": problem_of(pattern.size, pattern.rules),
        "digest": digest(pattern),
        "recipe": _describe(pattern.recipe, pattern.rules.bits),
    } | ({} if pattern.cell is None else {"cell": pattern.cell})


def digest(pattern: Pattern) -> str:
    """SHA-256 of the cells, a byte each; of a folded pattern, of its top-left corner."""
    size = pattern.size
    if isinstance(pattern.recipe, Folded):
        size = Shape(min(size.rows, DIGEST_SIDE), min(size.columns, DIGEST_SIDE))
    return hashlib.sha256(pattern.draw(size=size).tobytes()).hexdigest()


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


def load(recipe: bytes | str) -> Pattern:
    """The pattern in the contents of a recipe file."""
    name = "the recipe"
    source = Source.from_text(recipe, name) if isinstance(recipe, str) else Source(name, recipe)
    return saved_pattern(read_document(source, COMMAND))


def saved_pattern(document: Node) -> Pattern:
    """The pattern in a saved recipe. A recipe that has been altered is refused."""
    size, rules = saved_problem(document["problem"])
    node = document["recipe"]
    recipe: Recipe
    if node["kind"].text("folded", "lifted", "stored") == "folded":
        recipe = _folded(node, size, rules)
    else:
        recipe = _torus(node, rules.colours, rules.window)
        if recipe.size != (size if isinstance(recipe, Stored) else rules.places(size)):
            node.fail(f"it does not draw a {size} pattern")
    cell = document["cell"].number(0.001, 10_000) if "cell" in document else None
    pattern = Pattern(size, rules, recipe, cell)
    if digest(pattern) != document["digest"].text():
        node.fail("it no longer draws the pattern that was saved")
    return pattern


def _folded(node: Node, size: Shape, rules: Rules) -> Folded:
    prime, digits = prime_power(node["colours"].whole(2, rules.colours)) or node["colours"].fail(
        "expected a power of a prime"
    )
    degree = len(node["overflow"].items())
    if not digits <= degree <= ELEMENT_BITS // lane_bits(prime):
        node["overflow"].fail(f"no field of degree {degree} is used")
    overflow, generator = (
        [digit.whole(0, prime - 1) for digit in node[key].items(degree)]
        for key in ("overflow", "generator")
    )
    field, stride = new_field(prime, overflow), node["stride"].whole(0, 2 * limits.SIDE.most)
    recipe = Folded(
        size, field, field.element(generator), digits, node["fold"].text(*FOLDS), stride
    )
    if not recipe.proves(rules):
        node.fail("its windows do not all differ")
    return recipe


def _torus(node: Node, colours: int, window: Shape) -> Torus:
    size = saved_shape(node["size"])
    limits.CELLS.enforce(size.area, place=node.place)
    if node["kind"].text("lifted", "stored") == "stored":
        return Stored(unpacked(node["cells"], size.area, colours).reshape(size))
    transposed = node["transposed"].flag()
    shorter = Shape(window.rows - (not transposed), window.columns - transposed)
    if window.area == 0:
        node.fail("there are more lifts than the window allows")
    parent = _torus(node["parent"], colours, shorter)
    if size.rows % parent.size.rows or size.columns % parent.size.columns:
        node.fail(f"a {parent.size} torus does not tile {size}")
    height, length = size.transposed if transposed else size
    return Lifted(parent, colours, transposed, height, unpacked(node["top"], length, colours))
