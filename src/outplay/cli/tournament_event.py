"""The commands of `outplay tournament` that run an event."""

import os
from collections.abc import Callable
from typing import TYPE_CHECKING, Annotated

import typer

import outplay
from outplay.cli.answer import Answer
from outplay.cli.command import command
from outplay.cli.options import option
from outplay.cli.run import Run
from outplay.cli.screen import warn
from outplay.cli.tournament_screen import show_standing, spell_change, spell_record
from outplay.text import as_whole, counted

if TYPE_CHECKING:
    from outplay.tournament import Event, EventFile
    from outplay.tournament.io import Results

Games = Annotated[str, option("--games G", "The most games.")]
Top = Annotated[str, option("--top K|all", "Seek the best K, or the whole order.")]
File = Annotated[str, typer.Argument(metavar="EVENT", help="The event's file.")]
Player = Annotated[str, typer.Argument(metavar="NAME")]
Draw = Annotated[bool, option("--draw", "The two drew.")]
First = Annotated[str | None, option("NAME", "Who went first; a game under way knows.")]
Least = Annotated[str | None, option("N", "The least games for each player.")]


def _boards(
    boards: Annotated[str, option("K", "Games at once. From 2, they are kept as under way.")] = "1",
) -> None: ...


def _results(
    results: Annotated[str | None, option("FILE", "A table of games, as for rank.")] = None,
) -> None: ...


def result_columns(
    winner_column: Annotated[str | None, option("NAME", "In the results: who won.")] = None,
    loser_column: Annotated[str | None, option("NAME", "Who lost.")] = None,
    draw_column: Annotated[str | None, option("NAME", "Marks or counts draws; or none.")] = None,
    count_column: Annotated[str | None, option("NAME", "A row's games; or none.")] = None,
    a_column: Annotated[str | None, option("NAME", "One side, in votes or counts.")] = None,
    b_column: Annotated[str | None, option("NAME", "The other side.")] = None,
    wins_a_column: Annotated[str | None, option("NAME", "How often side a won.")] = None,
    wins_b_column: Annotated[str | None, option("NAME", "How often side b won.")] = None,
    ordered: Annotated[str | None, option("yes|no", "Whether side a went first.")] = None,
) -> None: ...


def read_results(run: Run, file: str, *, summed: bool = False) -> "Results":
    """With the options of `result_columns`."""
    said = {name: value for name, value in run.options.items() if name.endswith("_column")}
    ordered = run.options["ordered"]
    return outplay.tournament.io.read_results(
        run.source(file), **said, ordered=ordered, summed=summed
    )


def start(
    run: Run,
    file: File,
    names: Annotated[str, option("FILE", "The players: a list or a table.")],
    games: Games,
    top: Top = "1",
    p: Annotated[str | None, option("--p P", "A constant chance that the stronger wins.")] = None,
    model: Annotated[
        str | None, option("--model NAME", "learned (the default), constant or bradley-terry.")
    ] = None,
    confidence: Annotated[str | None, option("CHANCE", "Stop once this sure.")] = None,
    least: Least = None,
    column: Annotated[str | None, option("NAME", "The column of names.")] = None,
    rating_column: Annotated[str | None, option("NAME", "The Elo ratings; or none.")] = None,
    header: Annotated[str | None, option("yes|no", "Whether --names has a heading.")] = None,
    footer: Annotated[str | None, option("N", "Last rows of --names that are no players.")] = None,
    replace: Annotated[bool, option("--replace", "Replace EVENT, or an output.")] = False,
) -> Answer:
    """Begin an event, and say which game to play first."""
    saved = _event_file(run, file)
    learned = model == "learned" or (model is None and p is None)
    players = outplay.tournament.io.read_players(
        run.source(names),
        column=column,
        header=header,
        footer=footer,
        rating_column=rating_column or (None if learned else "none"),
    )
    event = outplay.tournament.Event(
        players,
        games,
        top=top,
        p=p,
        model=model,
        confidence=confidence,
        least=least or 0,
        ratings=players.ratings,
        seed=run.seed,
    )
    _tell_results(run, event)
    _fill(run, event)
    saved.create(event, replace=replace)
    done = f"Started {file} with {len(players):,} players."
    return _answer(run, event, done, "the event was started")


def next_game(run: Run, file: File) -> Answer:
    """Say which games to play next, and how the players stand."""
    saved = _event_file(run, file)
    event, boards = saved.read(), _boards_asked(run)
    if boards > max(len(event.under_way), 1) and not event.over:
        if os.stat(file).st_mode & 0o222 and os.access(os.path.dirname(file) or ".", os.W_OK):
            event = saved.fill(boards)
        else:
            warn(f"{file} cannot be written, so these games are not kept as under way")
    return _answer(run, event)


def record(
    run: Run,
    file: File,
    winner: Annotated[str | None, typer.Argument(metavar="WINNER", show_default=False)] = None,
    loser: Annotated[str | None, typer.Argument(metavar="LOSER", show_default=False)] = None,
    draw: Draw = False,
    first: First = None,
    played: Annotated[str | None, option("N", "Refuse unless N games came before.")] = None,
) -> Answer:
    """Record a game, suggested or not, or a table of games."""
    results = run.options["results"]
    if (loser is None) == (results is None) or (results and (winner is not None or draw or first)):
        raise outplay.InputError("give either WINNER and LOSER (and maybe --draw), or --results")

    def change(event: "Event[str]") -> str:
        before = event.played
        if winner is not None and loser is not None:
            event.tell(winner, loser, draw=draw, first=first)
        _tell_results(run, event)
        return (
            counted(event.played - before, "game") if results else spell_record(event.history[-1])
        )

    expected = None if played is None else as_whole(played, "played", 0)
    return _change(run, file, change, played=expected, saying="the result was recorded")


