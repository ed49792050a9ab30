import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from outplay import grid, verify
from outplay.core.search import Search
from outplay.grid._check.counts import count_kinds, count_patterns, has_pattern, too_few_windows
from outplay.grid._check.windows import are_patterns
from outplay.grid._model.rules import Rules, Shape
from outplay.grid._model.saved import problem_of
from tests.naive import grid as naive
from tests.proofs.forging import altered, called_optimal, is_proved, saved_form, verdict


@st.composite
def problems(draw, colourings):
    size = Shape(draw(st.integers(1, 5)), draw(st.integers(2, 5)))
    colours = draw(st.sampled_from([q for q in (2, 3, 4) if q == 2 or q**size.area <= colourings]))
    assume(colours**size.area <= colourings)
    window = Shape(*(draw(st.integers(1, min(side, 3))) for side in size))
    flags = draw(st.booleans()), draw(st.booleans())
    return size, Rules(window, colours, *flags, draw(st.sampled_from([1, 1, 2, 3])))


@given(problems(1024))
def test_counts_are_those_of_trying_every_colouring(problem):
    (size, rules), search = problem, Search(None, 1)
    found = naive.patterns(size, **vars(rules))
    assert count_patterns(size, rules, search) == len(found)
    assert has_pattern(size, rules, search) == bool(found)
    kinds = (naive.kinds(found, rules.window, rules.colours, rules.torus, r) for r in (False, True))
    assert count_kinds(size, rules, len(found), search) == tuple(kinds)


@given(problems(2**22))
def test_every_exact_count_is_proved(problem):
    size, rules = problem
    assert verify(grid.count(size, **vars(rules), symmetry=True)).summary == "Proved."


@given(problems(2**25), st.integers(1, 9), st.integers(1, 300))
def test_counting_rules_out_just_what_make_says_it_does(problem, distance, more):
    size, rules = problem
    rules = Rules(rules.window, rules.colours, rules.torus, rules.turns, distance)
    size = Shape(size.rows, size.columns + more % (1 + more // 3))
    assert too_few_windows(size, rules) == (rules.places(size).area > rules.capacity)


def test_an_altered_count_is_not_proved():
    document = saved_form(grid.count("4x5", symmetry=True))
    for change in (-1, 1, 10**30):
        count = document["count"] + change
        assert not verdict(called_optimal(document, count, count=count, exact=str(count))).valid
        for key in ("up_to_symmetry", "up_to_symmetry_and_colours", "upper", "count"):
            assert not is_proved(document | {key: document[key] + change})
    for path, value in {"problem.turns": True, "problem.colours": 3, "size": "5x5"}.items():
        assert not is_proved(altered(document, path, value))


def impossible(size, rules):
    shapes = {"size": str(size), "window": str(rules.window), "problem": problem_of(size, rules)}
    return {"format": 1, "command": "grid make", "status": "impossible"} | shapes


@pytest.mark.parametrize(
    ("size", "torus", "way"), [((6, 6), False, "counting"), ((2, 8), True, "every colouring")]
)
def test_impossible_is_proved(size, torus, way):
    assert grid.make(size, "2x2", torus=torus).status == "impossible"
    found = verdict(impossible(Shape(*size), Rules(Shape(2, 2), torus=torus)))
    assert found.proved
    assert way in found.verified[-1]


def test_what_is_possible_is_not_proved_impossible():
    assert not verdict(impossible(Shape(5, 5), Rules(Shape(2, 2)))).valid
    assert not verdict(saved_form(grid.make("5x5", "2x2")) | {"status": "impossible"}).valid


@given(problems(2**25), st.integers(0, 2**32 - 1))
def test_windows_are_told_apart_as_by_comparing_them(problem, seed):
    size, rules = problem
    grids = np.random.default_rng(seed).integers(rules.colours, size=(8, *size), dtype=np.uint8)
    expected = [naive.is_pattern(naive.as_rows(cells), **_but_colours(rules)) for cells in grids]
    assert are_patterns(grids, rules).tolist() == expected


def _but_colours(rules):
    return {name: value for name, value in vars(rules).items() if name != "colours"}
