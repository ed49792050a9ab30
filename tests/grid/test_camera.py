import io
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from outplay import grid
from outplay.core import errors

cv2 = pytest.importorskip("cv2")
views = pytest.importorskip("tests.grid.views")

CASES = Path(__file__).parent / "pictures"


@pytest.fixture(scope="module")
def locator():
    return grid.Locator(grid.make(90, 4, turns=True).pattern)


@pytest.fixture(scope="module", params=["discs", "dots"])
def printed(locator, request):
    return views.print_of(locator.pattern.draw(), request.param)


@pytest.mark.parametrize("seed", range(5))
def test_a_rendered_view_is_located(locator, printed, seed):
    view = views.photograph(printed, np.random.default_rng(seed))
    sighting = grid.locate_picture(locator, view.picture)
    assert view.covered >= 0.2
    assert sighting.found
    assert view.is_right(sighting)
    assert np.median(view.errors(sighting)) < 0.5


def test_a_far_dot_is_not_folded_into_a_covered_place():
    pattern = grid.make(200, 5, turns=True).pattern
    view = views.photograph(views.print_of(pattern.draw()), np.random.default_rng(1074))
    assert view.is_right(grid.locate_picture(pattern, view.picture))


@pytest.mark.parametrize("options", [{}, {"colours": 4}, {"colours": 7}, {"torus": True}])
def test_other_kinds_of_pattern(options):
    pattern = grid.make(64, **options).pattern
    view = views.photograph(
        views.print_of(pattern.draw()), np.random.default_rng(1), pitch=(30, 40)
    )
    sighting = grid.locate_picture(pattern, view.picture)
    assert sighting.found
    assert view.is_right(sighting)


@pytest.mark.parametrize("turn", range(4))
def test_a_cut_from_the_print_gives_its_corner_and_turn(locator, turn):
    cells = locator.pattern.draw(31, 47, (8, 11))
    sighting = grid.locate_picture(locator, np.rot90(views.print_of(cells), turn))
    assert (sighting.row, sighting.column, sighting.turn, sighting.mended) == (31, 47, turn, 0)
    assert sighting.centre == pytest.approx((34.5, 52), abs=0.05)
    assert np.array_equal([list(map(int, line)) for line in sighting.piece], np.rot90(cells, turn))


def test_a_tiled_torus_is_read_across_its_seam():
    pattern = grid.make("16x32", torus=True).pattern
    sighting = grid.locate_picture(pattern, views.print_of(pattern.draw(10, 25, (20, 20))))
    assert (sighting.row, sighting.column, len(sighting.image_points)) == (10, 25, 400)


def test_other_pictures_give_no_position(locator, printed):
    random = np.random.default_rng(0)
    prints = [
        views.print_of(grid.make(90, 4, turns=True, seed=1).pattern.draw()),
        views.print_of(np.zeros((90, 90), int)),
        printed[:, ::-1].copy(),
    ]
    pictures = [views.photograph(other, random, pitch=(30, 40)).picture for other in prints]
    pictures += [random.integers(0, 256, (200, 300)), np.zeros((100, 100)), np.zeros((1, 1))]
    for picture in pictures:
        sighting = grid.locate_picture(locator, picture)
        assert (sighting.status, sighting.row, len(sighting.image_points)) == ("absent", None, 0)


def test_the_command_reads_a_jpeg_as_a_viewer_shows_it(cli, locator, tmp_path):
    (tmp_path / "board.json").write_bytes(grid.export(locator.pattern, "json", cell="2mm"))
    exif = Image.Exif()
    exif[0x0112] = 8  # To be shown turned a quarter anticlockwise.
    image = Image.fromarray(views.print_of(locator.pattern.draw(5, 6, 12)))
    image.save(tmp_path / "photo.jpg", exif=exif)
    files = [tmp_path / name for name in ("board.json", "photo.jpg", "seen.json", "points.csv")]
    ran = cli("grid", "locate", *files[:2], "--json", "--out", files[2], "--out", files[3])
    assert [ran.json[key] for key in ("row", "column", "turn")] == [5, 6, 1]
    assert len(files[3].read_text().splitlines()) == 1 + len(ran.json["image_points"]) == 145
    assert cli("check", files[2]).status == 0
    Image.new("L", (64, 64)).save(files[1])
    ran = cli("grid", "locate", *files[:2])
    assert (ran.status, ran.out[:9]) == (1, "Not found")


@pytest.mark.parametrize(
    ("name", "mode", "colours"),
    [
        ("view.pgm", "L", 2),
        ("view.gif", "P", 2),
        ("view.tga", "RGBA", 2),
        ("view.tif", "I;16", 2),
        ("view.jpg", "CMYK", 4),
        ("view.png", None, 4),
    ],
)
def test_python_reads_a_picture_as_the_command_does(cli, tmp_path, name, mode, colours):
    pattern = grid.make(20, colours=colours).pattern
    (recipe := tmp_path / "board.json").write_bytes(grid.export(pattern, "json"))
    image = Image.open(io.BytesIO(grid.export(pattern.draw(3, 4, 12), "png", pixels=24)))
    exif = Image.Exif()
    exif[0x0112] = 6  # To be shown turned a quarter clockwise, in formats that can say so.
    (image.convert(mode) if mode else image).save(file := tmp_path / name, exif=exif)
    said = cli("grid", "locate", recipe, file, "--json").json
    turn = 3 if file.suffix in (".tif", ".jpg", ".png") else 0
    assert (said["row"], said["column"], said["turn"]) == (3, 4, turn)
    with Image.open(file) as opened:
        for picture in (opened, opened, file):
            seen = grid.locate_picture(pattern, picture)
            assert seen.image_points.tolist() == said["image_points"]


