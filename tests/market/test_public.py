"""Whatever a command does, public Python does."""

import shutil

import pytest
from matplotlib.figure import Figure

import outplay
from outplay import InputError, market

ROLES = ("customers", "rivals", "own")


@pytest.fixture
def town(examples, tmp_path):
    folder = shutil.copytree(examples / "market", tmp_path / "town")
    files = {path.stem: path for path in folder.iterdir()}
    return files | {
        "new": files["candidates"],
        "distances": files["roads"],
        "within": files["zoning"],
    }


@pytest.mark.parametrize(
    ("verb", "roles", "options"),
    [
        (market.score, ["new", "distances"], {"rule": "huff", "decay": 1.5}),
        (market.reply, ["candidates", "distances"], {"open": 2}),
        (market.reply, ["within"], {}),
        (market.solve, ["candidates"], {"open": 2, "answer": 1}),
    ],
)
def test_python_saves_what_the_command_saves(town, same_saved, verb, roles, options):
    given = {role: town[role] for role in (*ROLES, *roles)} | options
    found, words = verb(**given), [f"--{name}={value}" for name, value in given.items()]
    same_saved(found, "market", verb.__name__, *words, endings=(".json", ".csv", ".geojson"))
    assert outplay.verify(found).valid
    if "within" in roles:
        same_saved(found, "market", "reply", *words, endings=(".svg",), option="--plot")


def test_a_map_is_drawn_on_the_callers_axes(town):
    axes = Figure().add_subplot()
    assert market.score(*(town[role] for role in ROLES)).plot(axes) is axes
    assert "of 40,701" in axes.get_title("left")


def test_only_an_earlier_output_is_replaced(town, tmp_path):
    found = market.reply(town["customers"], town["rivals"], within=town["within"])
    for name in ("blocks.csv", "blocks.geojson") * 2:
        found.save(tmp_path / name)
    for role, replace in (("customers", True), ("within", True), ("own", False)):
        before = town[role].read_bytes()
        with pytest.raises(InputError):
            found.save(town[role], replace=replace)
        assert town[role].read_bytes() == before


def test_a_market_that_was_read_is_never_changed_in_part(town):
    read = market.io.read_market(town["customers"], town["rivals"], new=town["new"])
    assert market.score(read).value > 0
    for more in ({"own": town["own"]}, {"rule": "huff"}):
        with pytest.raises(InputError, match="read_market"):
            market.score(read, **more)
    with pytest.raises(InputError, match="only a score takes new sites"):
        market.reply(read)
