"""The grid page, in a real browser."""

import io
import json
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from outplay import InputError, Source, grid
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

EXAMPLES = Path(__file__).parents[2] / "examples" / "grid"

_PREVIEWED = """async (picture) => {
    await picture.decode();
    const canvas = document.createElement("canvas");
    Object.assign(canvas, { width: picture.naturalWidth, height: picture.naturalHeight });
    const context = canvas.getContext("2d");
    context.drawImage(picture, 0, 0);
    const middle = (cell) => ((cell + 0.5) * canvas.width) / 12;
    const ink = (_, cell) => [...context.getImageData(middle(cell), middle(0), 1, 1).data];
    return Array.from({ length: 12 }, ink);
}"""


def choose(page, field, files):
    page.locator(f"[data-field~={field}] input[type=file]").set_input_files(files)


def test_clashes_light_up_and_a_count_goes_out_of_date(visit, run_shown):
    page = visit("/grid")
    expect(page.locator(".clash")).to_have_count(2)
    page.get_by_label("Row 2, column 1").press("ArrowRight")
    page.keyboard.press("Space")
    expect(page.locator("#verdict")).to_contain_text("9 of 9")
    expect(page.locator(".clash")).to_have_count(0)
    assert downloaded(page, "Save: The grid as text") == b"0000\n0110\n0110\n0000\n"
    press(page, "Count the patterns of this size")
    expect(page.locator("#count dd")).to_have_text("6,188")
    assert run_shown(page.locator("#count"))["count"] == 6188
    assert len(downloaded(page, "Save count as CSV").splitlines()) == 1 + 6188
    page.locator("#check").get_by_label("Wraps round").check()
    expect(page.locator("#count .answer[data-void]")).to_be_visible()
    expect(page.get_by_role("button", name="Save count as CSV")).to_be_disabled()


def test_a_pattern_is_printed_on_a4_and_located(visit, run_shown, among_examples):
    page = visit("/grid?tab=making", expects=[400])
    expect(page.locator("#layout dd")).to_have_text(["190 × 270 mm", "5 mm"])
    made = grid.make(paper="a4")
    assert downloaded(page, "Save print as PDF") == made.to_bytes(".pdf")
    run_shown(page.locator("#make"))
    page.evaluate("() => { Math.random = () => 0.3; }")
    press(page, "Cut a piece")
    expect(page.locator("#locate dd")).to_have_text(["13", "8", "0°"])
    box = page.get_by_role("textbox", name="The piece")
    (among_examples / "piece.txt").write_text(box.input_value())
    assert run_shown(page.locator("#locate"))["row"] == 13
    box.fill(box.input_value()[::-1].strip())
    expect(page.locator("#locate dd")).to_have_text(["13", "8", "180°"])
    expect(page.locator("#preview .found")).to_be_visible()
    page.locator("#make [name=size]").fill("wide")
    expect(page.locator("#make .error")).to_be_visible()
    for name in ("print as PDF", "pattern as Recipe", "place as JSON"):
        expect(page.get_by_role("button", name=f"Save {name}")).to_be_disabled()
    page.locator("#make [name=size]").fill("")
    pytest.importorskip("cv2")
    press(page, "Render a picture")
    expect(page.locator("#locate .answer:has(img) dd")).to_have_count(3)


def test_a_preview_has_the_colours_of_the_print(visit):
    page = visit("/grid?tab=making")
    made = grid.make("12x12", colours=4)
    expect(page.locator("#layout dd").first).to_be_visible()
    drop(page, "pattern", "four.json", made.to_bytes(".json").decode())
    expect(page.locator("#layout dd").first).to_have_text("60 × 60 mm")
    page.reload()
    page.get_by_label("Paper").fill("")
    expect(page.locator("#layout")).to_contain_text("a page of its own size")
    printed = Image.open(io.BytesIO(downloaded(page, "Save print as PNG"))).convert("RGBA")
    expect(page.locator("#shown:not([data-stale]) img")).to_be_visible()
    inks = np.asarray(printed)[20, 20::40].tolist()
    assert page.locator("#preview img").evaluate(_PREVIEWED) == inks
    assert len(set(map(tuple, inks))) > 2


def test_dropped_pictures_calibrate_a_camera(visit):
    pytest.importorskip("cv2")
    page = visit("/grid?tab=calibrating")
    press(page, "Calibrate the camera")
    expect(page.get_by_role("alert")).to_contain_text("pictures first")
    given = {path.name: path.read_bytes() for path in sorted((EXAMPLES / "views").iterdir())}
    given[MARKUP] = b"notes"
    files = [{"name": name, "mimeType": "", "buffer": data} for name, data in given.items()]
    choose(page, "pictures", files)
    choose(page, "board", EXAMPLES / "a4.json")
    expect(page.locator("#calibrate .held")).to_contain_text(["5 files", "a4.json"])
    press(page, "Calibrate the camera")
    expect(page.locator("#camera h2")).to_have_text("4 of 5 files used")
    assert_markup_is_text(page, "#camera")
    found = grid.calibrate(EXAMPLES / "a4.json", EXAMPLES / "views")
    assert downloaded(page, "Save camera as OpenCV YAML") == found.to_yaml()
    assert downloaded(page, "Save camera as ROS YAML") == found.to_yaml(ros=True)
    assert json.loads(downloaded(page, "Save camera as JSON"))["rms"] == found.rms
    expect(page.locator("#camera img")).to_be_visible()
    page.get_by_label("Lens").select_option("fisheye")
    expect(page.get_by_role("button", name="Save camera as OpenCV YAML")).to_be_disabled()


def test_whatever_is_saved_answers_the_inputs_on_screen(visit):
    page = visit("/grid", expects=[400])
    text, form = page.get_by_role("textbox", name="The grid as text"), page.locator("#check")
    window, torus = form.get_by_label("Window"), form.get_by_label("Wraps round")

    def cells(rng):
        return "".join(f"{rng.randrange(16):04b}\n" for _ in range(4))

    def agrees():
        saved, given = saved_json(page, "clashes"), Source.from_text(text.input_value())
        try:
            found = grid.check(given, window.input_value() or None, torus=torus.is_checked())
        except InputError:
            assert saved is None
        else:
            assert saved["clashes"] == found.to_dict()["clashes"]

    steps = [
        lambda rng: text.fill(rng.choice([cells(rng), cells(rng), "01\n0!\n"])),
        lambda rng: window.fill(rng.choice(["2x2", "1x3", "2x3", "wide"])),
        lambda rng: (text.fill(cells(rng)), page.get_by_label("Row 1, column 2").click()),
        lambda _: torus.click(),
    ]
    wander(page, steps, agrees, ready="#verdict dd, .error", count=11)


def test_a_save_that_follows_an_edit_gives_the_new_print(visit):
    page = visit("/grid?tab=making")
    expect(page.locator("#layout dd").first).to_be_visible()
    page.locator("#print").get_by_label("Cell width").fill("1cm")
    saver = page.get_by_role("button", name="Save print as PDF")
    with page.expect_download() as download:
        saver.evaluate("(it) => it.click()")
    assert download.value.path().read_bytes() == grid.make(paper="a4", cell=10).to_bytes(".pdf")
    page.locator("#make").get_by_role("button", name="Check the proof").click()
    expect(page.locator("#make .verdict .badge.good")).to_be_visible()
