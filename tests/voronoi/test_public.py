"""Each command's job, done in public Python, saves the same files."""

import shutil

import pytest
from matplotlib.figure import Figure

import outplay
from outplay import voronoi

ENDINGS = (".json", ".csv", ".geojson")


@pytest.fixture
def files(examples):
    return examples / "voronoi" / "shops.csv", examples / "voronoi" / "island.geojson"


def test_score(same_saved, files):
    found, command = voronoi.score(*files), ("voronoi", "score", files[0], "--board", files[1])
    same_saved(found, *command, endings=ENDINGS)
    assert found.read == {
        "owner": "owner",
        "x": "lon",
        "y": "lat",
        "board": {"coordinates": "degrees"},
    }
    assert found.to_columns()["share"] == list(found.shares)


def test_reply(same_saved, files):
    found = voronoi.reply(*files, owner="Acorn")
    command = "voronoi", "reply", files[0], "--board", files[1], "--owner", "Acorn"
    same_saved(found, *command, endings=ENDINGS)
    assert found.to_columns()["owner"] == ["Acorn", "Birch", "Acorn", "Birch", "Acorn"]
    assert outplay.verify(found).valid


def test_a_conspiracy(same_saved):
    command = "voronoi", "solve", "--players", "3", "--conspire"
    same_saved(voronoi.solve(3, conspire=True), *command, endings=ENDINGS)


def test_selfish_play(same_saved, examples):
    file, first = examples / "voronoi" / "quadrants.csv", voronoi.io.parse_site("0,0,Ash")
    found = voronoi.solve(3, sites=first, candidates=file)
    command = "voronoi", "solve", "--players", "3", "--site", "0,0,Ash", "--candidates", file
    same_saved(found, *command, endings=ENDINGS)
    same_saved(found, *command, endings=[".svg"], option="--plot")
    assert found.owners == ("Ash", "Player 2", "Player 3")


def test_a_result_never_replaces_its_sites_or_its_board(files, tmp_path):
    copies = [tmp_path / file.name for file in files]
    for file, copy in zip(files, copies, strict=True):
        shutil.copy(file, copy)
    for file, copy in zip(files, copies, strict=True):
        with pytest.raises(outplay.InputError, match="input"):
            voronoi.score(*copies).save(copy, replace=True)
        assert copy.read_bytes() == file.read_bytes()


def test_plots_go_on_the_callers_axes():
    found = voronoi.score([(0.2, 0.5), (0.6, 0.5)], "square")
    cells, heat = Figure().subplots(1, 2)
    assert voronoi.plot.plot_cells(found, cells) is cells
    assert [text.get_text() for text in cells.texts] == ["40.0%", "60.0%"]
    assert voronoi.plot.plot_heat(found, heat).images[0].get_array().max() < 0.4
