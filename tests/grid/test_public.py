"""Every command's job, done in public Python, saves the same file."""

import pytest
from matplotlib.figure import Figure

import outplay
from outplay import grid

PRINTS = (".txt", ".png", ".svg", ".pdf")


@pytest.fixture
def files(examples):
    return {file.stem: file for file in (examples / "grid").iterdir()}


def test_check(same_saved, files):
    checked = grid.check(files["donut"], "1x3")
    command = "grid", "check", files["donut"], "--window", "1x3"
    same_saved(checked, *command, endings=(".json", ".csv"))
    same_saved(checked, *command, endings=(".png",), option="--plot")
    assert checked.to_columns()["row"] == [0, 0, 3, 3, 1, 2, 1, 2]
    same_saved(grid.check(files["board"]), "grid", "check", files["board"])


def test_count(same_saved):
    counted = grid.count("4x4", torus=True, list_up_to=100)
    command = "grid", "count", "--size", "4x4", "--torus", "--list"
    same_saved(counted, *command, endings=(".json", ".csv"))


def test_make(same_saved):
    made = grid.make("12x20", seed=3, cell="2mm", style="squares")
    options = "--size 12x20 --seed 3 --cell 2mm --style squares"
    same_saved(made, "grid", "make", *options.split(), endings=(".json", *PRINTS))


def test_the_plot_of_a_pattern_is_not_its_print(cli, tmp_path):
    printed, plotted = tmp_path / "print.svg", tmp_path / "plot.svg"
    cli("grid", "make", "--size", "5x5", "--out", printed, "--plot", plotted)
    assert ["matplotlib" in file.read_text() for file in (printed, plotted)] == [False, True]


def test_draw(same_saved, files):
    part = grid.draw(files["board"], 3, 4, "5x6", cell="1cm")
    options = "--row 3 --column 4 --size 5x6 --cell 1cm"
    same_saved(part, "grid", "draw", files["board"], *options.split(), endings=PRINTS)


def test_locate(same_saved, files):
    located = grid.locate(files["board"], files["piece"])
    same_saved(located, "grid", "locate", files["board"], files["piece"])


def test_locate_a_picture(same_saved, files):
    pytest.importorskip("cv2")
    inputs = files["board"], files["rendered-view"]
    seen = grid.locate_picture(*inputs, cell="5mm")
    same_saved(seen, "grid", "locate", *inputs, "--cell", "5mm", endings=(".json", ".csv"))


def test_results_are_verified_and_drawn_on_the_callers_axes(files):
    made = grid.make(12)
    for result in (
        made,
        made.pattern.check(),
        grid.count("2x3", list_up_to=100),
        grid.locate(made.pattern, made.pattern.draw(2, 3, 5)),
    ):
        assert outplay.verify(result).valid
        axes = Figure().add_subplot()
        assert result.plot(axes) is axes
        assert axes.images


def test_a_result_never_replaces_its_input(files, tmp_path):
    (recipe := tmp_path / "board.json").write_bytes(files["board"].read_bytes())
    with pytest.raises(outplay.InputError, match="is an input"):
        grid.locate(recipe, files["piece"]).save(recipe, replace=True)


def test_a_batch_is_a_table():
    pattern = grid.make(12).pattern
    found = grid.Locator(pattern).locate_batch([pattern.draw(row, 1, 5) for row in (2, 4)])
    assert found.to_columns()["row"] == [2, 4]
