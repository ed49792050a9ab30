"""What docs/architecture.md says of a game's files, where import-linter cannot hold it."""

import ast
from pathlib import Path

import pytest

import outplay
from outplay.cli.general import GAMES

PACKAGE = Path(outplay.__file__).parent
VOCABULARY = {"rules", "limits", "read", "schedule", "saved"}


def imported_from(game, path):
    """The game's modules that a file imports."""
    found = set()
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.ImportFrom) and node.module == f"outplay.{game}":
            found |= {alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom) and node.module.startswith(f"outplay.{game}."):
            found.add(node.module.split(".")[2])
    return found


@pytest.mark.parametrize("game", GAMES)
def test_a_checker_shares_only_the_vocabulary_with_the_searches(game):
    for path in (PACKAGE / game).glob("*.py"):
        used = imported_from(game, path)
        of_the_checker = {name for name in used if name.startswith("checker")}
        if path.stem.startswith("checker"):
            assert used - of_the_checker <= VOCABULARY, path.name
        else:
            assert not of_the_checker, path.name


@pytest.mark.parametrize("game", GAMES)
def test_every_game_has_the_same_files(game):
    for name in ("rules", "limits", "read", "plot", "checker"):
        assert (PACKAGE / game / f"{name}.py").is_file()
    for name in (game, f"{game}_answers"):
        assert (PACKAGE / "cli" / f"{name}.py").is_file()
