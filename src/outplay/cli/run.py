"""One run of a command: its common options, the files that it reads, and its progress."""

import sys
from collections.abc import Iterable, Mapping
from contextlib import ExitStack
from typing import TYPE_CHECKING, Any

from outplay.cli.screen import progress_line, warn
from outplay.cli.stopwatch import clock_without_imports
from outplay.core.control import Control
from outplay.core.errors import InputError
from outplay.core.numbers import as_float, as_whole
from outplay.files.checkpoint import Checkpoint
from outplay.files.source import Source

if TYPE_CHECKING:
    from outplay.files.read_table import Dialect
    from outplay.files.table import Rejected, Table

_LISTED_ROWS = 10


class Run:
    """The first argument of every command. `options` holds the common options as typed."""

    def __init__(self, options: Mapping[str, Any], resources: ExitStack) -> None:
        self.options = options
        self.control = Control()
        self._resources = resources
        self._clock = resources.enter_context(clock_without_imports())
        self._started = self._clock.now()
        self._rejected: dict[tuple[str, int], str] = {}
        self._input: Source | None = None

    @property
    def seconds(self) -> float:
        """Computing time: without compiling, and without loading libraries."""
        return self._clock.now() - self._started

    @property
    def out(self) -> list[str]:
        """The files named with --out."""
        return list(self.options.get("out") or ())

    @property
    def seed(self) -> int:
        return as_whole(self.options["seed"], "--seed", 0, 2**63 - 1)

    @property
    def search(self) -> dict[str, Any]:
        """`time_limit`, `workers` and `control`, to pass to a public function with `**`."""
        options, control = self.options, self.control
        limit, workers = options["time_limit"], options["workers"]
        time_limit = None if limit in ("inf", "none") else as_float(limit, "--time-limit", 0)
        workers = None if workers is None else as_whole(workers, "--workers", 1)
        if options.get("checkpoint"):
            control.checkpoint = Checkpoint(options["checkpoint"])
        if control.progress is None and sys.stderr.isatty():
            control.progress = self._resources.enter_context(progress_line())
        if options.get("scheduler") and control.executor is None:
            from outplay.cli.cluster import connect

            control.executor, slots = self._resources.enter_context(connect(options["scheduler"]))
            workers = workers or slots
        return {"time_limit": time_limit, "workers": workers, "control": control}

    @property
    def dialect(self) -> "Dialect":
        from outplay.files.read_table import Dialect

        return Dialect(*(self.options.get(name) for name in ("sheet", "separator", "decimal")))

    def source(self, path: object) -> Source:
        """The file that the user named; `-` is standard input."""
        if str(path) != "-":
            return Source.open(str(path), self.options.get("encoding"))
        self._input = self._input or Source.open("-", self.options.get("encoding"))
        return self._input

    def table(self, path: object, **options: Any) -> "Table":
        """The table in a file (see `read_table`). Its set-aside rows count as rejected."""
        from outplay.files.read_table import read_table

        table = read_table(self.source(path), self.dialect, **options)
        self.reject(table.name, table.set_aside)
        return table

    def reject(self, file: object, rows: Iterable["Rejected"]) -> None:
        """Report rows that cannot be used, straight after reading: --strict makes it an error.

        They are listed on standard error, and under `rejected` in JSON. A row counts once.
        """
        name = "standard input" if str(file) == "-" else str(file)
        new = {row.row: row.reason for row in rows if (name, row.row) not in self._rejected}
        self._rejected |= {(name, row): reason for row, reason in new.items()}
        lines = [f"{name}, row {row}: {new[row]}" for row in sorted(new)[:_LISTED_ROWS]]
        if new and self.options.get("strict"):
            more = f" (and {len(new) - 1:,} more rows cannot be used)" * (len(new) > 1)
            raise InputError(lines[0] + more)
        for line in lines:
            warn(f"left out {line}")
        if len(new) > len(lines):
            warn(f"left out {len(new) - len(lines):,} more rows of {name}; --json lists them all")

    @property
    def rejected(self) -> list[dict[str, Any]] | None:
        """Every row reported so far, or None for a command that reads no tables."""
        if "strict" not in self.options:
            return None
        several = len({file for file, _ in self._rejected}) > 1
        return [
            {"row": row, "reason": reason} | ({"file": file} if several else {})
            for (file, row), reason in sorted(self._rejected.items())
        ]
