"""`outplay check` passes what was saved, and fails it once it is altered."""

import json

import pytest

KINDS = ("score", "score-huff", "reply", "reply-huff", "reply-anywhere", "solve")


@pytest.fixture
def check(cli, tmp_path):
    def check(document):
        (tmp_path / "altered.json").write_text(json.dumps(document))
        return cli("check", tmp_path / "altered.json", "--json")

    return check


@pytest.fixture
def load(saved):
    return lambda kind: json.loads((saved / "market" / f"{kind}.json").read_text())


@pytest.mark.parametrize(
    "words",
    [
        "score --new candidates.csv",
        "score --distances roads.csv --rule huff --decay 1.5",
        "reply --open 2 --within zoning.geojson",
        "reply --open 3 --candidates candidates.csv --within zoning.geojson",
        "reply --open 3 --distances roads.csv",
        "reply --open 2 --candidates candidates.csv --rule huff",
        "reply --open 3 --candidates candidates.csv --time-limit 0",
        "solve --open 2 --answer 2 --candidates candidates.csv",
        "solve --open 2 --answer 3 --distances roads.csv --time-limit 0",
    ],
)
def test_what_is_saved_now_is_valid(cli, examples, tmp_path, monkeypatch, words):
    monkeypatch.chdir(examples / "market")
    town = ("--customers", "customers.csv", "--rivals", "rivals.csv", "--own", "own.csv")
    assert cli("market", *words.split(), *town, "--out", tmp_path / "saved.json").status == 0
    ran = cli("check", tmp_path / "saved.json", "--json")
    assert (ran.status, ran.json["failed"]) == (0, [])
    assert ran.json["proved"] or "--time-limit" in words


@pytest.mark.parametrize("kind", KINDS)
def test_format_1_is_valid_until_its_value_changes(check, load, kind):
    document = load(kind)
    assert check(document).json["proved"]
    raised = dict.fromkeys(("value", "lower", "upper", "exact"), document["value"] + 1)
    assert check(document | raised).status == 1


@pytest.mark.parametrize("kind", KINDS)
def test_an_altered_play_fails(check, load, kind):
    document = load(kind)
    if kind == "reply-anywhere":
        document["sites"][0]["lat"] += 0.02
    else:
        document["sites"][0]["id"] = "L1" if document["sites"][0]["id"] != "L1" else "L2"
    assert check(document).status == 1


@pytest.mark.parametrize("kind", ["reply", "reply-huff", "solve"])
def test_a_choice_that_is_not_best_fails(check, load, kind):
    """A candidate is added to the problem that beats the saved choice."""
    document = load(kind)
    problem = document["problem"]
    heaviest = max(range(6), key=problem["customers"]["weights"].__getitem__)
    for key, fact in (
        ("ids", "best"),
        ("weights", 50),
        ("points", problem["customers"]["points"][heaviest]),
    ):
        problem["candidates"][key].append(fact)
    if "distances" in problem:
        problem["distances"]["sites"].append("best")
        problem["distances"]["rows"].append([0] * 6)
    failed = check(document).json["failed"]
    assert any("one reaches" in claim for claim in failed)


def test_a_damaged_file_is_bad_input(check, load):
    document = load("solve")
    del document["problem"]["customers"]["weights"]
    check(document).refused("weights")
