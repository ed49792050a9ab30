"""The tournament routes agree with the commands, and keep to the data folder."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st

from outplay import InputError
from outplay.tournament import Event, EventFile
from outplay.web.guard import Access
from tests.web.conftest import Api, serving
from tests.web.routes import (
    ODD,
    assert_described,
    assert_no_fault,
    assert_refused_as_command,
    assert_same_as_command,
)

SOUND = {
    "tournament/names": {"names": {"text": "A\nB"}, "column": None},
    "tournament/next": {"event": "none"},
    "tournament/rename": {"event": "none", "to": "other"},
}


@pytest.mark.parametrize(
    ("command", "asked", "keys"),
    [
        (
            "tournament solve --players 4 --games 4",
            {"players": 4, "games": 4},
            "value lower upper status exact schedule",
        ),
        (
            "tournament compare --players 6 --games 8 --trials 100",
            {"players": 6, "games": 8, "trials": 100},
            "formats",
        ),
    ],
)
def test_a_route_answers_as_its_command(api, cli, among_examples, command, asked, keys):
    assert_same_as_command(api, cli, command, asked, keys)


@pytest.mark.parametrize(
    ("command", "asked", "field"),
    [("tournament solve --players 4 --games 4 --p 3", {"players": 4, "games": 4, "p": "3"}, "p")],
)
def test_refusals_are_in_the_commands_words(api, cli, among_examples, command, asked, field):
    assert_refused_as_command(api, cli, command, asked, field)


@pytest.mark.parametrize("route", SOUND)
@given(data=st.data(), value=ODD)
def test_fuzzed_requests_are_answered_or_refused(api, route, data, value):
    key = data.draw(st.sampled_from(sorted(SOUND[route])))
    assert_no_fault(api, route, SOUND[route] | {key: value})


def start(api, event, games=6):
    return api.ask("tournament/start", event=event, names={"text": "A\nB\nC\nD"}, games=games)


def test_an_event_is_shared_with_the_command_line(api, cli, folder):
    start(api, "shared")
    api.ask("tournament/record", event="shared", winner="A", loser="B")
    printed = cli("tournament", "record", folder / "shared.json", "C", "D", "--json").json
    found = api.ask("tournament/next", event="shared.json")
    assert found["played"] == 2
    assert all(found[key] == printed[key] for key in ("pair", "chances", "champion"))
    assert_described("tournament/next", found)
    copy = {"text": api.post("/api/tournament/export", json={"event": "shared"}).text}
    assert api.ask("tournament/import", event="copy", file=copy)["history"] == found["history"]
    assert api.ask("tournament/undo", event="shared")["played"] == 1
    assert api.refusal("tournament/import", 409, event="shared", file=copy)["field"] == "event"


def test_an_event_survives_a_restart(tmp_path):
    with serving(tmp_path, Access()) as address, Api(address) as api:
        start(api, "kept")
        before = api.ask("tournament/record", event="kept", winner="B", loser="A")
    with serving(tmp_path, Access()) as address, Api(address) as api:
        after = api.ask("tournament/next", event="kept")
    assert all(after[key] == before[key] for key in ("history", "pair", "chances", "revision"))


def test_results_sent_at_once_all_count_unless_they_are_stale(api):
    revision = start(api, "busy", games=20)["revision"]

    def record(**more):
        asked = {"event": "busy", "winner": "A", "loser": "B"} | more
        return api.post("/api/tournament/record", json=asked).status_code

    with ThreadPoolExecutor(4) as threads:
        assert (
            sorted(threads.map(lambda _: record(revision=revision), range(4))) == [200] + [409] * 3
        )
        assert list(threads.map(lambda _: record(), range(4))) == [200] * 4
    assert api.ask("tournament/next", event="busy")["played"] == 5


def test_only_events_inside_the_folder_are_read_or_written(api, folder):
    start(api, "inside")
    (folder.parent / "outside.json").write_bytes((folder / "inside.json").read_bytes())
    (folder / "notes.json").write_text('{"private": 1}')
    for event in ("../outside", str(folder.parent / "outside")):
        assert api.refusal("tournament/next", event=event)["field"] == "event"
        api.refusal("tournament/start", event=f"{event}-2", names={"text": "A\nB"}, games=1)
        assert api.refusal("tournament/rename", event="inside", to=f"{event}-2")["field"] == "to"
        api.refusal("tournament/delete", event=event)
    for route in ("export", "delete", "redo"):
        api.refusal(f"tournament/{route}", 404, event="notes")
    api.refusal("tournament/rename", 409, event="inside", to="notes")
    assert (folder / "notes.json").read_text() == '{"private": 1}'
    listed = [saved["event"] for saved in api.get("/api/tournament/events").json()]
    assert "inside.json" in listed and "notes.json" not in listed
    assert sorted(path.name for path in folder.parent.iterdir()) == ["data", "outside.json"]


@pytest.mark.parametrize(
    "title", ["St John's cup", "Cup 2026/27", "प्रतियोगिता", 'Who? "A" <B> & C: 100%', "🏆"]
)
def test_an_event_has_any_title(api, folder, title):
    found = start(api, title)
    assert found["title"] == title and (folder / found["event"]).is_file()
    assert not set(found["event"]) & set('/\\:*?"<>|')
    assert title in [saved["title"] for saved in api.get("/api/tournament/events").json()]
    api.ask("tournament/delete", event=found["event"])
    api.refusal("tournament/next", 404, event=title)


@pytest.mark.parametrize("title", ["", " ", ".hidden", "nul", "a\nb", "क" * 70, "a/../b"])
def test_a_title_that_cannot_name_a_file_is_refused(api, title):
    refused = api.refusal("tournament/start", event=title, names={"text": "A\nB"}, games=1)
    assert refused["field"] == "event" and "cannot name a file" in refused["error"]


CHANGES = [
    ("record A B", {"winner": "A", "loser": "B"}),
    ("record C D --draw", {"winner": "C", "loser": "D", "draw": True}),
    ("add E --rating 1700", {"name": "E", "rating": "1700"}),
    ("correct 1 B A", {"game": 1, "winner": "B", "loser": "A"}),
    ("budget --games 9 --boards 2", {"games": "9", "boards": "2"}),
    ("withdraw D", {"name": "D"}),
]


def test_each_change_is_the_commands_and_can_be_undone_and_redone(api, cli, folder):
    start(api, "twin")
    states = [start(api, "changed")]
    for command, asked in CHANGES:
        verb, *arguments = command.split()
        printed = cli("tournament", verb, folder / "twin.json", *arguments, "--json").json
        states.append(api.ask(f"tournament/{verb}", event="changed", **asked))
        assert all(states[-1][key] == printed[key] for key in ("under_way", "games", "ranking"))
    assert (folder / "twin.json").read_bytes() == (folder / "changed.json").read_bytes()
    back = [states[-1]]
    for state in reversed(states[:-1]):
        back.append(api.ask("tournament/undo", event="changed"))
        assert (back[-1]["redo"], back[-1]["history"]) == (back[-2]["undo"], state["history"])
    api.ask("tournament/rename", event="changed", to="renamed")
    for state in reversed(back[:-1]):
        assert api.ask("tournament/redo", event="renamed")["digest"] == state["digest"]
    api.refusal("tournament/redo", 409, event="renamed")


@pytest.mark.parametrize(
    ("route", "asked"),
    [("record", {"winner": "A", "loser": "B"}), ("rename", {"to": "moved"}), ("delete", {})],
)
def test_a_replaced_event_takes_no_change_meant_for_the_old(api, folder, route, asked):
    seen = start(api, f"old {route}")
    path = folder / seen["event"]
    EventFile(path).create(Event(["A", "B", "X"], 6), replace=True)
    before = path.read_bytes()
    api.refusal(f"tournament/{route}", 409, event=path.name, digest=seen["digest"], **asked)
    assert path.read_bytes() == before


def test_the_library_renames_over_no_file_and_deletes_only_events(tmp_path):
    saved, notes = EventFile(tmp_path / "cup.json"), tmp_path / "notes.json"
    saved.create(Event(["A", "B"], 3))
    notes.write_text("{}")
    with pytest.raises(InputError, match="already exists"):
        saved.rename(notes)
    with pytest.raises(InputError, match=r"notes\.json"):
        EventFile(notes).delete()
    assert (notes.read_text(), saved.read().games) == ("{}", 3)
