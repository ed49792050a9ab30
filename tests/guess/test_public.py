"""Whatever a command does, public Python does, down to the saved file."""

import pytest
from matplotlib.figure import Figure

import outplay
from outplay import guess
from outplay.guess.io import read_guesses

JOBS = {
    "score class.csv": lambda folder: guess.score(folder / "class.csv"),
    "score rounds.csv --where section=B --median": lambda folder: guess.score(
        read_guesses(folder / "rounds.csv", where="section=B"), median=True
    ),
    "solve --players 7 --high 1e100": lambda _: guess.solve(7, high=10**100),
    "reply class.csv --players 3 --step 5": lambda folder: guess.reply(
        folder / "class.csv", 3, step=5
    ),
    "fit rounds.csv --draws 5": lambda folder: guess.fit(folder / "rounds.csv", draws=5),
    "fit rounds.csv --draws 0 --by section": lambda folder: guess.fit_groups(
        read_guesses(folder / "rounds.csv", by="section"), draws=0
    ),
    "fit --mean 25": lambda _: guess.depth(25),
    "simulate --players 9": lambda _: guess.simulate(players=9),
    "simulate --players 9 --tau 1 --rounds 2": lambda _: guess.simulate_mix(
        tau=1, players=9, rounds=2
    ),
}


@pytest.mark.parametrize("command", JOBS)
def test_python_saves_what_the_command_saves(same_saved, examples, monkeypatch, command):
    monkeypatch.chdir(examples / "guess")
    result = JOBS[command](examples / "guess")
    same_saved(result, "guess", *command.split(), endings=(".json", ".csv"))
    verdict = outplay.verify(result)
    assert verdict.valid and verdict.verified
    if not isinstance(result, guess.Depth | guess.GroupFits):
        axes = Figure().add_subplot()
        assert result.plot(axes) is axes and axes.has_data()


def test_python_makes_the_commands_report(cli, examples, tmp_path):
    sheet, page = examples / "guess/class.csv", tmp_path / "class.html"
    assert cli("guess", "score", sheet, "--factor", 1, "--report", page).status == 0
    assert page.read_text(encoding="utf-8") == guess.report(guess.score(sheet, factor=1))


def test_a_sheet_keeps_its_range_and_is_never_replaced(tmp_path):
    sheet = tmp_path / "class.csv"
    sheet.write_text("50\n300\n700\n")
    with pytest.raises(outplay.AmbiguousError) as asked:
        guess.score(sheet)
    assert [choice.value for choice in asked.value.choices] == ["1000", "100"]
    outcome = guess.score(read_guesses(sheet, high=1000))
    assert outcome == guess.score(sheet, high=1000) and outcome.winning == (300,)
    with pytest.raises(outplay.InputError, match="is an input"):
        outcome.save(sheet, replace=True)
