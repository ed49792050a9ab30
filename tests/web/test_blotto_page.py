"""The Blotto page, in a real browser."""

import re

from outplay import InputError, Source, blotto
from tests.web.conftest import EXAMPLES, MARKUP
from tests.web.pages import (
    assert_markup_is_text,
    downloaded,
    drag,
    drop,
    expect,
    press,
    saved_json,
    wander,
)

HEAD = "Name,Castle 1,Castle 2\n"


def test_blotto_against_a_field(visit, run_shown):
    page = visit("/blotto")
    rank = page.locator("#rank dd").first
    expect(rank).to_have_text("280th")
    drag(page, page.get_by_role("slider").nth(4), 0, -10)
    expect(rank).not_to_have_text("280th")
    page.get_by_role("slider").first.press("ArrowUp")
    army = page.get_by_label("Your army, exactly").input_value()
    assert sum(map(int, army.split(","))) == 100
    expect(page.locator("#challenge code")).to_contain_text(army)
    shown = run_shown(page.locator("#challenge"))["challenger"]["rank"]
    expect(rank).to_have_text(re.compile(rf"^{shown}\D"))

    rows = (EXAMPLES / "entries.csv").read_text().splitlines()[:30]
    drop(page, "field", "few.csv", "\n".join([*rows, MARKUP + ",10" * 10, "short" + ",1" * 10]))
    assert_markup_is_text(page, "#standings")
    expect(page.locator("#rejected")).to_contain_text("32shortadds up to 10, not 100")
    assert downloaded(page, "Save standings as CSV").startswith(b"rank,")
    press(page, "Best reply")
    expect(page.locator("#reply .status")).to_contain_text("optimal")
    press(page.locator("#reply"), "Check the proof")
    expect(page.locator("#reply .verdict")).to_contain_text("Proved")
    press(page, "Deploy it")
    expect(rank).to_have_text("1st")
    press(page, f"Face {MARKUP}")
    assert_markup_is_text(page, "#rank")


def test_the_page_asks_and_uses_the_headings_worths(visit):
    page = visit("/blotto", expects=[400])
    expect(page.locator("#rank dd").first).to_have_text("280th")
    rows = "Name,Castle 1 (9 pts),Castle 2 (1 pt)\nAsh,10,90\nElm,20,80\nAsh,100,0"
    drop(page, "field", "twice.csv", rows)
    page.get_by_role("button", name="last", exact=True).click()
    expect(page.locator("#standings strong").first).to_have_text("Ash")
    expect(page.locator("#read")).to_contain_text("their headings")
    press(page, "Face Ash")
    expect(page.locator("#rank dd").last).to_have_text("1 to 9")


def test_blotto_against_the_equilibrium(visit):
    page = visit("/blotto?tab=duel")
    page.get_by_role("button", name="Play a match").dblclick()
    expect(page.locator("#tally dd").first).to_contain_text(" to ")
    expect(page.locator("#solve dd")).to_have_text("0")
    assert sum(map(int, page.locator("#tally dd").all_inner_texts()[1:4])) == 1
    page.get_by_label("Your soldiers").fill("50")
    expect(page.get_by_role("button", name="Play a match")).to_be_disabled()
    expect(page.locator("#solve .answer[data-void]")).to_be_visible()


def test_a_click_acts_on_the_edit_before_it_and_never_on_a_refused_sheet(visit):
    page = visit("/blotto", expects=[400])
    sheet, worths = (
        page.get_by_role("textbox", name="The entries"),
        page.locator("#field [name=castles]"),
    )
    expect(page.locator("#rank dd").first).to_be_visible()
    sheet.fill(HEAD + 'Ash,60,40\nElm,30,70\nYew,"1,000",5')
    expect(page.locator("#standings strong")).to_have_text(["Elm", "Ash"])
    expect(page.locator("#rejected")).to_contain_text("Yew")
    worths.fill("5,1")
    assert downloaded(page, "Save standings as CSV").splitlines()[1].startswith(b"1,2,Ash")
    worths.fill("1,3")
    press(page, "Best reply")
    expect(page.locator("#reply .status")).to_contain_text("optimal")
    assert saved_json(page, "reply")["castles"] == [1, 3]

    sheet.fill(HEAD + "Ash,1,2")
    press(page, "Best reply")
    expect(page.get_by_role("alert")).to_contain_text("say so with “Soldiers”")
    for name in ("Best reply", "Save standings as CSV", "Save reply as JSON", "Deploy it"):
        expect(page.get_by_role("button", name=name, exact=True)).to_be_disabled()