def test_object_points_have_the_size_of_the_print_or_it_is_asked_for(cli, tmp_path, monkeypatch):
    def spacing(line):
        assert cli("grid", *line.split(), "--out", "points.csv").status == 0
        return np.diff(np.unique(np.loadtxt("points.csv", delimiter=",", skiprows=1)[:, 2]))[0]

    monkeypatch.chdir(tmp_path)
    cli("grid", "make", "--size", "12x12", "--out", "printed.json", "--out", "print.png")
    cli("grid", "make", "--size", "12x12", "--out", "bare.json")
    assert spacing("locate printed.json print.png") == 5
    assert spacing("locate printed.json print.png --cell 2mm") == 2
    cli("grid", "locate", "bare.json", "print.png", "--out", "p.csv", "--json").refused(
        "--cell 5mm"
    )
    assert cli("grid", "locate", "bare.json", "print.png", "--json").json["cell"] is None


def test_damaged_and_vast_pictures_are_refused(cli, examples, tmp_path):
    donut, buffer = examples / "grid" / "donut.txt", io.BytesIO()
    Image.new("1", (9000, 9000)).save(buffer, "PNG")
    cli("grid", "locate", donut, "-", stdin=buffer.getvalue()).refused("too many pixels")
    cli("grid", "locate", donut, "-", stdin=buffer.getvalue()[:20]).refused("damaged")
    (photo := tmp_path / "photo.heic").write_bytes(b"\0\0\0\x18ftypheic" + bytes(100))
    cli("grid", "locate", donut, photo).refused("HEIC")


def test_without_opencv_the_message_says_what_to_install(locator, monkeypatch):
    monkeypatch.setattr(errors, "find_spec", lambda _: None)
    with pytest.raises(errors.OutplayError, match='extra "photo"'):
        grid.locate_picture(locator, np.zeros((50, 50)))


@pytest.mark.parametrize("side", [8, 10, 22])
def test_the_negative_of_a_torus_is_not_taken_for_another_part_of_it(side):
    locator = grid.Locator(grid.load(CASES / "torus.json"))
    for row, column in np.random.default_rng(0).integers(0, 64, (8, 2)).tolist():
        cells = locator.pattern.draw(row, column, side)
        assert grid.locate_picture(locator, views.print_of(cells)).row == row
        for shown in (255 - views.print_of(cells, "dots"), views.print_of(cells)[::-1]):
            assert not grid.locate_picture(locator, shown).found


def test_a_torus_is_found_and_its_negative_is_not():
    seen = grid.locate_picture(CASES / "torus.json", CASES / "torus-positive.jpg")
    assert seen.centre == pytest.approx((18.67, 26.49), abs=0.1)
    assert not grid.locate_picture(CASES / "torus.json", CASES / "torus-negative.jpg").found


def test_a_dot_at_the_border_is_not_biased():
    seen = grid.locate_picture(CASES / "board.json", CASES / "border-dots.jpg")
    (point,) = seen.image_points[(seen.object_points[:, :2] == (42, 37)).all(axis=1)]
    assert point == pytest.approx((122.35, 696.88), abs=0.1)


def test_a_wide_view_is_read_to_its_corners():
    seen = grid.locate_picture(CASES / "board.json", CASES / "wide-angle.jpg")
    assert len(seen.image_points) > 0.9 * 1590


def test_real_photographs_of_other_patterns_are_not_found(locator, data):
    from outplay.grid._camera.dots import Finder, as_channels

    for photo in (data / "pictures").glob("*.*g"):
        assert grid.locate_picture(locator, photo).status == "absent"
    fisheye = grid.io.read_picture(data / "pictures" / "discorpy-gopro8-dots-half.jpg")
    assert len(next(Finder(as_channels(fisheye.pixels)).lattices()).dots) >= 1760


def test_boards_of_different_sizes_do_not_pass_for_each_other():
    for turns in (False, True):
        one, other = (grid.make(size, turns=turns).pattern for size in ("38x55", "40x55"))
        assert not grid.locate_picture(one, views.print_of(other.draw(size=20))).found


def test_a_print_that_goes_on_past_the_pattern_is_of_another(locator):
    cells = locator.pattern.draw(size=24)
    seen = grid.locate_picture(grid.Locator(cells[:22], 4), views.print_of(cells))
    assert "past the edge" in seen.reason


def test_two_boards_are_reported_and_one_that_is_cut_in_two_is_joined(locator):
    whole = views.print_of(locator.pattern.draw(size=(14, 36)))
    for other in (whole, np.rot90(views.print_of(locator.pattern.draw(50, 50, (36, 14))))):
        seen = grid.locate_picture(locator, np.vstack([whole, np.full_like(whole, 255), other]))
        assert (seen.status, seen.reason[:10]) == ("ambiguous", "two boards")
    covered = whole.copy()
    covered[:, 15 * 24 : 20 * 24] = 90
    assert len(grid.locate_picture(locator, covered).image_points) == 14 * 31


def test_new_folded_patterns_are_not_their_own_mirror_images():
    for seed in range(6):
        pattern = grid.make(64, seed=seed).pattern
        assert not grid.locate_picture(pattern, views.print_of(pattern.draw(9, 9, 14).T)).found
