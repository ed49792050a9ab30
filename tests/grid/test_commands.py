import json

import pytest


@pytest.fixture
def donut(examples):
    return examples / "grid" / "donut.txt"


def test_check(cli, donut, tmp_path):
    ran = cli("grid", "check", donut, "--json", "--plot", tmp_path / "donut.svg")
    assert (ran.status, ran.json["valid"], ran.json["clashes"]) == (0, True, [])
    assert (tmp_path / "donut.svg").stat().st_size
    ran = cli("grid", "check", "-", "--json", stdin="000\n000\n")
    assert (ran.status, ran.json["valid"]) == (1, False)
    assert [place["column"] for place in ran.json["clashes"][0]["places"]] == [0, 1]


def test_count(cli, tmp_path):
    assert cli("grid", "count", "--size", "4x4", "--json").json["count"] == 6188
    assert (
        cli("grid", "count", "--size", "4x4", "--colors", "3", "--json").json["count"] == 28532496
    )
    files = tmp_path / "tori.csv", tmp_path / "tori.png"
    cli("grid", "count", "--size", "4x4", "--torus", "--out", files[0], "--plot", files[1])
    assert len(files[0].read_text().splitlines()) == 33


def test_make_draw_and_locate(cli, tmp_path):
    files = [tmp_path / f"board.{kind}" for kind in ("json", "txt", "png", "svg", "pdf")]
    outs = [word for file in files for word in ("--out", file)]
    made = cli("grid", "make", "--size", "30x40", "--turns", *outs, "--json").json
    assert (made["size"], made["window"], made["method"]) == ("30x40", "4x4", "search")
    assert all(file.stat().st_size for file in files)
    assert cli("grid", "check", files[0]).status == 0
    assert cli("grid", "check", files[0], "--window", "3x3").status == 1
    assert cli("grid", "check", files[1], "--window", "4x4", "--turns").status == 0
    part = cli("grid", "draw", files[0], "--row", 11, "--column", 22, "--size", "4x5").out
    upside_down = part[::-1]
    for pattern in ([files[0]], [files[1], "--turns"], [files[1], "--turns", "--window", "4x4"]):
        found = cli("grid", "locate", *pattern, "-", "--json", stdin=upside_down).json
        assert (found["row"], found["column"], found["turn"]) == (11, 22, 2)
    cli("grid", "locate", files[0], "-", "--plot", tmp_path / "place.png", stdin=part)
    assert (tmp_path / "place.png").stat().st_size


@pytest.mark.parametrize(
    ("options", "status"),
    [
        (["--size", "6x6", "--window", "2x2"], "impossible"),
        (["--size", "125x125", "--window", "4x4", "--turns", "--time-limit", "0"], "not found"),
    ],
)
def test_a_failed_make_exits_1_and_writes_nothing(cli, tmp_path, options, status):
    cli("grid", "make", "--size", "4x4", "--out", kept := tmp_path / "board.json")
    earlier = kept.read_text()
    ran = cli("grid", "make", *options, "--out", kept, "--out", tmp_path / "board.png", "--json")
    assert (ran.status, ran.json["status"], kept.read_text()) == (1, status, earlier)
    assert list(tmp_path.iterdir()) == [kept]


@pytest.mark.parametrize(("piece", "status"), [("10\n01", "absent"), ("00\n??", "ambiguous")])
def test_a_piece_with_no_one_place_exits_1_and_says_which(cli, donut, piece, status):
    ran = cli("grid", "locate", donut, "-", stdin=piece)
    assert ran.status == 1
    assert status in ran.out


