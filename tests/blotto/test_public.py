"""Every command's job can be done in public Python, with the same saved files."""

import pandas as pd
import pytest
from matplotlib.figure import Figure

import outplay
from outplay import blotto

TABLES = (".json", ".csv")
SHEET = (
    "Name,Castle 1 (4 pts),Castle 2 (1 pt),Castle 3 (2 pts)\nAsh,6,1,2\nElm,1,6,2\nOak,3,3,3\n"
    "Yew,1,1,1"
)


@pytest.fixture
def sheet(tmp_path):
    path = tmp_path / "entries.csv"
    path.write_text(SHEET)
    return path


def test_score(same_saved, sheet):
    found = blotto.score(sheet, [7, 0, 2], soldiers=9)
    line = ("blotto", "score", sheet, "--soldiers", 9, "--deployment", "7,0,2")
    same_saved(found, *line, endings=TABLES)
    same_saved(found, *line, endings=[".svg"], option="--plot")
    assert pd.DataFrame(found.to_columns())["name"].tolist() == ["Ash", "Oak", "Elm"]
    header, rows = found.table()
    assert dict(zip(header, next(rows), strict=True))["Castle 1"] == 6
    with pytest.raises(outplay.InputError):
        found.save(sheet, replace=True)
    assert sheet.read_text() == SHEET


def test_match(same_saved, sheet):
    found = blotto.match("ash", 3, field=blotto.io.read_field(sheet, soldiers=9))
    assert (found.names, found.points, found.rival_points) == (("Ash", "Elm"), 5, 2)
    same_saved(found, "blotto", "match", "ash", 3, "--field", sheet, "--soldiers", 9)
    same_saved(blotto.match([1, 2], [2, 1]), "blotto", "match", "1,2", "2,1")


@pytest.mark.parametrize("objective", ["wins", "points"])
def test_reply_and_solve(same_saved, sheet, objective):
    options = ("--soldiers", 9, "--objective", objective)
    best = blotto.reply(sheet, soldiers=9, objective=objective, top=3)
    same_saved(best, "blotto", "reply", sheet, *options, "--top", 3, endings=TABLES)
    mix = blotto.solve(9, [1, 2, 2], objective=objective, sample=4)
    drawn = ("--castles", "1,2,2", "--sample", 4, "--seed", mix.drawn.seed)
    same_saved(mix, "blotto", "solve", *options, *drawn, endings=TABLES)
    assert (outplay.verify(best).valid, outplay.verify(mix).valid) == (True, True)


def test_forecast(same_saved, sheet):
    found = blotto.forecast([sheet, sheet], soldiers=9)
    same_saved(found, "blotto", "forecast", sheet, sheet, "--soldiers", 9)


def test_a_plot_goes_on_the_callers_axes(sheet):
    results = blotto.score(sheet, soldiers=9), blotto.match([1, 2], [2, 1]), blotto.solve(4, [1, 1])
    for found, ax in zip(results, Figure().subplots(3), strict=True):
        assert found.plot(ax) is ax
        assert ax.has_data()
