"""A file for each round: what the files are called, and which round each one is."""

import re
from collections.abc import Sequence
from pathlib import Path

from outplay.core.errors import InputError
from outplay.files.source import Source

_NUMBERED = re.compile(r"(?<![a-z])(?:round|period|guess|r)[ _-]?0*(\d{1,6})(?!\d)", re.IGNORECASE)


def file_names(sources: Sequence[Source], parameter: str) -> list[str]:
    """Each file's name, with its sheet. No two may be the same file, or go by the same name."""
    names = [f"{source.name}#{source.sheet}" if source.sheet else source.name for source in sources]
    seen: set[object] = set()
    for name, source in zip(names, sources, strict=True):
        marks = {name, (source.path.resolve() if source.path else source.name, source.sheet)}
        if marks & seen:
            raise InputError(f"{source.name} is given twice", parameter)
        seen |= marks
    return names


def round_numbers(names: Sequence[str]) -> list[str]:
    """The rounds as names such as `round-3.csv` give them, if all do; or else 1, 2, 3."""
    found = ([None, *_NUMBERED.findall(Path(name).name)][-1] for name in names)
    numbers = list(dict.fromkeys(filter(None, found)))
    return numbers if len(numbers) == len(names) else [str(n + 1) for n in range(len(names))]
