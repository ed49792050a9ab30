"""A file for each round, or for each section, as one set of guesses."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import TypeAlias

import numpy as np

from outplay.core.errors import AmbiguousError, Choice, InputError, quoted
from outplay.core.reading import Reading
from outplay.core.wording import some
from outplay.files.rounds import file_names, round_numbers
from outplay.files.source import Source
from outplay.guess._model import limits
from outplay.guess._model.guesses import Guesses
from outplay.guess._model.labels import is_round
from outplay.guess.io._layouts import is_declined, meaning, respelt

Conditions: TypeAlias = Mapping[str, list[str]]
Reader: TypeAlias = Callable[[Source, list[str], Conditions], Guesses]

_FILE = "file"


def read_files(
    sources: Sequence[Source], read: Reader, rounds: str | None, by: list[str], where: Conditions
) -> Guesses:
    """Each file is a round, unless `by` names `file`. `read` reads one, by and where as given."""
    limits.FILES.enforce(len(sources), "file")
    names = file_names(sources, "file")
    as_groups = _FILE in map(str.casefold, by)
    if is_declined(rounds) and not as_groups:
        advice = 'put their rows in one sheet, or give `by="file"` if they are no rounds'
        raise InputError(f"several files are never pooled: {advice}", "rounds")
    by = [heading for heading in by if heading.casefold() != _FILE]
    inner = {heading: values for heading, values in where.items() if not is_round(heading)}
    parts = [read(source, by, inner) for source in sources]
    groups = {h.casefold(): h for part in parts[::-1] for h in _groups(part)}
    for place, part in enumerate(parts):
        if len(_groups(part)) < len(groups):  # One section alone does not part a file.
            parts[place] = read(sources[place], list(groups.values()), inner)
    limits.GUESSES.enforce(sum(map(len, parts)), "file")
    if len({(part.low, part.high, part.factor, part.by_median) for part in parts}) > 1:
        raise InputError("the files' headings state different rules: score them one by one", "file")
    parts = _as_groups(parts, names) if as_groups else _as_rounds(parts, names)
    for heading in filter(is_round, where):
        parts = _select(parts, where[heading])
    return _joined({name: part for name, part in zip(names, parts, strict=True) if len(part)})


def _groups(part: Guesses) -> list[str]:
    return [heading for heading in part.labels if heading != part.round_heading]


def _own_rounds(part: Guesses) -> Sequence[str]:
    return part.labels[part.round_heading] if part.round_heading else ()


def _relabelled(part: Guesses, rounds: Sequence[str], first: dict[str, list[str]]) -> Guesses:
    labels = first | ({"round": list(rounds)} if rounds else {})
    labels |= {heading.casefold(): list(part.labels[heading]) for heading in _groups(part)}
    return replace(part, labels=labels, round_heading="round" if rounds else None)


def _as_groups(parts: list[Guesses], names: list[str]) -> list[Guesses]:
    """A file with no rounds, beside one that has them, is a first round."""
    first = ["1"] if any(part.round_heading for part in parts) else []
    return [
        _relabelled(part, _own_rounds(part) or first * len(part), {_FILE: [name] * len(part)})
        for part, name in zip(parts, names, strict=True)
    ]


def _as_rounds(parts: list[Guesses], names: list[str]) -> list[Guesses]:
    """Rounds are as the files' columns say, or as names such as `round-3.csv` do, or as given."""
    numbers = round_numbers(names)
    rounds = [_own_rounds(part) or [n] * len(part) for part, n in zip(parts, numbers, strict=True)]
    holder: dict[str, str] = {}
    for name, labels in zip(names, rounds, strict=True):
        for label in dict.fromkeys(labels):
            if (other := holder.setdefault(meaning(label), name)) != name:
                doubt = f"{other} and {name} both hold round {quoted(label)}"
                advice = 'give `by="file"` if each is a class of its own'
                raise AmbiguousError(f"{doubt}; {advice}", "by", [Choice(_FILE)])
    return [_relabelled(part, labels, {}) for part, labels in zip(parts, rounds, strict=True)]


def _select(parts: list[Guesses], values: list[str]) -> list[Guesses]:
    held = dict.fromkeys(label for part in parts for label in _own_rounds(part))
    if not (wanted := {label for label in held if meaning(label) in map(meaning, values)}):
        listed = some(list(map(quoted, held)), 15) if held else "none"
        raise InputError(f"no file holds round {quoted(values[0])}; they hold {listed}", "where")
    return [p.take([i for i, label in enumerate(_own_rounds(p)) if label in wanted]) for p in parts]


def _joined(parts: dict[str, Guesses]) -> Guesses:
    each = list(parts.values())
    labels = {h: [label for part in each for label in part.labels[h]] for h in each[0].labels}
    names = [name for part in each for name in part.names or [""] * len(part)]
    return replace(
        each[0],
        exact=[guess for part in each for guess in part.exact],
        floats=np.concatenate([part.floats for part in each]),
        rows=np.concatenate([part.rows for part in each]),
        names=names if any(part.names for part in each) else None,
        labels={h: cells if h == _FILE else respelt(cells) for h, cells in labels.items()},
        row_is_player=False,
        read=Reading({name: part.read for name, part in parts.items()}),
    )
