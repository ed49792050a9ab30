import contextlib
import hashlib
import io
import json
import re
import zlib
from xml.etree import ElementTree

import numpy as np
import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from outplay import grid, verify
from outplay.core.errors import InputError, LimitError, OutplayError
from outplay.files.source import Source
from outplay.grid._model.inks import INKS
from outplay.grid.io import read_picture
from outplay.grid.io._text import read_grid

CELLS = [[0, 1, 1, 0], [1, 0, 0, 0], [0, 0, 1, 1]]
DIGESTS = {
    "folded": "f0e65250f673175a",
    "vast": "f998b56b12a7b9b7",
    "lifted": "54eba4737505ea13",
    "stored": "2ecf1886d3f3c014",
    "nine": "aa96af4f9ad3599a",
    "diagonal": "8cea005ae0773c28",
}


@pytest.mark.parametrize(
    "text",
    [
        "0110\n1000\n0011",
        ".##.\r\n#...\r\n..##\r\n\r\n",
        "  0 1 1 0\n\n  1 0 0 0 \n  0 0 1 1\n",
        "0, 1, 1, 0\n1, 0, 0, 0\n0, 0, 1, 1\n",
        "sep=;\n0;1;1;0;;\n1;0;0;0;;\n0;0;1;1;;\n;;;;;\n",
        '"0","1","1","0"\n"1","0","0","0"\n"0","0","1","1"\n',
        "My grid\n\n\t0\t1\t1\t0\n\t1\t0\t0\t0\n\t0\t0\t1\t1\n",
        "A,B,C,D\n0,1,1,0\n1,0,0,0\n0,0,1,1\n",
        ",0,1,2,3\n0,0,1,1,0\n1,1,0,0,0\n2,0,0,1,1\n",
        "0.0,1.0,1.0,0.0\n1.0,0.0,0.0,0.0\n0.0,0.0,1.0,1.0\n",
        "0,0;1,0;1,0;0,0\n1,0;0,0;0,0;0,0\n0,0;0,0;1,0;1,0\n",
        "\n".join(" ".join(f"{cell:.18e}" for cell in row) for row in CELLS),
        "```text file\n# Exported 2024-01-02\n0110\n1000\n0011\n```\n",
        "[[0, 1, 1, 0], [1, 0, 0, 0], [0, 0, 1, 1]]",
        "| 0 | 1 | 1 | 0 |\n|---|---|---|---|\n| 1 | 0 | 0 | 0 |\n| 0 | 0 | 1 | 1 |\n",
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_grids_as_people_save_them(text, encoding):
    assert read_grid(Source("grid.txt", text.encode(encoding))).cells.tolist() == CELLS


def test_a_workbook():
    book, buffer = openpyxl.Workbook(), io.BytesIO()
    book.active.append(["Notes on the grid"])
    sheet = book.create_sheet("Grid")
    for row in [["Board 1"], [], *([None, *row] for row in CELLS)]:
        sheet.append(row)
    book.save(buffer)
    read = read_grid(Source("grid.xlsx", buffer.getvalue()))
    assert (read.cells.tolist(), read.read.rejected[0].row) == (CELLS, 1)
    assert read.place == "grid.xlsx, lines 3 to 5"


def test_two_sheets_of_grids_are_asked_about(cli, tmp_path):
    book = openpyxl.Workbook()
    for sheet, rows in ((book.active, CELLS), (book.create_sheet("Other"), [[0, 0, 0]] * 2)):
        for row in rows:
            sheet.append(row)
    book.save(file := tmp_path / "grids.xlsx")
    cli("grid", "check", file).refused("'Other'", "--sheet")
    checked = cli("grid", "check", f"{file}#Other", "--json").json
    assert checked["read"] == {"grid": "2x3", "colours": 2, "sheet": "Other"}


def test_a_title_that_starts_as_a_bitmap_does_is_a_title():
    text = "BMW test track, north hall\n0110\n1000\n0011\n"
    assert grid.io.read_pattern(Source.from_text(text)).cells.tolist() == CELLS


def test_reading_stops_at_the_limit():
    rows = ("01" * 300 + "\n") * 600
    with pytest.raises(LimitError, match="cells in a piece: the limit"):
        read_grid(Source.from_text(rows), unread=True)


def test_many_colours_are_letters_or_numbers():
    for text in ("0a\nB3\n", "0 10\n11 3\n"):
        assert read_grid(Source.from_text(text), 12).cells.tolist() == [[0, 10], [11, 3]]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("0110\n\n100\n", "line 3: the grid is ragged: 3 cells here, 4 on line 1"),
        ("0110\n10x0\n", "line 2, cell 3: unknown symbol 'x'"),
        ("about 0,1,1\n1,0,0\n", "line 1, cell 1: unknown symbol 'a'"),
        ("xxxx\n1000\n", "line 1, cell 1: unknown symbol 'x'"),
        ("0110\n10é0\n", "line 2, cell 3: unknown symbol 'é'"),
        ("0120\n1000\n", "line 1, cell 3: .* `colours`"),
        ("0110\n10?0\n", "only a piece"),
        ("0,,1\n1,,0\n", "line 1: a cell is empty"),
        ("1,1,\n,1,1\n", "line 2: a cell is empty"),
        (",,\n", "holds no grid"),
    ],
)
def test_bad_grids_are_named_with_their_line(text, words):
    with pytest.raises(InputError, match=words):
        read_grid(Source.from_text(text))


