"""The commands of `outplay tournament` that run an event."""

from typing import TYPE_CHECKING, Annotated

import typer

from outplay.cli.answer import Answer
from outplay.cli.command import command
from outplay.cli.options import option
from outplay.cli.run import Run
from outplay.cli.tournament_options import ModelName, P
from outplay.core.errors import InputError
from outplay.core.numbers import as_whole

if TYPE_CHECKING:
    from outplay.tournament import Event

File = Annotated[str, typer.Argument(metavar="EVENT", help="The event's file.")]
Boards = Annotated[str, option("--boards K", "Games to play at once.")]
Results = Annotated[
    str | None,
    option("--results FILE", "A table of games: winner, loser and maybe draw and count."),
]


def _columns_of_results(
    winner_column: Annotated[str | None, option("NAME", "In --results: who won.")] = None,
    loser_column: Annotated[str | None, option("NAME", "In --results: who lost.")] = None,
    draw_column: Annotated[str | None, option("NAME", "In --results: yes for a draw.")] = None,
    count_column: Annotated[str | None, option("NAME", "In --results: games, or none.")] = None,
) -> None: ...


def start(
    run: Run,
    file: File,
    names: Annotated[str, option("--names FILE", "The players: a list or a table.")],
    games: Annotated[str, option("--games G", "The most games.")],
    p: P = "2/3",
    model: ModelName = "constant",
    confidence: Annotated[
        str | None,
        option("--confidence CHANCE", "Stop once a player has this chance."),
    ] = None,
    results: Results = None,
    column: Annotated[str | None, option("--column NAME", "The column of names.")] = None,
    header: Annotated[
        str | None, option("--header yes|no", "Whether --names has a heading, if in doubt.")
    ] = None,
    footer: Annotated[
        str | None, option("--footer N", "The last rows of --names that are no players.")
    ] = None,
    boards: Boards = "1",
    replace: Annotated[
        bool, option("--replace", "Replace EVENT, or an output, if it exists.")
    ] = False,
) -> Answer:
    """Begin an event, and say which game to play first."""
    from outplay.cli.tournament_screen import event_answer
    from outplay.tournament import Event, EventFile
    from outplay.tournament.io._players import read_players

    run.protect(file)
    players = read_players(run.source(names), column=column, header=header, footer=footer)
    event = Event(players, games, p=p, model=model, confidence=confidence, seed=run.seed)
    if results is not None:
        _load(run, results, event)
    run.report(event.read)
    done = f"Started {file} with {len(players):,} players."
    answer = event_answer(event, boards, done, "the event was started")
    EventFile(file).create(event, replace=replace)
    return answer


def next_game(run: Run, file: File, boards: Boards = "1") -> Answer:
    """Say which game to play next, and each player's chance of being the best."""
    from outplay.cli.tournament_screen import event_answer
    from outplay.tournament import EventFile

    run.protect(file)
    return event_answer(EventFile(file).read(), boards)


def record(
    run: Run,
    file: File,
    winner: Annotated[str | None, typer.Argument(metavar="WINNER", show_default=False)] = None,
    loser: Annotated[str | None, typer.Argument(metavar="LOSER", show_default=False)] = None,
    draw: Annotated[bool, option("--draw", "The two drew.")] = False,
    results: Results = None,
    played: Annotated[
        str | None,
        option("--played N", "Refuse unless N games were played before it."),
    ] = None,
    boards: Boards = "1",
) -> Answer:
    """Record a game, suggested or not, or a table of games."""
    from outplay.cli.tournament_screen import event_answer, spell_record
    from outplay.tournament import EventFile

    if (loser is None) == (results is None) or (winner is None) != (loser is None):
        raise InputError("give either WINNER and LOSER, or --results FILE")
    if draw and results is not None:
        raise InputError("--draw is for one game; in --results, mark draws in a column")
    as_whole(boards, "boards", 1)
    with EventFile(file).edit(
        played=None if played is None else as_whole(played, "played", 0)
    ) as event:
        before = event.played
        if winner is not None and loser is not None:
            event.tell(winner, loser, draw=draw)
        elif results is not None:
            _load(run, results, event)
            run.report(event.read)
    what = f"{event.played - before:,} games" if results else spell_record(event.history[-1])
    return event_answer(event, boards, f"Recorded: {what}.", f"the result was recorded ({what})")


def undo(run: Run, file: File, boards: Boards = "1") -> Answer:
    """Take back the last game or withdrawal."""
    from outplay.cli.tournament_screen import event_answer, spell_record
    from outplay.tournament import EventFile

    as_whole(boards, "boards", 1)
    with EventFile(file).edit() as event:
        undone = event.undo()
    return event_answer(event, boards, f"Taken back: {spell_record(undone)}.", "it was taken back")


def withdraw(
    run: Run, file: File, name: Annotated[str, typer.Argument(metavar="NAME")], boards: Boards = "1"
) -> Answer:
    """Take a player out of the event. Their games still tell about the others."""
    from outplay.cli.tournament_screen import event_answer, spell_record
    from outplay.tournament import EventFile

    as_whole(boards, "boards", 1)
    with EventFile(file).edit() as event:
        event.withdraw(name)
    return event_answer(
        event,
        boards,
        f"Recorded: {spell_record(event.history[-1])}.",
        "the withdrawal was recorded",
    )


def add_event_commands(app: typer.Typer) -> None:
    for name, function, example in (
        ("start", start, "cup.json --names examples/tournament/designs.txt --games 20"),
        ("next", next_game, "cup.json --boards 2"),
        ("record", record, 'cup.json "Design 3" "Design 7"'),
        ("undo", undo, "cup.json"),
        ("withdraw", withdraw, 'cup.json "Design 5"'),
    ):
        register = command(
            app,
            f"tournament {name}",
            f"outplay tournament {name} {example}",
            seed=function is start,
            reads=function in (start, record),
            shared=[_columns_of_results] if function in (start, record) else [],
            plot=True,
            out=(".csv",),
            marks={".csv": "name,chance"},
        )
        register(function)


def _load(run: Run, results: str, event: "Event[str]") -> None:
    from outplay.tournament.io._games import read_results

    said = {name: value for name, value in run.options.items() if name.endswith("_column")}
    event.tell_all(read_results(run.source(results), **said))
