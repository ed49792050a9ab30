"""What each `outplay guess` command prints, saves and draws."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import zip_longest
from typing import TYPE_CHECKING, Any

from outplay.cli.answer import Answer, picture
from outplay.cli.screen import Screen, percent, with_exact
from outplay.core.wording import counted, some
from outplay.guess import _wording as wording
from outplay.guess._model.rules import shown, shown_guess

if TYPE_CHECKING:
    from outplay.guess import Depth, Fit, MixSimulation, Reply, Score, Simulation, Solution

_LISTED = 60
_BEST_LISTED = 5


def _rules(result: Any) -> dict[str, str]:
    """The rules as a saved file holds them: exact, and so as text."""
    return {name: str(getattr(result, name)) for name in ("low", "high", "factor")}


def _range(result: Any) -> str:
    return f"from {shown(result.low)} to {shown(result.high)}, factor {result.factor}"


def _table(screen: Screen, header: Sequence[str], rows: Sequence[Any], total: int = 0) -> None:
    screen.say()
    screen.table(header, rows[:_LISTED])
    if (hidden := max(total, len(rows)) - _LISTED) > 0:
        screen.say(f"… and {hidden:,} more: see --json or --out.")


def score_answer(outcome: Score) -> Answer:
    def show(screen: Screen) -> None:
        entries = counted(outcome.entries, "guess", "guesses")
        screen.say(f"{entries} {_range(outcome)}.")
        if len(outcome.groups) > 1:
            _table(screen, *wording.contests_table(outcome, _LISTED), len(outcome.groups))
            return
        contest = outcome.groups[0]
        screen.say(f"Mean {shown(contest.mean, 6)}, median {shown(contest.median, 6)}.")
        screen.say(f"Target: {with_exact(contest.target)}, from the {outcome.average}.")
        winners = some(contest.winner_names(), _LISTED)
        title = "Winner" if len(contest.winners) == 1 else f"{len(contest.winners):,} winners"
        screen.say(f"{title}, with {wording.winning(contest)}: {winners}")

    def problem() -> dict[str, Any]:
        groups = [
            {"guesses": contest.guesses.saved(), "rows": contest.guesses.rows}
            for contest in outcome.groups
        ]
        return _rules(outcome) | {"average": outcome.average, "groups": groups}

    def standings() -> Iterator[list[object]]:
        for contest in outcome.groups:
            said, won = contest.guesses, set(contest.winners)
            distances = abs(said.floats - float(contest.target)).tolist()
            rows, labels = said.rows.tolist(), list(contest.group.values())
            for i in sorted(range(len(said)), key=lambda i: (rows[i] not in won, distances[i])):
                name = said.names[i] if said.names else ""
                yield [*labels, rows[i], name, said.exact[i], distances[i], int(rows[i] in won)]

    header = [*outcome.groups[0].group, "row", "name", "guess", "distance", "won"]
    return Answer(
        outcome.to_dict,
        show,
        problem=problem,
        table=lambda: (header, standings()),
        plot=lambda: picture("guess.plot_score", outcome),
    )


def solve_answer(solution: Solution) -> Answer:
    def rounds(most: int | None = None) -> list[list[Any]]:
        pairs = zip_longest(solution.bounds[:most], solution.textbook[:most])
        return [[r, *(ends or (None, None)), bound] for r, (ends, bound) in enumerate(pairs, 1)]

    def show(screen: Screen) -> None:
        players = counted(solution.players, "player")
        screen.say(f"{players}, whole guesses {_range(solution)}.")
        screen.say(wording.equilibria_sentence(solution))
        screen.say(wording.deletion_sentence(solution))
        if rows := [[None if x is None else shown(x) for x in row] for row in rounds(_LISTED)]:
            _table(screen, header, rows, max(solution.rounds, solution.textbook_rounds))

    header = ["round", "lowest", "highest", "textbook"]
    return Answer(
        solution.to_dict,
        show,
        problem=_rules(solution) | {"players": solution.players},
        table=lambda: (header, rounds()),
        plot=lambda: picture("guess.plot_solution", solution),
    )


def _claim(found: Reply) -> str:
    tried = "whole guess" if found.step == 1 else f"multiple of {shown(found.step)}"
    if found.status == "optimal":
        return f"proved; no {tried} does better"
    if found.stderr is not None:
        return "the best found, with no proof that nothing does better"
    return f"no {tried} does better, but one between may; --step says which are legal"


def reply_answer(found: Reply) -> Answer:
    def share(value: Any) -> str:
        return percent(value) if value >= 0.01 or not value else f"{100 * float(value):.3g}%"

    def show(screen: Screen) -> None:
        crowd = counted(found.entries, "entry", "entries")
        crowd += "" if found.round is None else f" of round {found.round}"
        crowd = crowd if found.against == "entries" else f"the {found.against} model of {crowd}"
        rivals = counted(found.players - 1, "rival")
        screen.say(f"{rivals} drawn from {crowd}; guesses {_range(found)}.")
        tried = "whole guess" if found.step == 1 else f"guess in steps of {shown(found.step)}"
        value = with_exact(found.value, share)
        screen.say(f"Best {tried}: {shown_guess(found.guess)}, for {value} of the prize.")
        if found.stderr is not None:
            trials = f"{found.trials:,} simulated contests, seed {found.seed}"
            screen.say(f"Standard error {share(found.stderr)}, from {trials}.")
        screen.say(f"Status: {found.status} ({_claim(found)}).")
        best = sorted(found.curve, key=lambda chance: -chance.value)[:_BEST_LISTED]
        _table(screen, ["guess", "share"], [[shown_guess(c.guess), share(c.value)] for c in best])

    def problem() -> dict[str, Any]:
        crowd = {"values": list(map(str, found.crowd.values)), "counts": found.crowd.counts}
        return _rules(found) | {"players": found.players, "step": str(found.step)} | crowd

    rows = ([chance.guess, chance.value, chance.stderr] for chance in found.curve)
    return Answer(
        found.to_dict,
        show,
        problem=problem,
        table=lambda: (["guess", "value", "stderr"], rows),
        plot=lambda: picture("guess.plot_reply", found),
    )


def depth_answer(found: Depth) -> Answer:
    def show(screen: Screen) -> None:
        screen.say(f"A mean of {shown(found.mean, 6)} for guesses {_range(found)}.")
        screen.say(f"Target: {shown(found.target, 6)}")
        screen.say(f"Level k that says this mean: {wording.estimate(found.depth)}")
        screen.say(f"Tau of the Poisson hierarchy with it: {wording.estimate(found.tau_mean)}")

    # A bare mean has no likelihood, but scripts find the keys that a file would give.
    data: dict[str, Any] = found.to_dict() | {"tau_ml": None, "levels": [], "intervals": {}}
    header = ["mean", "target", "depth", "tau_mean"]
    return Answer(
        data,
        show,
        problem=_rules(found) | {"mean": str(found.mean)},
        table=lambda: (header, [[data[key] for key in header]]),
    )


def _show_fit(screen: Screen, fitted: Fit) -> None:
    screen.say(f"{wording.fitted_to(fitted)} {_range(fitted)}; mean {shown(fitted.mean)}.")
    _table(screen, *wording.estimates_table(fitted))
    if fitted.separated:
        _table(screen, *wording.levels_table(fitted))
    screen.say()
    screen.say(wording.noise_sentence(fitted))
    for warning in fitted.warnings:
        screen.say(warning)
    if fitted.convergence is not None:
        _table(screen, *wording.rounds_table(fitted.convergence))
        screen.say(wording.convergence_sentence(fitted.convergence))


def _fit_problem(fitted: Fit) -> dict[str, Any]:
    return _rules(fitted) | {"guesses": fitted.guesses.saved()}


_PLAYER_HEADER = ["row", "name", "guess", "level", "chance"]


def fit_answer(fitted: Fit) -> Answer:
    return Answer(
        fitted.to_dict,
        lambda screen: _show_fit(screen, fitted),
        problem=lambda: _fit_problem(fitted),
        table=lambda: (_PLAYER_HEADER, (list(player.values()) for player in fitted.players())),
        plot=lambda: picture("guess.plot_fit", fitted),
    )


def fits_answer(fits: Sequence[tuple[dict[str, str], Fit]]) -> Answer:
    def show(screen: Screen) -> None:
        for group, fitted in fits:
            screen.say("== " + ", ".join(f"{heading} {label}" for heading, label in group.items()))
            _show_fit(screen, fitted)
            screen.say()

    def data() -> dict[str, Any]:
        groups = [{"group": group} | fitted.to_dict() for group, fitted in fits]
        return {"tau_mean": None, "tau_ml": None, "levels": [], "intervals": {}, "groups": groups}

    rows = ([*group.values(), *p.values()] for group, fitted in fits for p in fitted.players())
    return Answer(
        data,
        show,
        problem=lambda: {"groups": [_fit_problem(fitted) for _, fitted in fits]},
        table=lambda: ([*fits[0][0], *_PLAYER_HEADER], rows),
    )


def simulate_answer(simulation: Simulation) -> Answer:
    header = ["level", "floor", "cap", "target", "winning"]
    rows = [[getattr(contest, key) for key in header] for contest in simulation.levels]

    def show(screen: Screen) -> None:
        players = counted(simulation.players, "player")
        screen.say(f"{players} at each level, and one at the equilibrium; seed {simulation.seed}.")
        screen.say(f"Guesses {_range(simulation)}.")
        _table(screen, header, [list(map(shown, row)) for row in rows])

    return Answer(
        simulation.to_dict,
        show,
        problem=_rules(simulation),
        saved={"guesses": simulation.guesses},
        table=lambda: (header, rows),
        plot=lambda: picture("guess.plot_simulation", simulation),
    )


def mix_answer(simulation: MixSimulation) -> Answer:
    def show(screen: Screen) -> None:
        players = counted(simulation.players, "player")
        screen.say(f"{players}, guesses {_range(simulation)}; seed {simulation.seed}.")
        shares = [f"{k}: {share:.0%}" for k, share in simulation.mix.items() if share >= 0.005]
        screen.say(f"Levels {some(shares, 12)}.")
        header = ["round", "mean", "target", "winning"]
        rows = [[shown(getattr(played, key)) for key in header] for played in simulation.rounds]
        _table(screen, header, rows)

    def guesses() -> Iterator[list[object]]:
        levels = simulation.player_levels
        for number, said in enumerate(simulation.guesses, 1):
            for player, guess in enumerate(said.tolist()):
                yield [number, f"Player {player + 1}", levels[player], guess]

    return Answer(
        simulation.to_dict,
        show,
        problem=_rules(simulation),
        saved={"guesses": simulation.guesses},
        table=lambda: (["round", "name", "level", "guess"], guesses()),
        plot=lambda: picture("guess.plot_mix", simulation),
    )
