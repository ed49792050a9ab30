"""A file for each round, as one field."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NoReturn

import numpy as np

from outplay.blotto._model import limits
from outplay.blotto._model.field import Field, enforce_size
from outplay.core.errors import AmbiguousError, Choice, InputError, Limit, quoted
from outplay.core.names import name_key
from outplay.core.reading import Reading
from outplay.core.wording import some
from outplay.files.rounds import file_names, round_numbers
from outplay.files.source import Source


def ask_round(holder: str, labels: Iterable[str]) -> NoReturn:
    """Ask which of the rounds is meant. `holder` is a subject with its verb."""
    labels = [label for label in labels if label]
    raise AmbiguousError(
        f"{holder} the rounds {some(list(map(quoted, labels)), 12)}; pick one with "
        '`round`, or give `round="all"` to play them as one contest',
        "round",
        [Choice(label) for label in (*labels[:12], "all")],
    )


def read_files(
    sources: Sequence[Source],
    read: Callable[[Source, str | None], Field],
    wanted: str | int | None,
    apart: bool,
    limit: Limit | None,
) -> Field:
    """Each file is a round, unless it has a column of them. `read` reads a round, or all apart."""
    limits.ROUNDS.enforce(len(sources), "field")
    files = dict(zip(file_names(sources, "field"), sources, strict=True))
    parts: dict[str, Field] = {}
    for name, source in files.items():
        parts[name] = read(source, None)
        entries = sum(map(len, parts.values()))
        enforce_size(entries, len(parts[name].rules.castles), name)
        if limit is not None:
            limit.enforce(entries, "field", place=name)
    rounds = {
        name: part.rounds or (number,) * len(part)
        for (name, part), number in zip(parts.items(), round_numbers(list(files)), strict=True)
    }
    holders = _holders(rounds)
    if wanted == "all":
        return _joined(parts)
    if wanted is None and apart:
        labels = tuple(label for each in rounds.values() for label in each)
        return replace(_joined(parts), rounds=labels)
    if wanted is None or (holder := holders.get(name_key(str(wanted)))) is None:
        ask_round("the files hold", (k for each in rounds.values() for k in dict.fromkeys(each)))
    return read(files[holder], str(wanted)) if parts[holder].rounds else parts[holder]


def _holders(rounds: dict[str, tuple[str, ...]]) -> dict[str, str]:
    """The one file that holds each round."""
    holders: dict[str, str] = {}
    for name, labels in rounds.items():
        for label in dict.fromkeys(labels):
            if (other := holders.setdefault(name_key(label), name)) != name:
                advice = 'put their rows in one sheet, or give `round_column="none"` to part them'
                cause = f"{other} and {name} both hold round {quoted(label)}"
                raise InputError(f"{cause}: {advice}", "field")
    return holders


def _joined(parts: dict[str, Field]) -> Field:
    (first, rules), each = next((name, part.rules) for name, part in parts.items()), parts.values()
    for name, part in parts.items():
        if part.rules != rules:
            worths = [",".join(map(str, own.castles)) for own in (rules, part.rules)]
            cause = f"the castles are worth {worths[0]} in {first}, but {worths[1]} in {name}"
            raise InputError(f"{cause}: score them one by one", "field")
    names = tuple(name for part in each for name in part.names or ("",) * len(part))
    weights = [np.ones(len(part)) if part.weights is None else part.weights for part in each]
    return Field(
        rules,
        np.concatenate([part.deployments for part in each]),
        np.concatenate([part.rows for part in each]),
        names if any(part.names for part in each) else None,
        np.concatenate(weights) if any(part.weights is not None for part in each) else None,
        tuple(
            replace(fault, reason=f"{fault.reason} (in {Path(name).name})")
            for name, part in parts.items()
            for fault in part.rejected
        ),
        Reading({name: part.read for name, part in parts.items()}),
    )
