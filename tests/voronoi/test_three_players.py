"""The proof for three selfish players on the disc: its arithmetic, its boxes and its claims."""

import json
import math
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import outplay
from outplay import voronoi
from outplay.core.jit import kernel
from outplay.core.search import Deadline
from outplay.voronoi._check.three import affine as af
from outplay.voronoi._check.three import proof, shares
from outplay.voronoi._check.three.answers import (
    ALL_ANSWERS,
    Outcomes,
    possible_answers,
    third_secures,
)
from tests.naive.voronoi_whole_board import three_shares
from tests.voronoi.cases import seeds

widths = st.sampled_from([0, 1e-6, 1e-3, 0.01, 0.05, 0.2])


@kernel
def operations(a, b):
    exact = af.add(a, b), af.mul(a, b), af.square(a), af.positive_part(a), af.inverse(b)
    return exact, (af.root(a), *af.direction(a))


@kernel
def enclosed(near, far, distance, angle):
    at = shares.Position(near, far, distance, angle)
    cell, there = shares.third_cell(at), shares.third_cell(shares.centre_of(at))
    slopes = shares.third_slopes(cell)
    found = shares.near_share(at, cell, there), shares.third_share(at, slopes, there)
    return cell.known, found, (slopes.distance, slopes.angle)


def middle(form, symbols):
    return Fraction(form[0]) + sum(map(Fraction.__mul__, map(Fraction, form[1:5]), symbols))


def holds(form, symbols, value, slack=0):
    return abs(middle(form, symbols) - Fraction(value)) <= Fraction(form[5]) + Fraction(slack)


def corner(rng):
    """Values of the symbols, most often at their ends."""
    return [Fraction(each) for each in rng.uniform(-2, 2, 4).clip(-1, 1)]


def on_disc(rng):
    return complex(math.sqrt(rng.random()) * np.exp(2j * np.pi * rng.random()))


@settings(max_examples=200)
@given(seeds, widths)
def test_a_form_holds_the_exact_result(rng, width):
    a, b = (
        (centre, *width * rng.uniform(-1, 1, 4), width * rng.random())
        for centre in (rng.normal() * rng.choice([1, width]), 1.1 + rng.random())
    )
    symbols = corner(rng)
    x, y = (middle(form, symbols) + int(rng.choice([-1, 1])) * Fraction(form[5]) for form in (a, b))
    exact, rounded = operations(a, b)
    for form, value in zip(exact, (x + y, x * y, x * x, max(x, 0), 1 / y), strict=True):
        assert holds(form, symbols, value)
    for form, value in zip(rounded, (math.sqrt(max(x, 0)), math.cos(x), math.sin(x)), strict=True):
        assert holds(form, symbols, value, 1e-15)


@settings(max_examples=250)
@given(seeds, widths, st.booleans())
def test_the_shares_and_slopes_over_a_box_hold_the_twins(rng, width, beside):
    near, far, distance = on_disc(rng), on_disc(rng), 0 if beside else width + rng.random()
    centres = near.real, near.imag, far.real, far.imag, distance, rng.uniform(0, 6.3)
    forms = [(each, *width * rng.uniform(-1, 1, 4) / 4, 0.0) for each in map(float, centres)]
    forms[4] = (0.0,) * 6 if beside else forms[4]
    known, found, slopes = enclosed(tuple(forms[:2]), tuple(forms[2:4]), *forms[4:])
    symbols = corner(rng)
    x, y, u, v, *move = (float(middle(form, symbols)) for form in forms)

    def twin(move):
        return three_shares(complex(x, y), complex(u, v), *move)

    if known:
        for form, share in zip(found, twin(move), strict=True):
            assert holds(form, symbols, share, 1e-12)
        for form, step in zip(slopes, 1e-5 * np.eye(2), strict=True):
            rise = twin(move + step)[1] - twin(move)[1]
            apart = abs(complex(x - u, y - v) + move[0] * np.exp(1j * move[1]))
            assert holds(form, symbols, rise * np.pi / 1e-5, 1e-3 / apart**2)
        assert width > 1e-6 or found[1][5] < 1e-6