def test_rounds_by_points_with_their_report(visit, tmp_path):
    page = visit("/blotto")
    expect(page.locator("#rank dd").first).to_be_visible()
    sheets = {
        "r1.csv": "Al,Fir,60,40\nAl,Oak,30,70",
        "r2.csv": "Al,Fir,0,100\nAl,Oak,30,70\nBo,Yew,1,1",
    }
    for name, rows in sheets.items():
        (tmp_path / name).write_text("First name,Last name,Castle 1,Castle 2\n" + rows)
    page.locator("#field [type=file]").set_input_files([tmp_path / name for name in sheets])
    winners = page.get_by_role("group", name="Each round’s winners").locator("td:nth-child(2)")
    expect(winners).to_have_text(["Al Oak", "Al Fir"])
    expect(page.locator("#rejected td")).to_have_text(
        ["4", "Bo Yew", "adds up to 2, not 100 (in r2.csv)"]
    )
    page.get_by_label("The column of names").fill("Last name")
    page.get_by_label("Ranked by").select_option("points")
    expect(winners).to_have_text(["Oak", "Fir"])
    press(page, "Round 1")
    page.reload()
    expect(page.locator("#standings strong")).to_have_text(["Oak", "Fir"])
    expect(page.locator("#rank")).to_contain_text("in Round 1")
    expect(page.locator("#reply code")).to_contain_text("blotto reply r1.csv r2.csv")
    expect(page.locator("#room code")).to_have_text("outplay host blotto --open --objective points")
    report = downloaded(page, "Save standings as Report").decode()
    assert re.findall(r'class="winner">(\w+)', report) == ["Oak", "Fir"]
    assert "mean points" in report


def test_whatever_is_saved_answers_the_inputs_on_screen(visit):
    page = visit("/blotto", expects=[400])
    sheet, worths = (
        page.get_by_role("textbox", name="The entries"),
        page.locator("#field [name=castles]"),
    )
    objective = page.get_by_label("Ranked by")

    def entries(rng):
        sent = [rng.randrange(101) for _ in range(4)]
        return HEAD + "".join(f"p{k},{many},{100 - many}\n" for k, many in enumerate(sent))

    def agrees():
        saved, best = saved_json(page, "standings"), saved_json(page, "reply")
        given = Source.from_text(sheet.input_value())
        rules = {"castles": worths.input_value() or None, "objective": objective.input_value()}
        try:
            expected = blotto.score(given, **rules).to_dict()["standings"]
        except InputError:
            expected = None
        assert (saved and saved["standings"]) == expected
        assert best is None or best["value"] == float(blotto.reply(given, **rules).value)

    def reply(_):
        if page.get_by_role("button", name="Best reply").is_enabled():
            press(page, "Best reply")
            expect(page.locator("#reply .answer:not([data-stale]) .status")).to_be_visible()

    steps = [
        lambda rng: sheet.fill(entries(rng)),
        lambda rng: sheet.fill(rng.choice([entries(rng), HEAD + "Ash,1,2"])),
        lambda rng: worths.fill(rng.choice(["", "3,1", "equal", "1,2,3"])),
        lambda rng: objective.select_option(rng.choice(["wins", "points"])),
        reply,
    ]
    expect(page.locator("#rank dd").first).to_be_visible()
    sheet.fill(HEAD + "Ash,60,40\nElm,30,70")
    wander(page, steps, agrees, count=11, ready="#standings table, .error")
