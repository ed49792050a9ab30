"""The commands that belong to no one game: `puzzles` and `check`."""

from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from outplay import Verdict, verify
from outplay.cli.answer import Answer
from outplay.cli.command import command
from outplay.cli.options import option
from outplay.cli.run import Run
from outplay.cli.screen import Screen
from outplay.core.errors import quoted
from outplay.files.document import read_document
from outplay.files.write import make_folder, write_bytes

if TYPE_CHECKING:
    from outplay.puzzles import Report

GAMES = ("tournament", "voronoi", "market", "blotto", "guess", "grid")

app = typer.Typer()


@command(app, "puzzles", "outplay puzzles --pictures pictures", out=())
def puzzles(
    run: Run,
    data: Annotated[
        Path | None,
        option("FOLDER", "A folder that holds Blotto's round-3.csv."),
    ] = None,
    pictures: Annotated[Path | None, option("FOLDER", "Draw each puzzle into this folder.")] = None,
) -> Answer:
    """Recompute five published puzzles, and set each figure beside the published one."""
    from outplay.puzzles import recompute

    contest = None if data is None else run.source(_contest_file(data))
    if pictures is not None:
        make_folder(pictures)
    report = recompute(contest, run.control)
    drawn = [] if pictures is None else _draw(report, pictures)

    def show(screen: Screen) -> None:
        lines = [(x.id, x.published_text, x.computed_text, x.verdict) for x in report.puzzles]
        screen.table(["", "published", "computed", "verdict"], lines)
        screen.say()
        for line in report.puzzles:
            if line.verdict == "corrected":
                screen.say(f"{line.id}: {line.note}")
        if data is None:
            screen.say("For the Blotto lines, give --data a folder that holds round-3.csv.")
        if drawn:
            screen.say(f"Pictures: {', '.join(map(str, drawn))}")

    return Answer(report.to_dict(), show)


def _contest_file(folder: Path) -> Path:
    nested = folder / "blotto" / "round-3.csv"
    return nested if nested.is_file() else folder / "round-3.csv"


def _draw(report: "Report", folder: Path) -> list[Path]:
    from outplay.files.figures import figure_bytes

    paths = {folder / f"{name}.png": draw for name, draw in report.pictures().items()}
    for path, draw in paths.items():
        write_bytes(path, figure_bytes(draw(), ".png"))
    return list(paths)


@command(app, "check", "outplay check result.json", out=())
def check(
    run: Run, file: Annotated[str, typer.Argument(metavar="FILE", help="A file saved with --out.")]
) -> Answer:
    """Recompute a saved result from the rules alone, and say which of its claims hold."""
    source = run.source(file)
    document = read_document(source)
    game = document["command"].text().partition(" ")[0]
    if game not in GAMES:
        document.fail(f"there is nothing to check in a file of the kind {quoted(game)}")
    if find_spec(f"outplay.{game}._check"):
        verdict: Verdict = verify(source)
    else:
        verdict = import_module(f"outplay.{game}.checker").verify(document)

    def show(screen: Screen) -> None:
        screen.say("Valid." if verdict.valid else "Not valid.")
        for title, claims in (
            ("false", verdict.failed),
            ("verified", verdict.verified),
            ("not verified", verdict.not_verified),
        ):
            for claim in claims:
                screen.say(f"  {title}: {claim}")

    return Answer(verdict.to_dict(), show, ok=verdict.valid)
