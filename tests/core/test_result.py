from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from outplay import SearchResult
from outplay.core.result import status_of
from outplay.files.verdict import Claims


@dataclass(frozen=True, kw_only=True)
class Found(SearchResult[Fraction]):
    names: tuple[str, ...]
    cells: np.ndarray
    _hidden: int = 0


HALF = Fraction(1, 2)
FOUND = Found(
    value=HALF, lower=HALF, upper=Fraction(1), status="bounded", names=("<b>",), cells=np.ones(1)
)


def test_a_result_turns_into_plain_data():
    assert FOUND.to_dict() == {
        "read": {},
        "value": 0.5,
        "lower": 0.5,
        "upper": 1,
        "status": "bounded",
        "names": ["<b>"],
        "cells": [1.0],
        "exact": "1/2",
    }


def test_names_stay_text_in_a_notebook():
    assert "&lt;b&gt;" in FOUND._repr_html_()


def test_only_bounds_that_meet_are_optimal():
    assert (status_of(1, 1), status_of(1, 2), status_of(1, 2, 1)) == (
        "optimal",
        "bounded",
        "optimal",
    )


def test_one_false_claim_makes_a_verdict_invalid():
    claims = Claims()
    claims.test(True, "a")
    claims.skip("b")
    assert claims.verdict().valid
    claims.test(False, "c", "found d")
    assert claims.verdict().to_dict() == {
        "read": {},
        "valid": False,
        "verified": ["a"],
        "not_verified": ["b"],
        "failed": ["c: found d"],
    }
