"""The commands that belong to no one game: `puzzles` and `check`."""

from pathlib import Path
from typing import Annotated

import typer

from outplay import verify
from outplay.cli.answer import Answer
from outplay.cli.command import command
from outplay.cli.options import option
from outplay.cli.run import Run
from outplay.cli.screen import Screen
from outplay.io import make_folder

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

    if pictures is not None:
        make_folder(pictures)
    report = recompute(data, control=run.control)
    drawn = [] if pictures is None else report.save_pictures(pictures)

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

    return Answer(report, show)


@command(app, "check", "outplay check result.json", search=True, out=())
def check(
    run: Run,
    file: Annotated[str, typer.Argument(metavar="FILE", help="A file saved with --out.")],
    time_limit: Annotated[str, option("SECONDS", "Stop then, with the rest unproved.")] = "600",
) -> Answer:
    """Recompute a saved result from the rules alone, and say whether it is proved."""
    verdict = verify(run.source(file), **run.search)

    def show(screen: Screen) -> None:
        screen.say(verdict.summary)
        for title, claims in (
            ("false", verdict.failed),
            ("verified", verdict.verified),
            ("not verified", verdict.not_verified),
        ):
            for claim in claims:
                screen.say(f"  {title}: {claim}")

    return Answer(verdict, show, ok=verdict.valid)
