"""What docs/architecture.md says of a game's folder and of the faces, beyond import-linter."""

import ast
from graphlib import TopologicalSorter
from importlib import import_module
from pathlib import Path

import pytest

import outplay
from scripts.reference_pages import GAMES, PUBLIC

PACKAGE = Path(outplay.__file__).parent


def imports(path):
    """Each module that a file imports from at run time, with the name that it takes."""

    def walk(node):
        if isinstance(node, ast.ImportFrom):
            yield from ((node.module, alias.name) for alias in node.names)
        elif isinstance(node, ast.Import):
            yield from ((alias.name, "") for alias in node.names)
        elif not (isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING"):
            for child in ast.iter_child_nodes(node):
                yield from walk(child)

    return list(walk(ast.parse(path.read_text(encoding="utf-8"))))


def parts_used(game):
    """For each file or folder at the top of a game, the others that anything in it imports."""
    used = {}
    for path in (PACKAGE / game).rglob("*.py"):
        part = path.relative_to(PACKAGE / game).parts[0].removesuffix(".py")
        names = (f"{module}.{name}".split(".") for module, name in imports(path))
        others = {name[2] for name in names if name[:2] == ["outplay", game]}
        used.setdefault(part, set()).update(others - {part})
    return used


@pytest.mark.parametrize("game", GAMES)
def test_every_game_has_the_same_shape(game):
    parts = set(parts_used(game))
    assert {part for part in parts if part[0] != "_"} == {"io", "plot"}
    assert {"_model", "_check"} <= parts
    for name in (game, f"{game}_screen"):
        assert (PACKAGE / "cli" / f"{name}.py").is_file()


@pytest.mark.parametrize("game", GAMES)
def test_a_games_imports_point_from_its_verbs_down_to_its_model(game):
    used = parts_used(game)
    folders = {part for part in used if part[0] == "_" and (PACKAGE / game / part).is_dir()}
    folders -= {"_event"}  # A live event's methods are verbs.
    assert used["_model"] == set()
    for folder in folders - {"_check"}:
        assert used[folder] <= folders - {"_check"}, folder
    TopologicalSorter({part: used[part] for part in folders | {"io"}}).prepare()


@pytest.mark.parametrize("game", GAMES)
def test_a_checker_shares_only_the_model_and_the_readers_with_the_searches(game):
    used = parts_used(game)
    assert used["_check"] <= {"_model", "io"}
    callers = {part for part in used if "_check" in used[part]}
    assert callers <= {"_enclose"}  # That verb hands the checker a certificate to verify.


@pytest.mark.parametrize("face", ["cli", "web"])
def test_a_face_takes_only_public_names(face):
    for path in (PACKAGE / face).rglob("*.py"):
        for module, name in imports(path):
            if module in PUBLIC and name not in ("", "__version__"):
                assert name in import_module(module).__all__, f"{path.name}: {module}.{name}"