@given(
    st.text('01.#?2a ,;\t\n"[]-é²', max_size=40).map(str.encode) | st.binary(max_size=40),
    st.sampled_from([2, 12]),
)
def test_fuzz_only_our_errors_come_from_a_grid_or_a_picture(data, colours):
    with contextlib.suppress(OutplayError):
        assert read_grid(Source("fuzz", data), colours, unread=True).cells.size
    with pytest.raises(OutplayError):
        read_picture(Source("fuzz", b"\x89PNG\r\n\x1a\n" + data))


def leaves(value):
    for key in range(len(value)) if isinstance(value, list) else list(value):
        yield value, key
        if isinstance(value[key], dict | list):
            yield from leaves(value[key])


@pytest.mark.parametrize("name", ["folded", "lifted", "stored", "check", "count", "locate"])
@given(data=st.data())
def test_fuzz_only_our_errors_come_from_an_altered_file(saved, name, data):
    document = json.loads((saved / "grid" / f"{name}.json").read_text())
    holder, key = data.draw(st.sampled_from(list(leaves(document))))
    holder[key] = data.draw(
        st.sampled_from(
            [None, True, -1, 0, 1, 3, 10**30, 0.5, "", "1x1", "7x3", "é", "AAAA", [], [1], {}]
        )
    )
    with contextlib.suppress(OutplayError):
        assert verify(Source.from_text(json.dumps(document))).to_dict()
    with contextlib.suppress(OutplayError):
        pattern = grid.load(json.dumps(document))
        assert grid.locate(pattern, pattern.draw()).status in ("found", "ambiguous")


@pytest.mark.parametrize("name", DIGESTS)
def test_a_recipe_draws_the_same_cells_for_ever(saved, name):
    pattern = grid.load((saved / "grid" / f"{name}.json").read_bytes())
    corner = np.maximum(np.subtract(pattern.size, 300), 0)
    assert hashlib.sha256(pattern.draw(*corner).tobytes()).hexdigest()[:16] == DIGESTS[name]


def test_an_altered_recipe_is_refused(saved):
    document = json.loads((saved / "grid" / "folded.json").read_text())
    document["recipe"]["stride"] += 1
    with pytest.raises(InputError, match="at recipe"):
        grid.load(json.dumps(document))


@pytest.mark.parametrize("style", ["dots", "squares"])
def test_a_png_has_its_true_size_and_an_ink_at_each_centre(style):
    cells = np.arange(24).reshape(4, 6) % 7
    image = Image.open(io.BytesIO(grid.export(cells, "png", cell="0.2in", style=style, pixels=21)))
    assert image.width / image.info["dpi"][0] == pytest.approx(6 * 0.2, rel=1e-3)
    assert np.array_equal(np.asarray(image.convert("RGB"))[10::21, 10::21], INKS[cells])


def test_an_svg_has_its_true_size_and_a_dot_in_each_cell():
    root = ElementTree.fromstring(grid.export(CELLS, "svg", cell="2.5mm", style="dots"))
    assert (root.get("width"), root.get("height")) == ("10mm", "7.5mm")
    (black,) = (group for group in root if group.get("fill") == "#000000")
    assert [[int(dot.get("cx")) for dot in row] for row in black] == [[1, 2], [0], [2, 3]]


def test_a_pdf_has_its_true_size_and_a_dot_in_each_cell():
    pdf = grid.export(CELLS, "pdf", cell="1in", style="dots")
    assert b"/MediaBox[0 0 288.000000 216.000000]" in pdf
    drawing = zlib.decompress(re.search(rb"stream\n(.*)\nendstream", pdf, re.DOTALL)[1]).decode()
    black = re.findall(r"(\d) (\d) m", drawing.split("0.000 G")[1])
    assert [[int(y), int(x)] for x, y in black] == np.argwhere(CELLS).tolist()
    for number, offset in enumerate(re.findall(rb"(\d{10}) 00000 n", pdf), 1):
        assert pdf[int(offset) :].startswith(b"%d 0 obj" % number)


@pytest.mark.parametrize("kind", ["txt", "png", "svg", "pdf"])
def test_a_vast_print_is_refused(kind):
    with pytest.raises(LimitError, match="draw a part"):
        grid.export(grid.make(100_000).pattern, kind)
