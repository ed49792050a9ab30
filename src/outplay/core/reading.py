"""How an input was read: what every answer says under `read`."""

from collections.abc import Iterable, Iterator, Mapping
from copy import copy
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from outplay.core.errors import quoted
from outplay.core.wording import counted, some

_LISTED = 6


@dataclass(frozen=True, order=True)
class Rejected:
    """A row that cannot be used, numbered as a spreadsheet would show it."""

    row: int
    reason: str


@dataclass(frozen=True)
class Preview:
    """The first rows and columns of a table as it was read. `roles` has each column's, or ""."""

    file: str
    header: tuple[str, ...]
    roles: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]


class Reading(Mapping[str, Any]):
    """How the input was read: each role with its column, and whatever else was settled.

    `unused` lists the columns of numbers that were not used, and `left_out` counts rows. Where a
    question has several inputs, each has a `Reading` of its own under its name.
    """

    def __init__(
        self,
        facts: Mapping[str, Any] | None = None,
        rejected: Iterable[Rejected] = (),
        *,
        file: str = "",
        path: Path | None = None,
        preview: Preview | None = None,
    ) -> None:
        rows = {fault.row: fault for fault in reversed(list(rejected))}
        self._rejected = tuple(rows[row] for row in sorted(rows))
        self._facts = dict(facts or {}) | ({"left_out": len(rows)} if rows else {})
        self._file, self._path, self._preview = file, path, preview

    @classmethod
    def of(cls, **parts: "Reading | None") -> "Reading":
        """Those of several inputs, by name."""
        given = {name: part for name, part in parts.items() if part is not None}
        return cls({name: part for name, part in given.items() if part or part.inputs})

    def __getitem__(self, key: str) -> Any:
        return self._facts[key]

    def __iter__(self) -> Iterator[str]:
        return iter(self._facts)

    def __len__(self) -> int:
        return len(self._facts)

    def __repr__(self) -> str:
        return repr(self._facts)

    def __or__(self, facts: Mapping[str, Any]) -> "Reading":
        joined = copy(self)
        joined._facts = self._facts | dict(facts)
        return joined

    @property
    def rejected(self) -> tuple[Rejected, ...]:
        """The rows that were left out, each with its reason."""
        return tuple(fault for part in self._parts() for fault in part._rejected)

    @property
    def rejected_by_file(self) -> dict[str, tuple[Rejected, ...]]:
        """The same, under the name of each file."""
        return {part._file: part._rejected for part in self._parts() if part._rejected}

    @property
    def inputs(self) -> tuple[Path, ...]:
        """The files that were read. No output replaces one."""
        return tuple(part._path for part in self._parts() if part._path is not None)

    @property
    def previews(self) -> tuple[Preview, ...]:
        """The top of each table, for its owner to look over. It is never saved."""
        return tuple(part._preview for part in self._parts() if part._preview is not None)

    def lines(self, title: str = "Read") -> list[str]:
        """The same in words: a sentence for each input."""
        nested = {name: fact for name, fact in self.items() if isinstance(fact, Reading)}
        own = [_phrase(name, fact) for name, fact in self.items() if name not in nested]
        lines = [f"{title}: {'; '.join(own)}."] if own else []
        return lines + [line for name in nested for line in nested[name].lines(f"{title} {name}")]

    def _parts(self) -> Iterator["Reading"]:
        yield self
        for fact in self.values():
            if isinstance(fact, Reading):
                yield from fact._parts()


def _phrase(name: str, fact: Any) -> str:
    if name == "left_out":
        return f"{counted(fact, 'row')} left out"
    items = fact if isinstance(fact, list | tuple) else [fact]
    shown = some(
        [quoted(item) if isinstance(item, str) else str(item).lower() for item in items], _LISTED
    )
    return f"{'numbers not used' if name == 'unused' else name.replace('_', ' ')} {shown}"
