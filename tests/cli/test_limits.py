"""A large file past a game's limit is refused. benchmarks/limits.py measures how soon."""

import json

import pytest

from tests.conftest import ROOT


def like(name, **changes):
    return json.dumps(json.loads((ROOT / "tests/saved/tournament" / name).read_bytes()) | changes)


SITES = "x,y\n" + "0.123456789,0.123456789\n" * 50_000
FILES = {
    "sites.csv": SITES,
    "lots.csv": SITES[: 4 + 24 * 1000],
    "names.csv": "name\n" + "Somebody with a long name\n" * 50_000,
    "wide.csv": ("1," * 99 + "1\n") * 150_001,
    "piece.txt": ("01" * 600 + "\n") * 1000,
    "grid.txt": "0000\n0110\n0110\n0000\n",
    "board.geojson": json.dumps({"type": "Polygon", "coordinates": [[[0, 1]] * 400_001]}),
    "steps.json": like(
        "solve.json", schedule={"players": 4, "games": 4, "steps": [{"champion": 0}] * 500_001}
    ),
    "event.json": like(
        "event.json", history=[{"winner": "Design 1", "loser": "Design 2"}] * 100_001
    ),
}


@pytest.mark.parametrize(
    "line",
    [
        "voronoi reply sites.csv",
        "voronoi solve --players 2 --candidates sites.csv",
        "voronoi score --site 0,0 --board board.geojson",
        "tournament start cup.json --names names.csv --games 9",
        "tournament score steps.json",
        "tournament next event.json",
        "blotto score wide.csv",
        "grid locate grid.txt piece.txt",
        "market solve --customers sites.csv --candidates lots.csv --open 1 --answer 1",
    ],
)
def test_a_large_file_is_refused(cli, tmp_path, monkeypatch, line):
    monkeypatch.chdir(tmp_path)
    for name in FILES.keys() & line.split():
        (tmp_path / name).write_text(FILES[name])
    cli(*line.split()).refused("too many", "the limit is")
