"""The market page, in a real browser."""

import json
from itertools import combinations

import openpyxl
import shapely
from pyogrio import raw

from outplay import InputError, Source, market
from tests.web.conftest import MARKUP
from tests.web.pages import (
    assert_markup_is_text,
    downloaded,
    drop,
    expect,
    press,
    saved_json,
    wander,
)
from tests.web.test_market import LAYERS, tracts_without


def opened(visit):
    page = visit("/market", expects=[400])
    expect(page.locator("#map .marker")).to_have_count(6)
    return page


def load(page, role, path):
    page.locator(f"[data-field={role}] [type=file]").set_input_files(path)
    expect(page.locator("#question .command")).to_contain_text(f"--{role} {path.name}")


def choose(page, role, words):
    """Answer a question that stands beside this file."""
    page.locator(f"[data-field={role}] + .error").get_by_role("button", name=words).click()


def settled(page):
    expect(page.locator("#headline:not([data-stale])")).to_be_visible()
    return page.locator("#headline")


def test_each_question_is_that_of_its_command(visit, run_shown):
    page = opened(visit)
    replied = run_shown(page)
    expect(page.locator("#headline")).to_contain_text(f"{replied['value']:,} of")
    page.get_by_label("The question").select_option("solve")
    expect(page.locator("#map .marker")).to_have_count(8)
    expect(page.locator("#headline")).to_contain_text(f"{run_shown(page)['value']:,} of")
    names = " and ".join(site["id"] for site in replied["sites"])
    expect(page.locator("#headline")).to_contain_text(f"answer, we would open {names},")
    page.get_by_label("We open").fill("many")
    expect(page.locator("#headline[data-void]")).to_be_visible()
    expect(page.get_by_role("button", name="Save market as PNG")).to_be_disabled()
    page.get_by_label("We open").fill("1")
    drop(page, "distances", "roads.csv", "customer,site,distance\na,b,1\n")
    expect(page.locator("#question .command")).to_contain_text("roads.csv")
    page.get_by_label("The question").select_option("anywhere")
    expect(page.locator("#notices")).to_contain_text("roads.csv is not used")
    drop(page, "customers", "homes.csv", "id,x,y\nA,1,1\nB,9,5\n")
    drop(page, "rivals", "rivals.csv", f"id,x,y\n{MARKUP},5,4\n")
    assert_markup_is_text(page, "#sites")
    expect(page.locator("#map .region")).not_to_have_count(0)


def test_own_customers_clear_the_example_and_a_workbook_serves_each_input(
    visit, run_shown, among_examples
):
    book = openpyxl.Workbook()
    for row in ("id", "x", "y", "POP_TOTAL", "POP1990"), ("A", 1, 1, 900, 7), ("B", 9, 5, 100, 8):
        book.active.append(row)
    book.active.title, shops = "homes", book.create_sheet("shops")
    for row in ("id", "x", "y"), ("R", 8, 5):
        shops.append(row)
    book.save(among_examples / "town.xlsx")
    (among_examples / "ours.csv").write_bytes("id,x,y\nCafé,2,1\n".encode("cp1252"))
    page = opened(visit)
    load(page, "customers", among_examples / "town.xlsx")
    for label in "Rivals’ sites", "Candidate sites":
        expect(page.get_by_role("textbox", name=label)).to_be_empty()
    page.get_by_label("The question").select_option("score")
    choose(page, "customers", "homes")
    choose(page, "customers", "POP_TOTAL")
    load(page, "rivals", among_examples / "town.xlsx")
    choose(page, "rivals", "shops")
    load(page, "own", among_examples / "ours.csv")
    choose(page, "own", "cp1252")
    page.reload()
    expect(settled(page)).to_contain_text("900 of 1,000")
    expect(page.locator("#reading")).to_contain_text("POP1990")
    assert run_shown(page)["by_site"] == {"R": 100, "Café": 900}


