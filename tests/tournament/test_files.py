import json
from contextlib import suppress
from copy import deepcopy

import pytest
from hypothesis import given
from hypothesis import strategies as st

from outplay import OutplayError, Source, verify
from outplay.tournament import Event

KINDS = [
    "solve",
    "solve-fixed",
    "solve-policy",
    "score",
    "score-knockout",
    "score-swiss",
    "compare",
    "event",
]


def load(saved, kind):
    return json.loads((saved / "tournament" / f"{kind}.json").read_text())


def altered(document, path, value):
    document = inner = deepcopy(document)
    for key in path[:-1]:
        inner = inner[key]
    inner[path[-1]] = value
    return document


@pytest.mark.parametrize("kind", KINDS)
def test_saved_files_still_pass(cli, saved, kind):
    ran = cli("check", saved / "tournament" / f"{kind}.json", "--json")
    assert (ran.status, ran.json["valid"]) == (0, True)
    assert ran.json["verified"]


@pytest.mark.parametrize(
    ("kind", "path", "value", "said"),
    [
        ("solve", ["value"], 0.5, "38/81"),
        ("solve", ["exact"], "39/81", "38/81"),
        ("solve", ["upper"], 0.6, "bounds meet"),
        ("solve", ["problem", "p"], "3/4", "the value"),
        ("solve", ["problem", "games"], 3, "within 3 games"),
        ("solve", ["schedule", "steps", -1], {"champion": 0}, "the value"),
        ("solve", ["schedule", "steps", 1, "then"], [0, 3], "steps[1]: a cycle"),
        ("solve", ["schedule", "steps", 2, "then"], [5], "steps[2]: a branch is missing"),
        ("solve", ["schedule", "steps", 2, "then"], [5, 99], "steps[2]: a branch is missing"),
        ("solve", ["schedule", "steps", 0, "pair"], [1, 1], "steps[0]: player 1 cannot"),
        ("solve", ["schedule", "games"], 3, "]: too many games"),
        ("solve-fixed", ["pairings", 0], [2, 3], "listed pairings"),
        ("solve-policy", ["value"], 0.6, "lower bound"),
        ("solve-policy", ["estimate"], 0.9, "standard error"),
        ("score", ["schedule", "steps", 0, "pair"], [2, 3], "the value"),
        ("score-knockout", ["value"], 0.5, "the value"),
        ("score-swiss", ["value"], 0.9, "standard error"),
        ("compare", ["formats", 1, "value"], 0.99, "standard error"),
        ("compare", ["formats", 1, "games"], 99, "within budget"),
        ("event", ["history", 0, "winner"], "Design 99", "history[0]"),
        ("event", ["games"], 2, "at most 2 games"),
    ],
)
def test_an_altered_file_fails(cli, saved, tmp_path, kind, path, value, said):
    file = tmp_path / "altered.json"
    file.write_text(json.dumps(altered(load(saved, kind), path, value)))
    ran = cli("check", file)
    assert ran.status == 1
    assert any(said in line for line in ran.out.splitlines() if "false:" in line)


def test_a_saved_event_still_opens(cli, saved):
    standing = cli("tournament", "next", saved / "tournament" / "event.json", "--json").json
    assert (standing["played"], standing["withdrawn"]) == (5, ["Design 2"])


def paths_in(value, path=()):
    inner = (
        value.items()
        if isinstance(value, dict)
        else enumerate(value)
        if isinstance(value, list)
        else ()
    )
    return [found for key, item in inner for found in [(*path, key), *paths_in(item, (*path, key))]]


JUNK = st.recursive(
    st.none()
    | st.booleans()
    | st.integers(-2, 20)
    | st.integers()
    | st.floats()
    | st.text(max_size=4),
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(["pair", "draw"]), inner)
    ),
    max_leaves=4,
)


@pytest.mark.parametrize("kind", ["solve-fixed", "solve-policy", "compare", "event"])
@given(st.data())
def test_fuzz_damaged_files_raise_only_our_error(saved, kind, choices):
    document = load(saved, kind)
    path = choices.draw(st.sampled_from(paths_in(document)))
    file = Source.from_text(json.dumps(altered(document, path, choices.draw(JUNK))))
    with suppress(OutplayError):
        assert verify(file).valid in (True, False)
    with suppress(OutplayError):
        assert sum(Event.load(file).standing().chances.values()) == pytest.approx(1)
