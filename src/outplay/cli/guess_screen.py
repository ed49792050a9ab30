"""What each `outplay guess` command says to a person."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from itertools import islice
from typing import Any

from outplay import guess
from outplay.cli.screen import Screen, percent, with_exact
from outplay.guess.io import shown, shown_guess
from outplay.text import counted, some

_LISTED = 60
_BEST_LISTED = 5
_WINNERS_LISTED = 4


def show_score(outcome: guess.Score, screen: Screen) -> None:
    screen.say(f"{counted(outcome.entries, 'guess', 'guesses')} {_range(outcome)}.")
    if len(outcome.groups) > 1:
        _table(screen, *outcome.table(_LISTED, _WINNERS_LISTED), len(outcome.groups))
        return
    contest = outcome.groups[0]
    screen.say(f"Mean {shown(contest.mean, 6)}, median {shown(contest.median, 6)}.")
    screen.say(f"Target: {with_exact(contest.target)}, from the {outcome.average}.")
    title = "Winner" if len(contest.winners) == 1 else f"{len(contest.winners):,} winners"
    screen.say(f"{title}, with {contest.winning_words()}: {some(contest.winner_names(), _LISTED)}")


def show_solution(solution: guess.Solution, screen: Screen) -> None:
    screen.say(f"{counted(solution.players, 'player')}, whole guesses {_range(solution)}.")
    for sentence in solution.describe():
        screen.say(sentence)
    if rounds := max(solution.rounds, solution.textbook_rounds):
        _columns(screen, solution, rounds)


def show_reply(found: guess.Reply, screen: Screen) -> None:
    crowd = counted(found.entries, "entry", "entries")
    crowd += "" if found.round is None else f" of round {found.round}"
    crowd = crowd if found.against == "entries" else f"the {found.against} model of {crowd}"
    screen.say(
        f"{counted(found.players - 1, 'rival')} drawn from {crowd}; guesses {_range(found)}."
    )
    tried = "whole guess" if found.step == 1 else f"guess in steps of {shown(found.step)}"
    value = with_exact(found.value, _share)
    screen.say(f"Best {tried}: {shown_guess(found.guess)}, for {value} of the prize.")
    if found.stderr is not None:
        trials = f"{found.trials:,} simulated contests, seed {found.seed}"
        screen.say(f"Standard error {_share(found.stderr)}, from {trials}.")
        screen.search(found, _share)
    elif found.status == "optimal":
        screen.say(f"Status: optimal (proved; no {tried} does better).")
    else:
        doubt = "but one between may; --step says which are legal"
        screen.say(f"Status: {found.status} (no {tried} does better, {doubt}).")
    best = sorted(found.curve, key=lambda chance: -chance.value)[:_BEST_LISTED]
    _table(screen, ["guess", "share"], [[shown_guess(c.guess), _share(c.value)] for c in best])


def show_depth(found: guess.Depth, screen: Screen) -> None:
    depth, tau = ("none" if x is None else f"{x:.2f}" for x in (found.depth, found.tau_mean))
    screen.say(f"A mean of {shown(found.mean, 6)} for guesses {_range(found)}.")
    screen.say(f"Target: {shown(found.target, 6)}")
    screen.say(f"Level k that says this mean: {depth}")
    screen.say(f"Tau of the Poisson hierarchy with it: {tau}")


def show_fit(fitted: guess.Fit, screen: Screen) -> None:
    under_table = False
    for part in fitted.describe():
        if not isinstance(part, str):
            _table(screen, *part)
        else:
            for line in ["", part] if under_table else [part]:
                screen.say(line)
        under_table = not isinstance(part, str)


def show_fits(fits: guess.GroupFits, screen: Screen) -> None:
    for group, fitted in fits.groups:
        screen.say("== " + ", ".join(f"{heading} {label}" for heading, label in group.items()))
        show_fit(fitted, screen)
        screen.say()


def show_simulation(simulation: guess.Simulation, screen: Screen) -> None:
    players = counted(simulation.players, "player")
    screen.say(f"{players} at each level, and one at the equilibrium; seed {simulation.seed}.")
    screen.say(f"Guesses {_range(simulation)}.")
    _columns(screen, simulation, len(simulation.levels))


def show_mix(simulation: guess.MixSimulation, screen: Screen) -> None:
    players = counted(simulation.players, "player")
    screen.say(f"{players}, guesses {_range(simulation)}; seed {simulation.seed}.")
    shares = [f"{k}: {share:.0%}" for k, share in simulation.mix.items() if share >= 0.005]
    screen.say(f"Levels {some(shares, 12)}.")
    rows = [[r.round, shown(r.mean), shown(r.target), shown(r.winning)] for r in simulation.rounds]
    _table(screen, ["round", "mean", "target", "winning"], rows)


def _range(result: Any) -> str:
    return f"from {result.rules}, factor {result.factor}"


def _share(value: float | Fraction) -> str:
    return percent(value) if value >= 0.01 or not value else f"{100 * float(value):.3g}%"


def _columns(screen: Screen, result: guess.Solution | guess.Simulation, total: int) -> None:
    columns = result.to_columns()
    rows = islice(zip(*columns.values(), strict=True), _LISTED)
    _table(screen, list(columns), [[x and shown(x) for x in row] for row in rows], total)


def _table(screen: Screen, header: Sequence[str], rows: Sequence[Any], total: int = 0) -> None:
    screen.say()
    screen.table(header, rows[:_LISTED])
    if (hidden := max(total, len(rows)) - _LISTED) > 0:
        screen.say(f"… and {hidden:,} more: see --json or --out.")
