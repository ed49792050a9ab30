"""The commands end to end: what they save, what `outplay check` makes of it."""

import json

import pytest

KINDS = {
    "score": ("score class.csv", ["target", "winners.0", "groups.0.mean"]),
    "score-groups": ("score rounds.csv --by round --median", ["groups.1.winning.0", "entries"]),
    "solve": ("solve --players 30", ["equilibria.0", "rounds", "bounds.7.1", "textbook.3"]),
    "solve-small": ("solve --players 3 --high 9", ["pure_equilibria.0.0", "bounds.0.1"]),
    "reply": ("reply class.csv --players 3 --step 5", ["guess", "value", "curve.9.value"]),
    "reply-simulated": ("reply class.csv --players 40 --step 5 --trials 2000", ["guess", "value"]),
    "fit": ("fit class.csv --draws 20", ["tau_mean", "tau_ml", "levels.1.share", "depth"]),
    "fit-groups": ("fit rounds.csv --by section --draws 5", ["groups.1.tau_ml"]),
    "fit-mean": ("fit --mean 25", ["tau_mean", "target", "depth"]),
    "simulate": ("simulate --players 9 --levels 2", ["levels.1.winning", "levels.2.cap"]),
    "simulate-mix": ("simulate --mix 0:1,2:3 --players 9 --rounds 2", ["rounds.1.target"]),
}


def altered(document, path):
    *steps, last = (int(step) if step.isdigit() else step for step in path.split("."))
    node = document = json.loads(json.dumps(document))
    for step in steps:
        node = node[step]
    node[last] = node[last] + 1 if node[last] >= 1 else 0.9 * node[last] + 0.01
    return json.dumps(document)


@pytest.mark.parametrize("kind", KINDS)
def test_saved_results_pass_until_altered(cli, examples, tmp_path, monkeypatch, kind):
    monkeypatch.chdir(examples / "guess")
    command, paths = KINDS[kind]
    saved, table = tmp_path / "saved.json", tmp_path / "saved.csv"
    picture = [] if kind.startswith("fit-") else ["--plot", tmp_path / "picture.svg"]
    assert cli("guess", *command.split(), "--out", saved, "--out", table, *picture).status == 0
    assert len(table.read_text().splitlines()) > 1
    assert cli("check", saved, "--json").json["valid"]
    for path in paths:
        assert cli("check", "-", stdin=altered(json.loads(saved.read_text()), path)).status == 1, (
            path
        )


@pytest.mark.parametrize("kind", KINDS)
def test_files_of_format_1_still_pass(cli, saved, kind):
    verdict = cli("check", saved / "guess" / f"{kind}.json", "--json").json
    assert verdict["valid"] and verdict["verified"]


def test_a_share_raised_everywhere_is_caught_by_a_fresh_simulation(cli, saved):
    document = json.loads((saved / "guess/reply-simulated.json").read_text())
    max(document["curve"], key=lambda point: point["value"])["value"] = document["value"] = 0.5
    assert (
        "fresh simulation"
        in cli("check", "-", "--json", stdin=json.dumps(document)).json["failed"][0]
    )


@pytest.mark.parametrize("kind", ["score", "solve-small", "reply", "fit", "fit-mean", "simulate"])
def test_a_damaged_problem_never_crashes_the_checker(cli, saved, kind):
    document = json.loads((saved / "guess" / f"{kind}.json").read_text())
    for key in document["problem"]:
        for junk in (None, [], "x", -1, 10**40, ["1e-999999999"]):
            damaged = document | {"problem": document["problem"] | {key: junk}}
            assert cli("check", "-", stdin=json.dumps(damaged)).status in (0, 1, 2)


def test_a_simulated_mix_can_be_fitted(cli, tmp_path):
    game, file = ("--low", 0, "--high", 100), tmp_path / "played.csv"
    cli("guess", "simulate", "--mix", "0,1", "--rounds", 3, "--players", 99, *game, "--out", file)
    fitted = cli("guess", "fit", file, "--draws", 20, "--json").json
    assert fitted["levels"][1]["share"] > 0.95
    assert fitted["convergence"]["rate"] == pytest.approx(2 / 3, abs=0.03)


def test_options_that_do_not_go_together(cli):
    cli("guess", "fit").refused("--mean")
    cli("guess", "fit", "--mean", "2e8").refused("--high")
    cli("guess", "simulate", "--mix", "1,2", "--tau", 1).refused("--mix")
    cli("guess", "simulate", "--mix", "1:2,3").refused("LEVEL:SHARE")