def correct(
    run: Run,
    file: File,
    game: Annotated[str, typer.Argument(metavar="GAME", help="Its number, from 1.")],
    winner: Annotated[str, typer.Argument(metavar="WINNER")],
    loser: Annotated[str, typer.Argument(metavar="LOSER")],
    draw: Draw = False,
    first: First = None,
) -> Answer:
    """Mend any earlier game."""

    def change(event: "Event[str]") -> str:
        was, number = event.correct(game, winner, loser, draw=draw, first=first), as_whole(game, "")
        now = [line for line in event.history if line.second is not None][number - 1]
        return f"in game {number:,}, {spell_record(now)} (it was: {spell_record(was)})"

    return _change(run, file, change)


def add(
    run: Run,
    file: File,
    name: Player,
    rating: Annotated[str | None, option("ELO", "Their rating.")] = None,
) -> Answer:
    """Let in a late entrant."""

    def change(event: "Event[str]") -> str:
        event.add(name.strip(), rating=rating)
        return f"{event.names[-1]} entered"

    return _change(run, file, change)


def withdraw(run: Run, file: File, name: Player) -> Answer:
    """Take a player out of the event. Their games still tell about the others."""

    def change(event: "Event[str]") -> str:
        event.withdraw(name)
        return spell_record(event.history[-1])

    return _change(run, file, change)


def budget(
    run: Run,
    file: File,
    games: Annotated[str | None, option("--games G", "The most games in all.")] = None,
    least: Least = None,
) -> Answer:
    """Change the number of games, or the least number for each player."""
    if games is None and least is None:
        raise outplay.InputError("give --games, --least or both")

    def change(event: "Event[str]") -> str:
        event.set_budget(games, least=least)
        each = f", at least {event.least:,} each" if event.least else ""
        return f"a budget of {counted(event.games, 'game')}{each}"

    return _change(run, file, change)


def begin(
    run: Run,
    file: File,
    first: Annotated[str, typer.Argument(metavar="FIRST")],
    second: Annotated[str, typer.Argument(metavar="SECOND")],
) -> Answer:
    """Note that a game of your own choice is under way."""

    def change(event: "Event[str]") -> str:
        event.begin(first, second)
        return "{} is playing {}".format(*event.under_way[-1])

    return _change(run, file, change)


def cancel(run: Run, file: File, name: Player) -> Answer:
    """Call off the game that a player has under way."""
    return _change(run, file, lambda event: "{} against {} is off".format(*event.cancel(name)))


def undo(run: Run, file: File) -> Answer:
    """Take back the last game, or any other last change."""
    return _change(
        run, file, lambda event: spell_change(event.undo()), "Taken back", "it was taken back"
    )


def add_event_commands(app: typer.Typer) -> None:
    for name, function, example in (
        ("start", start, "cup.json --names examples/tournament/designs.txt --games 20"),
        ("next", next_game, "cup.json --boards 2 --out sheet.html"),
        ("record", record, 'cup.json "Design 3" "Design 7"'),
        ("correct", correct, 'cup.json 1 "Design 7" "Design 3"'),
        ("undo", undo, "cup.json"),
        ("add", add, 'cup.json "Design 9"'),
        ("withdraw", withdraw, 'cup.json "Design 5"'),
        ("budget", budget, "cup.json --games 30 --least 4"),
        ("begin", begin, 'cup.json "Design 9" "Design 3"'),
        ("cancel", cancel, 'cup.json "Design 9"'),
    ):
        reads = function in (start, record)
        register = command(
            app,
            f"tournament {name}",
            f"outplay tournament {name} {example}",
            seed=function is start,
            reads=reads,
            shared=[_boards, _results, result_columns] if reads else [_boards],
            plot=True,
            out=(".csv", ".html"),
        )
        register(function)


def _boards_asked(run: Run) -> int:
    return as_whole(run.options["boards"], "boards", 1)


def _event_file(run: Run, file: str) -> "EventFile":
    """The event's file, once all is refused that can be before it changes."""
    _boards_asked(run)
    run.will_save(outplay.tournament.Standing)
    run.protect(file)
    return outplay.tournament.EventFile(file)


def _change(
    run: Run,
    file: str,
    change: Callable[["Event[str]"], str],
    heading: str = "Recorded",
    saying: str = "it was recorded",
    played: int | None = None,
) -> Answer:
    """`change` makes a change and says what it was."""
    with _event_file(run, file).edit(played=played) as event:
        what = change(event)
        _fill(run, event)
    return _answer(run, event, f"{heading}: {what}.", f"{saying} ({what})")


def _fill(run: Run, event: "Event[str]") -> None:
    if (boards := _boards_asked(run)) > 1:
        event.fill(boards)


def _tell_results(run: Run, event: "Event[str]") -> None:
    if (results := run.options["results"]) is not None:
        event.tell_all(read_results(run, results))
    run.report(event.read)


def _answer(run: Run, event: "Event[str]", done: str = "", recorded: str = "") -> Answer:
    standing = event.standing(run.options["boards"])
    return Answer(standing, lambda screen: show_standing(screen, standing, done), recorded=recorded)
