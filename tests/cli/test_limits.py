"""A large file past a game's limit is refused by its count of rows, before it is parsed."""

import pytest

from outplay.files import read_table

SITES = "x,y\n" + "0.123456789,0.123456789\n" * 50_000
FILES = {
    "sites.csv": SITES,
    "lots.csv": SITES[: 4 + 24 * 1000],
    "names.csv": "name\n" + "Somebody with a long name\n" * 50_000,
    "wide.csv": ("1," * 99 + "1\n") * 150_001,
    "piece.txt": ("01" * 600 + "\n") * 1000,
    "grid.txt": "0000\n0110\n0110\n0000\n",
    "board.geojson": '{"type": "Polygon", "coordinates": [[' + "[0, 1]," * 400_001,
    "steps.json": '{"schedule": {"steps": [' + '{"champion": 0},' * 500_001,
    "event.json": '{"history": [' + '{"winner": "A"},' * 100_001,
}


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("voronoi reply sites.csv", "sites to reply to: 50,000,"),
        ("voronoi solve --players 2 --candidates sites.csv", "selfish play: 50,000,"),
        ("voronoi score --site 0,0 --board board.geojson", "corners in a GeoJSON area"),
        ("tournament start cup.json --names names.csv --games 9", "tournament: 50,000,"),
        ("tournament score steps.json", "steps in a schedule: 500,001,"),
        ("tournament next event.json", "games in a tournament: 100,001,"),
        ("blotto score wide.csv", "castles in a field: 15,000,100,"),
        ("grid locate grid.txt piece.txt", "cells in a piece: 1,200,000,"),
        (
            "market solve --customers sites.csv --candidates lots.csv --open 1 --answer 1",
            "leader's problem: 50,000,000,",
        ),
    ],
)
def test_a_large_file_is_refused_unparsed(cli, tmp_path, monkeypatch, line, message):
    def only_small(source, *arguments):
        assert len(source.data) < 1_100_000
        return parse(source, *arguments)

    parse = read_table.read_delimited
    monkeypatch.setattr(read_table, "read_delimited", only_small)
    monkeypatch.chdir(tmp_path)
    for name in FILES.keys() & line.split():
        (tmp_path / name).write_text(FILES[name])
    cli(*line.split()).refused(message)
