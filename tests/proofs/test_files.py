"""Files that were saved or forged before results had proofs."""

import json
from pathlib import Path

import pytest

import outplay
from tests.proofs.forging import altered, verdict

OPTIMA = [
    *("tournament/solve", "tournament/solve-fixed", "grid/count"),
    *("voronoi/reply", "voronoi/conspiracy", "voronoi/selfish"),
    *("guess/solve", "guess/solve-small", "guess/reply"),
]


@pytest.mark.parametrize("name", OPTIMA)
def test_an_old_optimum_is_solved_again(cli, saved, name):
    assert cli("check", saved / f"{name}.json").out.startswith("Proved")


@pytest.mark.parametrize("name", ["tournament/solve-policy", "guess/reply-simulated"])
def test_what_claims_no_optimum_is_consistent_but_not_proved(saved, name):
    found = outplay.verify(saved / f"{name}.json")
    assert (found.valid, found.proved) == (True, False)


@pytest.mark.parametrize("name", ["grid-count-big", "tournament", "voronoi-reply"])
def test_a_forged_file_is_not_valid(cli, name):
    ran = cli("check", Path(__file__).with_name("forged") / f"{name}.json")
    assert (ran.status, ran.out[:9]) == (1, "Not valid")


@pytest.mark.parametrize("name", ["reply", "conspiracy"])
def test_an_old_file_cannot_show_that_a_loose_tolerance_was_asked_for(saved, name):
    document = json.loads((saved / "voronoi" / f"{name}.json").read_text())
    found = verdict(altered(document, "problem.tolerance", 0.5))
    assert (found.proved, found.tolerance) == (False, 0.5)


@pytest.mark.parametrize("name", [name for name in OPTIMA if name != "guess/solve"])
def test_a_check_that_is_stopped_proves_nothing_and_finds_no_fault(saved, name):
    control = outplay.Control()
    control.stop()
    found = outplay.verify(saved / f"{name}.json", control=control)
    assert (found.valid, found.proved) == (True, False)