@settings(max_examples=40)
@given(seeds, st.sampled_from([0, 1e-4, 0.01, 0.05]))
def test_the_proved_reply_is_never_ruled_out(rng, width):
    radius, second = 0.1 + 0.8 * rng.random(), 0.55 * on_disc(rng) + 0.35
    box = np.array([radius, second.real, second.imag])[:, None] + [-width, width]
    r, x, y = box[range(3), rng.integers(0, 2, 3)]
    best = voronoi.reply([(-r, 0), (x, y)], tolerance=1e-9, workers=1)
    secured, _ = third_secures(box[None])[0]
    assert secured <= best.upper
    assert width > 1e-4 or secured > best.value - 0.01
    first, share, _ = voronoi.score([(-r, 0), (x, y), best.site]).shares
    box[0] = r
    narrow = Outcomes(first + 1e-4, share - 1e-4, share + 1e-4)
    assert len(possible_answers(box, ALL_ANSWERS, narrow, max(2 * width, 1e-3)))
    if not width:
        assert not len(possible_answers(box, ALL_ANSWERS, Outcomes(1.0, 0.0, share - 1e-3), 1e-3))


@pytest.mark.parametrize(("needed", "holds"), [(0.2675, True), (0.26756, False)])
def test_the_third_secures_what_a_conspiracy_leaves_and_no_more(needed, holds):
    assert proof._third_exceeds(proof._second_sites(0.4, 0.45), needed, Deadline()) == holds


@pytest.fixture
def found(saved):
    return json.loads((saved / "voronoi" / "three.json").read_text(encoding="utf-8"))


def verdict(document, tmp_path, **options):
    (tmp_path / "a.json").write_text(json.dumps(document))
    return outplay.verify(tmp_path / "a.json", **options)


def test_a_check_that_is_stopped_proves_nothing(found, tmp_path):
    stopped = verdict(found, tmp_path, time_limit=0)
    assert (stopped.valid, stopped.proved) == (True, False)


@pytest.mark.slow
@pytest.mark.parametrize(("tolerance", "status"), [(1e-6, "bounded"), (0.01, "optimal")])
def test_the_status_follows_the_tolerance(tolerance, status):
    found = voronoi.solve(3, tolerance=tolerance, time_limit=None)
    checked = outplay.verify(found)
    assert (found.status, checked.valid, checked.proved) == (status, True, status == "optimal")


def with_line(found, sites):
    """Another line, with floors about its own shares."""
    totals = np.array(voronoi.score(sites).shares)
    floors = totals - found["totals"] + found["proof"]["floors"]
    found["proof"]["answered"] += totals[1] - found["totals"][1]
    found |= {"sites": sites, "shares": totals.tolist(), "totals": totals.tolist()}
    with_floors(found, floors.tolist())


def with_floors(found, floors):
    found["proof"]["floors"] = floors
    found["bounds"] = proof.Proof(0, floors, 0, []).bounds


def searched(radius):
    """The best line along the diameter, which the second would leave if the radius is small."""
    second = 0.41578 + (0.447 - radius) / 3 + 2e-5
    return [(-radius, 0), (second, 0), ((radius - second) / 2, 0)]


FORGERIES = {
    "a first site too far out": lambda found: with_line(found, searched(0.46)),
    "a first site too far in": lambda found: with_line(found, searched(0.4466)),
    "the third's floor": lambda found: with_floors(
        found, [*found["proof"]["floors"][:2], found["totals"][2]]
    ),
    "the bounds": lambda found: found["bounds"][0].__setitem__(1, found["totals"][0]),
    "the tolerance": lambda found: found["problem"].update(tolerance=0.5),
    "the last answer cut": lambda found: found["proof"]["answers"].pop(),
    "half the answers cut": lambda found: found["proof"]["answers"].__delitem__(slice(0, -1, 2)),
    "an answer's floor": lambda found: found["proof"]["answers"][-1].update(floor=0.45),
    "an answer off the board": lambda found: found["proof"]["answers"][0].update(site=[1, 0.1]),
    "the second's own floor": lambda found: found["proof"].update(answered=0.4),
    "a turned line": lambda found: found.update(sites=[(y, x) for x, y in found["sites"]]),
    "a site already placed": lambda found: found["problem"].update(sites=found["sites"][:1]),
}


@pytest.mark.parametrize("forgery", FORGERIES)
def test_a_forged_proof_is_not_valid(forgery, found, tmp_path):
    FORGERIES[forgery](found)
    assert not verdict(found, tmp_path).valid


def test_the_first_players_floor_is_tested_against_every_second_site():
    """At 0.4466 the second does better off the diameter, which leaves the first 16%."""
    outcomes = Outcomes(first_at_most=0.36, second_at_least=0.3638)
    boxes = (np.array([(r, r), (0, 1 / 16), (0.75, 0.8125)]) for r in (0.4466, 0.447))
    assert [proof._rules_out(box, outcomes, Deadline()) for box in boxes] == [False, True]


def test_bounds_without_their_proof_are_not_proved(found, tmp_path):
    found = verdict(found | {"proof": None}, tmp_path)
    assert (found.valid, found.proved) == (True, False)
