from dataclasses import dataclass
from fractions import Fraction

import numpy as np
import pytest

from outplay import SearchResult
from outplay.core.result import status_of
from outplay.core.search import Search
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
    claims = Claims(Search(None))
    claims.test(True, "a")
    claims.skip("b")
    assert claims.verdict().valid
    claims.test(False, "c", "found d")
    assert claims.verdict().to_dict() == {
        "read": {},
        "valid": False,
        "proved": False,
        "missing": ["b"],
        "tolerance": None,
        "verified": ["a"],
        "not_verified": ["b"],
        "failed": ["c: found d"],
    }


@pytest.mark.parametrize(
    ("steps", "status", "summary"),
    [
        ("test", None, "Proved."),
        ("test note", None, "Proved."),
        ("test proves", "optimal", "Proved."),
        ("test", "optimal", "Consistent, but not proved. Missing: a proof that it is optimal."),
        ("proves skip", "optimal", "Consistent, but not proved. Missing: the claim."),
        ("proves", "bounded", "Consistent, but not proved. Missing: a proof of the optimum"),
        ("note", None, "Consistent, but not proved."),
    ],
)
def test_a_result_is_proved_only_if_all_behind_its_status_is(steps, status, summary):
    claims = Claims(Search(None))
    for step in steps.split():
        getattr(claims, step)(*[True, "the claim"][step in ("skip", "note") :])
    assert claims.verdict(status).summary.startswith(summary)
    claims.tolerance = 5
    claims.test(False, "another")
    assert claims.verdict(status).summary == "Not valid. It claims a tolerance of 5."
