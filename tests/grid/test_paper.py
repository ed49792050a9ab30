import io
import re
import zlib
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image

from outplay import InputError, grid


def drawings(pdf):
    streams = re.findall(rb"stream\n(.*?)\nendstream", pdf, re.DOTALL)
    return [zlib.decompress(stream).decode() for stream in streams]


@pytest.mark.parametrize(
    ("paper", "size", "page"),
    [
        ("a4", "54x38", (210, 297)),
        ("Letter", "50x39", (215.9, 279.4)),
        ("6x4in", "14x26", (152.4, 101.6)),
    ],
)
def test_a_board_fills_its_sheet_and_says_what_it_is(paper, size, page):
    made = grid.make(paper=paper)
    assert (str(made.size), made.pattern.cell, made.pattern.rules.turns) == (size, 5, True)
    pdf = made.to_bytes(".pdf")
    box = re.search(rb"MediaBox\[0 0 (\S+) (\S+)\]", pdf).groups()
    assert np.array(box, float) * 25.4 / 72 == pytest.approx(page)
    digest = re.search(rb'"digest": "(\w{8})', made.to_bytes(".json"))[1].decode()
    words = " ".join(ElementTree.fromstring(made.to_bytes(".svg")).itertext())
    for text in (*drawings(pdf), words):
        assert f"{size} pattern {digest}, cell 5 mm" in text
        assert "Print at 100%" in text


def test_a_sheet_has_clear_margins_and_is_read_at_its_true_size():
    pytest.importorskip("cv2")
    made = grid.make(paper="a5", cell="8mm")
    image = Image.open(io.BytesIO(made.to_bytes(".png")))
    scale, inked = image.info["dpi"][0] / 25.4, np.argwhere(np.asarray(image) < 250)
    assert np.divide(image.size, scale) == pytest.approx((148, 210), abs=0.1)
    assert min(*inked.min(axis=0), *(image.size[::-1] - inked.max(axis=0))) > 6 * scale
    seen = grid.locate_picture(made.pattern, image)
    assert len(seen.image_points) == made.size.area
    assert seen.homography[0, 0] == pytest.approx(scale, rel=1e-3)


def test_the_tiles_of_a_large_pattern_hold_every_cell_once():
    pattern = grid.make("70x100", cell="5mm").pattern
    pages, cells = drawings(grid.export(pattern, "pdf", paper="a4")), np.zeros((70, 100), int)
    for page in pages:
        top, left = map(int, re.search(r"rows (\d+) to \d+, columns (\d+)", page).groups())
        for x, y in re.findall(r"(\d+) (\d+) m", page.split("0.66 w")[1]):
            cells[top + int(y), left + int(x)] += 1
        assert "join at the marks" in page
    assert len(pages) == 4
    assert np.array_equal(cells, pattern.draw())


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("--paper a4 --cell 50mm", "--cell 23.7mm"),
        ("--paper a4 --size 10x10 --cell 1m", "--cell 19.73mm"),
        ("--paper a4 --size 100x100", "only a PDF has pages"),
        ("--paper a44", "such as 300x200mm"),
        ("--colours 3 --size 9 --style discs", "--style dots"),
        ("", "--paper a4"),
    ],
)
def test_a_print_that_cannot_be_made_says_what_can(cli, tmp_path, options, words):
    cli("grid", "make", *options.split(), "--out", tmp_path / "board.svg").refused(words)


def test_a_size_on_paper_takes_the_largest_cell_and_the_recipe_keeps_it():
    assert grid.load(grid.make("20x30", paper="a4").to_bytes(".json")).cell == 9
    with pytest.raises(InputError, match="pages"):
        grid.export(grid.make(1000).pattern, "pdf", paper="a4", cell="10cm")
