"""`outplay puzzles` against figures that independent programs computed."""

import pytest
from matplotlib.figure import Figure
from PIL import Image

from outplay import Control
from outplay.puzzles import recompute
from outplay.puzzles.lines import line

TRUE = {
    "grid-count": (6188, "confirmed"),
    "grid-donut": (9, "confirmed"),
    "tournament-knockout": (4 / 9, "confirmed"),
    "tournament-4-4": (38 / 81, "confirmed"),
    "tournament-5-5": (1496 / 3645, "confirmed"),
    "voronoi-reply-site": ([0.188032365841, -0.188032365841], "confirmed"),
    "voronoi-reply-share": (0.286863659047, "confirmed"),
    "voronoi-published-triangle": (0.229008123097, "corrected"),
    "voronoi-conspiracy-radius": (0.536940346928, "corrected"),
    "voronoi-conspiracy-share": (0.176022948931, "corrected"),
    "guess-equilibrium": (1, "confirmed"),
    "guess-rounds-real": (52, "confirmed"),
    "guess-rounds-whole": (50, "new"),
    "guess-targets": ([130614437, 109278830], "confirmed"),
    "guess-depths": ([2.3106, 2.7505], "corrected"),
    "blotto-winner": (None, "needs data"),
    "blotto-average": (None, "needs data"),
    "blotto-winner-against-average": (28, "new"),
}


def by_id(ran):
    assert ran.status == 0, ran.err
    return {line["id"]: line for line in ran.json["puzzles"]}


def test_every_line_without_data(cli):
    lines = by_id(cli("puzzles", "--json"))
    assert list(lines) == list(TRUE)
    for name, (computed, verdict) in TRUE.items():
        tolerance = 1e-3 if name == "guess-depths" else 1e-9
        assert lines[name]["computed"] == pytest.approx(computed, abs=tolerance), name
        assert lines[name]["verdict"] == verdict, name
        assert bool(lines[name]["note"]) == (verdict == "corrected")
        assert (lines[name]["published"] is None) == (verdict == "new")


def test_the_real_contest(cli, data):
    lines = by_id(cli("puzzles", "--data", data / "blotto", "--json"))
    assert lines["blotto-winner"]["computed"] == [0, 0, 12, 1, 1, 23, 3, 3, 33, 24]
    assert lines["blotto-average"]["computed"] == [2, 3, 4, 7, 9, 12, 14, 17, 17, 16]
    assert lines["blotto-average"]["verdict"] == "corrected"


def test_other_entries_give_other_verdicts_and_every_picture_is_drawn(cli, tmp_path):
    (tmp_path / "round-3.csv").write_text("10,10,10,10,10,10,10,10,10,10\n")
    lines = by_id(cli("puzzles", "--data", tmp_path, "--pictures", tmp_path / "new", "--json"))
    assert lines["blotto-winner"]["computed"] == [10] * 10
    assert lines["blotto-winner"]["verdict"] == "corrected"
    pictures = [Image.open(path) for path in (tmp_path / "new").iterdir()]
    assert len(pictures) == 6
    assert all(picture.convert("L").getextrema()[0] < 100 for picture in pictures)


def test_python_gives_what_the_command_does(cli, tmp_path):
    (tmp_path / "round-3.csv").write_text("10,10,10,10,10,10,10,10,10,10\n1,2\n")
    report, printed = recompute(tmp_path), cli("puzzles", "--data", tmp_path, "--json").json
    assert report.to_document() | {"seconds": 0} == printed | {"seconds": 0}
    assert [fault.row for fault in report.read.rejected] == [2]
    assert report.to_columns()["id"] == list(TRUE)
    axes = Figure().add_subplot()
    assert report.plot(axes, name="blotto") is axes and axes.has_data()


def test_a_folder_without_the_contest_is_refused(cli, tmp_path):
    cli("puzzles", "--data", tmp_path).refused("round-3.csv", "no such file")


def test_a_stopped_search_gives_no_verdict():
    control = Control()
    control.progress = lambda _: control.stop()
    assert recompute(control=control).puzzles == ()


def test_agreement_is_to_the_digits_published():
    assert line("a-b", "", 0.287, 0.28686, places=3).verdict == "confirmed"
    assert line("a-b", "", 0.287, 0.28649, places=3).verdict == "corrected"
    assert line("a-b", "", (1, 2), [1.5, 2], between=True).verdict == "confirmed"
