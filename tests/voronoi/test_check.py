import base64
import copy
import json
import zlib
from contextlib import suppress
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from outplay import Source, verify, voronoi
from outplay.core.errors import OutplayError
from outplay.voronoi._check.area import cell_share, region_of
from tests.naive import voronoi as naive
from tests.voronoi.cases import boards, scattered, seeds

KINDS = ["score", "reply", "conspiracy", "selfish"]


@pytest.fixture(scope="module")
def documents(saved):
    return {kind: json.loads((saved / "voronoi" / f"{kind}.json").read_text()) for kind in KINDS}


def verdict(document):
    return verify(Source.from_text(json.dumps(document), "saved.json"))


def unpacked(text):
    return bytearray(zlib.decompress(base64.b64decode(text)))


def packed(data):
    return base64.b64encode(zlib.compress(bytes(data))).decode()


@given(boards, st.integers(1, 8), seeds)
def test_the_checkers_area_is_a_close_lower_bound(board, count, rng):
    sites = scattered(board, count, rng)
    true = naive.cell_share(board, sites[0], sites)
    found = cell_share(region_of(board, count), sites[0], sites, 0j)
    assert true - 1e-12 <= Fraction(found) <= true


@pytest.mark.parametrize("kind", KINDS)
def test_format_1_files_pass(cli, saved, kind):
    ran = cli("check", saved / "voronoi" / f"{kind}.json", "--json")
    assert (ran.status, ran.json["valid"]) == (0, True)


@pytest.mark.parametrize(
    ("kind", "path", "change"),
    [
        ("score", ["shares", 1], 1e-8),
        ("score", ["sites", 0, 0], 1e-4),
        ("score", ["totals", "Red"], 1e-6),
        ("reply", ["site", 0], -0.01),
        ("reply", ["value"], 1e-6),
        ("reply", ["direction", 0], 0.05),
        ("reply", ["upper"], 0.01),
        ("conspiracy", ["sites", 0, 0], 0.01),
        ("conspiracy", ["value"], -1e-7),
        ("conspiracy", ["lower"], 5e-7),
        ("conspiracy", ["proof", "bound"], 2e-6),
        ("conspiracy", ["proof", "frame", 2], -0.5),
        ("selfish", ["shares", 0], 1e-6),
        ("selfish", ["sites", 1, 0], 0.01),
    ],
)
def test_an_altered_number_fails(documents, kind, path, change):
    holder = document = copy.deepcopy(documents[kind])
    for key in path[:-1]:
        holder = holder[key]
    holder[path[-1]] += change
    assert not verdict(document).valid


@pytest.mark.parametrize("length", [1e3, 1e5, 1e7])
@pytest.mark.parametrize("along", [1, 1j, 0.6 + 0.8j])
def test_true_shares_of_a_sliver_pass_and_altered_ones_fail(tmp_path, along, length):
    def rows(*points):
        return [((along * point).real, (along * point).imag) for point in points]

    board = rows(0, length, length + 1j, 1j)
    sites = rows(0.2 * length + 0.3j, 0.2 * length + 0.6j, 0.8 * length + 0.5j)
    for found in (
        voronoi.score(sites, board),
        voronoi.solve(3, board=board, sites=sites),
        voronoi.solve(3, board=board, candidates=sites),
    ):
        found.save(tmp_path / "saved.json", replace=True)
        document = json.loads((tmp_path / "saved.json").read_text())
        assert verdict(document).valid
        document["shares"][0] += 1e-12 * length
        assert not verdict(document).valid


def test_a_proof_with_any_box_removed_or_waved_through_fails(documents):
    document = copy.deepcopy(documents["conspiracy"])
    (part,) = document["proof"]["parts"]
    marks = unpacked(part["marks"])
    rows = np.frombuffer(unpacked(part["replies"]), np.uint8).reshape(16, -1)
    ends = np.cumsum(np.maximum(np.array(marks, int) - 100, 0))
    for index in np.flatnonzero(np.array(marks) > 100)[::5]:
        own = range(ends[index] - (marks[index] - 100), ends[index])
        part["replies"] = packed(np.delete(rows, own, axis=1).tobytes())
        for instead in ([], [100]):
            part["marks"] = packed([*marks[:index], *instead, *marks[index + 1 :]])
            assert not verdict(document).valid


def test_a_missing_proof_fails(documents):
    assert not verdict(documents["conspiracy"] | {"proof": None}).valid


junk = st.sampled_from([None, [], {}, "", "é", -1, 0, 1e300, True, [[]], [[1e308, 0]], [0, 0]])


@given(st.sampled_from(KINDS), st.data())
def test_fuzz_damaged_documents_give_a_verdict_or_our_error(documents, kind, data):
    holder = document = copy.deepcopy(documents[kind])
    while True:
        key = data.draw(
            st.sampled_from(list(holder if isinstance(holder, dict) else range(len(holder))))
        )
        if not (isinstance(holder[key], dict | list) and holder[key] and data.draw(st.booleans())):
            break
        holder = holder[key]
    holder[key] = data.draw(junk)
    with suppress(OutplayError):
        found = verdict(document)
        assert found.verified or found.failed


@given(st.binary(max_size=40), st.binary(min_size=64, max_size=64))
def test_no_junk_proves_a_false_bound(documents, marks, replies):
    marks = [mark % 4 if mark < 128 else 100 + mark % 3 for mark in marks]
    parts = [{"marks": packed(marks), "replies": packed(replies)}]
    proof = {"bound": 0.3, "frame": [0, 0, 1], "parts": parts}
    assert not verdict(documents["conspiracy"] | {"proof": proof}).valid