def test_no_output_destroys_a_file_of_another_kind(cli, donut, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    make = "grid make --size 9x9 --out b.json --out b.pdf --out b.svg --out b.png"
    assert [cli(*make.split()).status for _ in range(2)] == [0, 0]
    for name in ("mine.txt", "mine.csv"):
        (tmp_path / name).write_bytes(donut.read_bytes())
    (tmp_path / "paper.pdf").write_bytes(b"%PDF-1.4 a paper")
    before = {file: file.read_bytes() for file in tmp_path.iterdir()}
    for line in (
        "make --size 9x9 --out mine.txt",
        "make --size 9x9 --out paper.pdf",
        "count --size 3x3 --out b.json",
        "count --size 3x3 --out mine.csv",
        "check mine.txt --out b.json",
        "check mine.csv --out mine.csv --replace",
        "draw mine.txt --out mine.txt --replace",
        "locate b.json mine.txt --out b.json --replace",
        "locate b.json b.png --plot b.png --replace",
    ):
        cli("grid", *line.split()).refused()
    assert {file: file.read_bytes() for file in tmp_path.iterdir()} == before


def test_answers_say_how_their_files_were_read(cli, donut):
    text = "Board,A,B,C\n1,0,1,1\n2,0,0,1\n"
    assert cli("grid", "check", "-", "--json", stdin=text).json["read"] == {
        "grid": "2x3",
        "colours": 2,
        "row_numbers": "the first column",
        "left_out": 1,
    }
    read = cli("grid", "locate", donut, "-", "--json", stdin="00\n01").json["read"]
    assert (read["pattern"]["grid"], read["piece"]["grid"]) == ("4x4", "2x2")
    assert cli("grid", "draw", donut).out == "0000\n0110\n0110\n0000\n"


def test_bad_input(cli, donut, tmp_path):
    cli("grid", "check", donut, "--window", "5x5").refused("donut.txt, lines 1 to 4", "larger")
    cli("grid", "check", "-", stdin="01\n011\n").refused("line 2", "ragged")
    cli("grid", "check", "-", "--strict", stdin="Title\n01\n01\n").refused("row 1")
    cli("grid", "locate", donut, "-", stdin="\n01\n").refused("line 2", "smaller than the 2x2")
    cli("grid", "count", "--size", "nan").refused("ROWSxCOLUMNS")
    cli("grid", "make", "--size", "9x9", "--cell", "5 parsecs").refused("--cell must be a length")
    cli("grid", "make", "--size", "1e5x1e5", "--out", tmp_path / "vast.png").refused(
        "too many pixels"
    )
    cli("grid", "draw", donut, "--row", 3, "--size", "2x2").refused("runs off")


ALTERATIONS = {
    "folded": [
        ("recipe", "stride", 101),
        ("recipe", "generator", 0, None),
        ("problem", "turns", True),
        ("window", "3x3"),
    ],
    "vast": [
        ("problem", "size", "300000x300000"),
        ("problem", "turns", True),
        ("problem", "torus", True),
    ],
    "lifted": [("recipe", "top", None), ("problem", "distance", 2)],
    "stored": [("recipe", "cells", None), ("problem", "torus", True)],
    "check": [("valid", True), ("distinct", 4), ("clashes", 0, "places", 0, "row", 1)],
    "count": [("count", 31), ("problem", "torus", False), ("patterns", 0, 0, "1111")],
    "locate": [("row", 2), ("turn", 1), ("mended", 0), ("status", "ambiguous")],
}


def test_every_kind_of_file_as_first_saved_is_valid(cli, saved):
    files = sorted((saved / "grid").glob("*.json"))
    assert {file.stem for file in files} >= set(ALTERATIONS)
    for file in files:
        verdict = cli("check", file, "--json").json
        assert verdict["valid"], file
        assert len(verdict["verified"]) >= 2


@pytest.mark.parametrize(
    ("name", "change"),
    [(name, change) for name, changes in ALTERATIONS.items() for change in changes],
)
def test_an_altered_file_is_not_valid(cli, saved, name, change):
    holder = document = json.loads((saved / "grid" / f"{name}.json").read_text())
    *path, key, value = change
    for step in path:
        holder = holder[step]
    if value is None:
        value = 1 - holder[key] if key == 0 else "AB"[holder[key][0] == "A"] + holder[key][1:]
    assert holder[key] != value
    holder[key] = value
    assert cli("check", "-", stdin=json.dumps(document)).status == 1


@pytest.mark.parametrize(
    "arguments",
    [
        ["make", "--size", "20x20", "--colours", "4", "--distance", "2"],
        ["make", "--size", "18x34", "--window", "3x3"],
        ["make", "--size", "20000x20000", "--window", "8x8", "--turns"],
        ["count", "--size", "3x4", "--window", "2x3", "--distance", "2", "--list", "--symmetry"],
        ["count", "--size", "6x6", "--window", "3x3", "--time-limit", "0"],
        ["check", "DONUT", "--distance", "2", "--torus"],
        ["locate", "DONUT", "-", "--turns"],
    ],
)
def test_what_is_saved_now_is_valid(cli, donut, tmp_path, arguments):
    arguments = [donut if word == "DONUT" else word for word in arguments]
    cli("grid", *arguments, "--out", tmp_path / "saved.json", stdin="00\n01\n")
    assert cli("check", tmp_path / "saved.json").status == 0
