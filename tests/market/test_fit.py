"""Huff's rule from observed flows."""

import json

import numpy as np
import pytest

import outplay
from outplay import InputError, Source, market


def survey(seed=0, kind="power", trips=None):
    """Flows under a decay of 1.5 and a power of size of 0.8: exact, or of so many `trips`."""
    random = np.random.default_rng(seed)
    far, sizes = random.uniform(1, 4, (12, 5)), random.uniform(500, 3000, 5)
    pulls = sizes**0.8 * (far**-1.5 if kind == "power" else np.exp(-1.5 * far))
    chances = pulls / pulls.sum(axis=1, keepdims=True)
    zone, site = np.indices(far.shape).reshape(2, -1)
    flows = random.multinomial(trips, chances) if trips else chances
    return {
        "zone": zone,
        "site": site,
        "km": far.ravel(),
        "sqm": sizes[site],
        "trips": flows.ravel(),
    }


@pytest.mark.parametrize("method", ["likelihood", "mci"])
@pytest.mark.parametrize("kind", ["power", "exponential"])
def test_exact_flows_give_their_parameters_and_a_forgery_is_caught(method, kind):
    found = market.fit(survey(kind=kind), method=method, decay_kind=kind)
    assert (found.decay, found.size_power, found.r_squared) == pytest.approx((1.5, 0.8, 1))
    assert outplay.verify(found).proved
    forged = json.loads(found.to_bytes(".json")) | {"decay": 1.501}
    assert not outplay.verify(Source.from_text(json.dumps(forged))).valid


@pytest.mark.slow
@pytest.mark.parametrize("money", [1, 23.7])
def test_the_intervals_cover_as_often_as_they_say_in_any_unit(money):
    tables = (survey(seed, trips=60) for seed in range(150))
    fits = [market.fit(table | {"trips": table["trips"] * money}) for table in tables]
    for name, true in (("decay", 1.5), ("size_power", 0.8)):
        covered = np.mean([fit.intervals[name][0] < true < fit.intervals[name][1] for fit in fits])
        assert 0.9 < covered < 0.995


def test_flows_that_identify_nothing_are_named():
    table = survey()
    nearest = (table["km"].reshape(12, 5) == table["km"].reshape(12, 5).min(1)[:, None]).ravel()
    for change, message in (
        ({"sqm": np.full(60, 900)}, r'power of size.*`attractiveness="none"`'),
        ({"km": table["zone"] + 1}, r"the decay.*`distance`"),
        ({"km": table["sqm"] / 100}, "in step"),
        ({"trips": 9 * nearest}, "nearest site"),
        ({"trips": np.zeros(60)}, "every flow is 0"),
        ({"trips": -table["trips"]}, "row 0: the flow"),
        ({"zone": table["zone"] // 2}, "already in row 0"),
    ):
        with pytest.raises(InputError, match=message):
            market.fit(table | change)


def test_a_saved_fit_is_given_to_another_command(cli, examples, same_saved, tmp_path):
    town = examples / "market"
    found = market.fit(town / "layers" / "survey.csv")
    same_saved(found, "market", "fit", town / "layers" / "survey.csv", endings=(".json", ".csv"))
    found.save(tmp_path / "huff.json")
    files = {role: town / f"{role}.csv" for role in ("customers", "rivals", "own")}
    words = [f"--{role}={path}" for role, path in files.items()]
    scored = cli("market", "score", *words, "--fit", tmp_path / "huff.json", "--json").json
    by_hand = market.score(**files, rule="huff", decay=found.decay, size_power=found.size_power)
    assert scored["value"] == by_hand.value == market.score(**files, decay=found).value


@pytest.mark.parametrize(
    ("flow", "method", "figures"),
    [
        ("trips", "mci", (1.24431, 0.9413)),
        ("spend", "mci", (2.37877, 2.04092)),
        ("trips", "likelihood", (0.97772, 1.06876)),
    ],
)
def test_karlsruhe(data, flow, method, figures):
    columns = {"distance": "d_time", "attractiveness": "salesarea_qm"}
    path = data / "location" / "karlsruhe" / "flows.csv"
    found = market.fit(path, flow, method=method, columns=columns)
    assert (found.decay, found.size_power) == pytest.approx(figures, abs=1e-5)
