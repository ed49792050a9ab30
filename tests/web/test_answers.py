"""Any answer can be taken away and checked, by its id."""

import json

from outplay.web.limits import HELD_ANSWERS

MATCH = {"deployment": [1, 2, 3], "rival": [3, 2, 1]}


def test_an_answer_gives_the_commands_files_and_its_check(api, cli, tmp_path):
    route = f"answers/{api.ask('blotto/match', **MATCH)['answer_id']}"
    cli("blotto", "match", "1,2,3", "3,2,1", "--out", tmp_path / "a.json")
    saved = api.ask(f"{route}/file", ending=".json") | {"seconds": 0}
    assert saved == json.loads((tmp_path / "a.json").read_text()) | {"seconds": 0}
    assert api.post(f"/api/{route}/file", json={"ending": ".png"}).content.startswith(b"\x89PNG")
    assert api.ask(f"{route}/check")["summary"] == "Proved."
    assert "cannot be saved" in api.refusal(f"{route}/file", ending=".exe")["error"]
    assert api.refusal(f"{route}/file", ending="/../a")["field"] == "ending"


def test_an_answer_is_dropped_only_for_others_of_its_kind(api):
    match = api.ask("blotto/match", **MATCH)["answer_id"]
    solved = [api.ask("guess/solve", players=3)["answer_id"] for _ in range(HELD_ANSWERS.most + 1)]
    api.refusal(f"answers/{solved[0]}/file", 410, ending=".json")
    assert api.ask(f"answers/{match}/file", ending=".json")["command"] == "blotto match"
