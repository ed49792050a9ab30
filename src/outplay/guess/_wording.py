"""Sentences and tables that the terminal and the class report both show. All is plain text."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, TypeAlias

from outplay.core.wording import counted, some
from outplay.guess._model.rules import shown, shown_guess

if TYPE_CHECKING:
    from outplay.guess._estimation.bootstrap import Interval
    from outplay.guess._estimation.convergence import Convergence
    from outplay.guess._fit import Fit
    from outplay.guess._score import Contest, Score
    from outplay.guess._solve import Solution

Rows: TypeAlias = tuple[list[str], list[list[str]]]


def runs(items: Sequence[int | range]) -> str:
    return ", ".join(f"{k:,}" if isinstance(k, int) else f"{k[0]:,} to {k[-1]:,}" for k in items)


def estimate(value: float | None, spell: str = ".2f") -> str:
    return "none" if value is None else format(value, spell)


def between(ends: "Interval", spell: str = ".2f") -> str:
    if ends == (None, None):
        return ""
    return " to ".join("no end" if end is None else format(end, spell) for end in ends)


def winning(contest: "Contest") -> str:
    return " and ".join(map(shown_guess, contest.winning))


def contests_table(outcome: "Score", most: int) -> Rows:
    header = [*outcome.groups[0].group, "entries", outcome.average, "target", "winning", "winners"]
    return header, [
        [
            *contest.group.values(),
            f"{contest.entries:,}",
            shown(contest.target / outcome.factor),
            shown(contest.target),
            winning(contest),
            some(contest.winner_names(), 4),
        ]
        for contest in outcome.groups[:most]
    ]


def players_table(outcome: "Score", fitted: "Fit | None") -> Rows:
    """Every guess, and for those of the first round the likeliest level."""
    levels = {}
    if fitted is not None and fitted.separated:
        levels = {p["row"]: str(p["level"]) for p in fitted.players() if p["level"] is not None}
    first, rows = {id(contest) for contest in outcome.first_round}, []
    for contest in outcome.groups:
        said = contest.guesses
        for place, row in enumerate(said.rows.tolist()):
            name = (said.names[place] if said.names else "") or f"row {row}"
            level = [levels.get(row, "") if id(contest) in first else ""] if levels else []
            rows.append([*contest.group.values(), name, shown_guess(said.exact[place]), *level])
    header = [*outcome.groups[0].group, "player", "guess"]
    return [*header, "likeliest level"] if levels else header, rows


def estimates_table(fitted: "Fit") -> Rows:
    rows = (
        ("level k that says the mean", fitted.depth, "depth"),
        ("hierarchy's tau, from the mean", fitted.tau_mean, "tau_mean"),
        ("hierarchy's tau, by likelihood", fitted.tau_ml, "tau_ml"),
    )
    return ["depth of reasoning", "estimate", "95% interval"], [
        [name, estimate(value), between(fitted.intervals[key])] for name, value, key in rows
    ]


def levels_table(fitted: "Fit") -> Rows:
    likeliest = fitted.likeliest
    return ["level", "says", "share", "95% interval", "likeliest for"], [
        [
            str(level.level),
            "anything" if level.level == 0 else shown(level.guess),
            f"{level.share:.1%}",
            between(ends, ".1%"),
            f"{likeliest.count(level.level):,}",
        ]
        for level, ends in zip(fitted.levels, fitted.intervals["levels"], strict=True)
    ]


def noise_sentence(fitted: "Fit") -> str:
    noise = f"Levels miss their guess by about {shown(fitted.models['level_k'].noise, 2)}"
    if not fitted.separated:
        return f"{noise}, more than the gaps between them, so these guesses show no levels."
    if unplaced := fitted.likeliest.count(None):
        players = counted(unplaced, "player")
        return f"{noise}, more than some gaps between them, which leaves {players} with no level."
    return f"{noise}."


def fitted_to(fitted: "Fit") -> str:
    """Which guesses a fit is of: `12 guesses of the first round (of every section)`."""
    said = fitted.guesses
    pooled = [heading for heading, labels in said.labels.items() if len(set(labels)) > 1]
    words = counted(fitted.entries, "guess", "guesses")
    words += "" if fitted.convergence is None else " of the first round"
    return words + (f" (of every {' and '.join(pooled)})" if pooled else "")


def rounds_table(convergence: "Convergence") -> Rows:
    return ["round", "entries", "mean", "steps from the mean before"], [
        [played.round, f"{played.entries:,}", shown(played.mean), estimate(played.depth)]
        for played in convergence.rounds
    ]


def convergence_sentence(convergence: "Convergence") -> str:
    if convergence.rate is None:
        return "The mean does not stay away from the equilibrium long enough to show a rate."
    ends, half_life = between(convergence.interval, ".0%"), convergence.half_life
    return (
        f"Each round leaves {convergence.rate:.0%} of the mean's distance from "
        + shown(convergence.limit)
        + (f" (95% interval: {ends})" if ends else "")
        + (f", so it halves every {half_life:.1f} rounds." if half_life else ".")
    )


def equilibria_sentence(solution: "Solution") -> str:
    if not solution.pure_equilibria_count:
        return "There is no pure equilibrium."
    alike = sum(1 if isinstance(k, int) else k.stop - k.start for k in solution.equilibria)
    if solution.pure_equilibria_count == alike == 1:
        return f"The only pure equilibrium: all say {runs(solution.equilibria)}."
    others = solution.pure_equilibria_count - alike
    rest = f"Pairs of different guesses give {others:,} more." if others else ""
    first = f"All saying k is an equilibrium for k = {runs(solution.equilibria)}."
    return f"{first} {rest or 'There is no other pure equilibrium.'}"


def deletion_sentence(solution: "Solution") -> str:
    sentence = "No guess is weakly dominated."
    if solution.rounds:
        rounds, left = counted(solution.rounds, "round"), runs(solution.survivors)
        sentence = f"Deleting weakly dominated guesses takes {rounds} and leaves {left}."
    if solution.textbook_rounds:
        sentence += f" The textbook's bound takes {solution.textbook_rounds:,}."
    return sentence