def test_a_planner_goes_from_layers_and_a_survey_to_a_map(visit, tmp_path):
    (tmp_path / "tracts.zip").write_bytes(tracts_without(".prj"))
    for layer, name in ("streets", "streets.fgb"), ("shops", "rivals.geojson"):
        about, _, shapes, values = raw.read(LAYERS / name)
        raw.write(
            tmp_path / "town.gpkg", shapes, values, about["fields"],
            layer=layer, crs=about["crs"], geometry_type="Unknown",
        )  # fmt: skip
    page = opened(visit)
    load(page, "customers", tmp_path / "tracts.zip")
    load(page, "candidates", LAYERS / "lots.csv")
    for role, layer in ("rivals", "shops"), ("streets", "streets"):
        load(page, role, tmp_path / "town.gpkg")
        choose(page, role, layer)
    choose(page, "customers", "EPSG:25832")
    page.get_by_label("Customers choose").select_option("fitted")
    expect(page.locator("#notices")).to_contain_text("until there is a survey")
    page.locator("[data-field=flows] [type=file]").set_input_files(LAYERS / "survey.csv")
    expect(page.locator("#fit")).to_contain_text("1.61 to 1.869")
    expect(settled(page)).to_contain_text("size0.8564 / distance1.74")

    expected = market.reply(
        LAYERS / "tracts.zip", LAYERS / "rivals.geojson", candidates=LAYERS / "lots.csv", open=2,
        streets=LAYERS / "streets.fgb", decay=market.fit(LAYERS / "survey.csv"),
    )  # fmt: skip
    assert downloaded(page, "Save market as CSV") == expected.to_bytes(".csv")
    layer = json.loads(downloaded(page, "Save market as GeoJSON"))
    assert shapely.geometry.shape(layer["features"][0]["geometry"]).area > 0
    assert downloaded(page, "Save market as GeoPackage").startswith(b"SQLite")
    assert downloaded(page, "Save market as PNG").startswith(b"\x89PNG")
    assert saved_json(page, "fit")["decay"] == expected.huff.decay
    painted = """(canvas) => {
        const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
        return data.filter((value, at) => at % 4 === 3 && value).length / (data.length / 4);
    }"""
    assert page.locator("#map canvas").evaluate(painted) > 0.25  # Zones, and not dots.
    page.locator("#outcome").get_by_role("button", name="Check the proof").click()
    expect(page.locator("#outcome .verdict")).to_contain_text("Proved")


def test_names_are_whole_and_apart_and_no_coordinate_is_broken(visit):
    page = opened(visit)
    names = [f"The Old Corn Exchange, unit {number}" for number in range(6)]
    rows = "".join(f'"{name}",{500277.25 + 9 * at},4700177.5\n' for at, name in enumerate(names))
    drop(page, "customers", "homes.csv", "id,x,y\nA,499000,4699000\nB,501500,4701500\n")
    drop(page, "rivals", "rivals.csv", "id,x,y\n" + rows)
    page.get_by_label("The question").select_option("score")
    expect(page.locator("#map text")).to_contain_text(["Corn"] * 6)
    assert sorted(page.locator("#map text").all_text_contents()) == names
    measured = "(all) => all.map((each) => each.getBoundingClientRect().toJSON())"
    boxes = page.locator("#map text").evaluate_all(measured)
    frames = [shapely.box(box["left"], box["top"], box["right"], box["bottom"]) for box in boxes]
    assert [one.intersection(other).area for one, other in combinations(frames, 2)] == [0] * 15
    page.set_viewport_size({"width": 360, "height": 700})
    lines = "(all) => all.map((each) => each.getClientRects().length)"
    assert set(page.locator(".coordinate").evaluate_all(lines)) == {1}
    expect(page.locator("#sites")).to_contain_text("500277.25, 4700177.5")


def test_whatever_is_saved_answers_the_inputs_on_screen(visit):
    page = opened(visit)
    count, rule = page.get_by_label("We open"), page.get_by_label("Customers choose")
    ask = page.get_by_label("The question")
    boxes = {
        role: page.locator(f"[data-field={role}] textarea")
        for role in ("customers", "rivals", "candidates")
    }

    def places(rng):
        rows = (f"p{k},{rng.randrange(500)},{rng.randrange(500)}\n" for k in range(6))
        return "id,x,y\n" + "".join(rows)

    def fill_all(rng):
        for box in boxes.values():
            box.fill(places(rng))

    def library():
        given = {role: Source.from_text(box.input_value()) for role, box in boxes.items()}
        given |= {"open": count.input_value(), "rule": rule.input_value()}
        try:
            if ask.input_value() == "solve":
                return market.solve(**given, answer=2).by_site
            return market.reply(**given).by_site
        except InputError:
            return None

    def agrees():
        saved = saved_json(page, "market")
        assert (saved and saved["by_site"]) == library()

    steps = [
        fill_all,
        lambda rng: boxes["rivals"].fill(rng.choice([places(rng), "id,x,y\nR,1,far\n"])),
        lambda rng: count.fill(rng.choice(["1", "2", "3", "many"])),
        lambda rng: rule.select_option(rng.choice(["nearest", "huff"])),
        lambda rng: ask.select_option(rng.choice(["reply", "solve"])),
        lambda _: press(page, "Find sites"),
    ]
    for number, box in enumerate(boxes.values()):
        box.fill("id,x,y\n" + "".join(f"p{k},{70 * k},{200 + k * number}\n" for k in range(6)))
    wander(page, steps, agrees, ready="#map .marker, .error")
