"""The commands of `outplay tournament` that run an event."""

from typing import TYPE_CHECKING, Annotated

import typer

import outplay
from outplay.cli.answer import Answer
from outplay.cli.command import command
from outplay.cli.options import option
from outplay.cli.run import Run
from outplay.cli.tournament_screen import show_standing, spell_record
from outplay.text import as_whole, counted

if TYPE_CHECKING:
    from outplay.tournament import Event, EventFile

Games = Annotated[str, option("--games G", "The most games.")]
P = Annotated[str, option("--p P", "How often the stronger player wins.")]
ModelName = Annotated[str, option("--model NAME", "constant (see --p) or bradley-terry.")]
File = Annotated[str, typer.Argument(metavar="EVENT", help="The event's file.")]


def _boards(boards: Annotated[str, option("K", "Games to play at once.")] = "1") -> None: ...


def _results(
    results: Annotated[
        str | None, option("FILE", "A table of games: winner, loser and maybe draw and count.")
    ] = None,
    winner_column: Annotated[str | None, option("NAME", "In --results: who won.")] = None,
    loser_column: Annotated[str | None, option("NAME", "In --results: who lost.")] = None,
    draw_column: Annotated[str | None, option("NAME", "In --results: yes for a draw.")] = None,
    count_column: Annotated[str | None, option("NAME", "In --results: games, or none.")] = None,
) -> None: ...


def start(
    run: Run,
    file: File,
    names: Annotated[str, option("FILE", "The players: a list or a table.")],
    games: Games,
    p: P = "2/3",
    model: ModelName = "constant",
    confidence: Annotated[str | None, option("CHANCE", "Stop at this chance for a player.")] = None,
    column: Annotated[str | None, option("NAME", "The column of names.")] = None,
    header: Annotated[str | None, option("yes|no", "Whether --names has a heading.")] = None,
    footer: Annotated[str | None, option("N", "Last rows of --names that are no players.")] = None,
    replace: Annotated[bool, option("--replace", "Replace EVENT, or an output.")] = False,
) -> Answer:
    """Begin an event, and say which game to play first."""
    saved = _event_file(run, file)
    players = outplay.tournament.io.read_players(
        run.source(names), column=column, header=header, footer=footer
    )
    event = outplay.tournament.Event(
        players, games, p=p, model=model, confidence=confidence, seed=run.seed
    )
    _tell_results(run, event)
    saved.create(event, replace=replace)
    done = f"Started {file} with {len(players):,} players."
    return _answer(run, event, done, "the event was started")


def next_game(run: Run, file: File) -> Answer:
    """Say which game to play next, and each player's chance of being the best."""
    return _answer(run, _event_file(run, file).read())


def record(
    run: Run,
    file: File,
    winner: Annotated[str | None, typer.Argument(metavar="WINNER", show_default=False)] = None,
    loser: Annotated[str | None, typer.Argument(metavar="LOSER", show_default=False)] = None,
    draw: Annotated[bool, option("--draw", "The two drew.")] = False,
    played: Annotated[str | None, option("N", "Refuse unless N games came before.")] = None,
) -> Answer:
    """Record a game, suggested or not, or a table of games."""
    results = run.options["results"]
    if (loser is None) == (results is None) or (results and (winner is not None or draw)):
        raise outplay.InputError("give either WINNER and LOSER (and maybe --draw), or --results")
    expected = None if played is None else as_whole(played, "played", 0)
    with _event_file(run, file).edit(played=expected) as event:
        before = event.played
        if winner is not None and loser is not None:
            event.tell(winner, loser, draw=draw)
        _tell_results(run, event)
    what = counted(event.played - before, "game") if results else spell_record(event.history[-1])
    return _answer(run, event, f"Recorded: {what}.", f"the result was recorded ({what})")


def undo(run: Run, file: File) -> Answer:
    """Take back the last game or withdrawal."""
    with _event_file(run, file).edit() as event:
        what = spell_record(event.undo())
    return _answer(run, event, f"Taken back: {what}.", f"it was taken back ({what})")


def withdraw(run: Run, file: File, name: Annotated[str, typer.Argument(metavar="NAME")]) -> Answer:
    """Take a player out of the event. Their games still tell about the others."""
    with _event_file(run, file).edit() as event:
        event.withdraw(name)
    what = spell_record(event.history[-1])
    return _answer(run, event, f"Recorded: {what}.", f"it was recorded that {what}")


def add_event_commands(app: typer.Typer) -> None:
    for name, function, example in (
        ("start", start, "cup.json --names examples/tournament/designs.txt --games 20"),
        ("next", next_game, "cup.json --boards 2"),
        ("record", record, 'cup.json "Design 3" "Design 7"'),
        ("undo", undo, "cup.json"),
        ("withdraw", withdraw, 'cup.json "Design 5"'),
    ):
        reads = function in (start, record)
        register = command(
            app,
            f"tournament {name}",
            f"outplay tournament {name} {example}",
            seed=function is start,
            reads=reads,
            shared=[_boards, _results] if reads else [_boards],
            plot=True,
            out=(".csv",),
        )
        register(function)


def _event_file(run: Run, file: str) -> "EventFile":
    """The event's file, once all is refused that can be before it changes."""
    as_whole(run.options["boards"], "boards", 1)
    run.will_save(outplay.tournament.Standing)
    run.protect(file)
    return outplay.tournament.EventFile(file)


def _tell_results(run: Run, event: "Event[str]") -> None:
    if (results := run.options["results"]) is not None:
        said = {name: value for name, value in run.options.items() if name.endswith("_column")}
        event.tell_all(outplay.tournament.io.read_results(run.source(results), **said))
    run.report(event.read)


def _answer(run: Run, event: "Event[str]", done: str = "", recorded: str = "") -> Answer:
    standing = event.standing(run.options["boards"])
    return Answer(standing, lambda screen: show_standing(screen, standing, done), recorded=recorded)
