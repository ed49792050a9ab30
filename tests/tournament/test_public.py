"""Public Python does every command's job, and saves the same file."""

import json

import pytest
from matplotlib.figure import Figure

import outplay
from outplay import tournament
from outplay.tournament import Event, EventFile


def test_solve(same_saved):
    found = tournament.solve(4, 5, p=0.75, fixed=True)
    command = ("tournament", "solve", "--players", 4, "--games", 5, "--p", "3/4", "--fixed")
    same_saved(found, *command, endings=(".json", ".txt"))
    same_saved(found, *command, endings=(".svg",), option="--plot")
    assert outplay.verify(found).valid


def test_score(same_saved, examples):
    file = examples / "tournament" / "published-4-4.json"
    same_saved(tournament.score(file), "tournament", "score", file)
    found = tournament.score("swiss", 6, trials=50)
    same_saved(found, "tournament", "score", "swiss", "--players", 6, "--trials", 50)
    assert outplay.verify(found).valid


def test_a_score_never_replaces_its_schedule(tmp_path):
    tournament.solve(3, 2).save(tmp_path / "best.json")
    with pytest.raises(outplay.InputError, match="is an input"):
        tournament.score(tmp_path / "best.json").save(tmp_path / "best.json", replace=True)


def test_compare(same_saved):
    found = tournament.compare(6, 9, trials=50, true_p=0.8)
    options = ("--players", 6, "--games", 9, "--trials", 50, "--true-p", "4/5")
    same_saved(found, "tournament", "compare", *options, endings=(".json", ".csv"))
    assert found.to_columns()["name"] == [rating.name for rating in found.formats]
    assert outplay.verify(found).valid


def test_an_event(cli, same_saved, examples, tmp_path):
    names, results = (examples / "tournament" / name for name in ("designs.txt", "results.csv"))
    ours, theirs = EventFile(tmp_path / "ours.json"), tmp_path / "theirs.json"
    event = Event(names, 20)
    event.tell_all(results)
    ours.create(event)
    cli("tournament", "start", theirs, "--names", names, "--results", results, "--games", 20)
    assert ours.read_bytes() == theirs.read_bytes()
    for command, change, arguments in [
        ("record", Event.tell, ["Design 8", "Design 1"]),
        ("withdraw", Event.withdraw, ["Design 2"]),
        ("undo", Event.undo, []),
    ]:
        with ours.edit() as event:
            change(event, *arguments)
        cli("tournament", command, theirs, *arguments)
        assert ours.read_bytes() == theirs.read_bytes()
    same_saved(event.standing(), "tournament", "next", theirs, endings=(".csv",))


def test_an_old_event_is_written_back_unchanged(saved, tmp_path):
    old = saved / "tournament" / "event.json"
    tournament.io.write_event(tmp_path / "copy.json", Event.load(old).to_saved())
    assert (tmp_path / "copy.json").read_bytes() == old.read_bytes()


def test_a_checkpoint_has_the_key_that_it_had_in_format_1(tmp_path):
    control = outplay.Control(checkpoint=outplay.Checkpoint(tmp_path / "state.json"))
    tournament.compare(12, 40, trials=20, control=control)
    assert json.loads((tmp_path / "state.json").read_text())["problem"] == (
        "f987642d5e1b96717a1d35501a4905a62eee8d672ede0274d7c488ad92d97918"
    )


def test_plots_draw_on_the_callers_axes():
    results = tournament.solve(3, 2), tournament.compare(4, 4, trials=9), Event([1], 3).standing()
    for found, ax in zip(results, Figure().subplots(1, 3), strict=True):
        assert found.plot(ax) is ax
        assert ax.has_data()
