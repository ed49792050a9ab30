"""One run of a command: its common options, the files that it reads and writes, its progress."""

import shlex
import sys
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

import typer

from outplay import Checkpoint, Control, InputError, Result, Source
from outplay.cli.screen import progress_line, warn
from outplay.io import Guard, Reading, check_writable, write_bytes
from outplay.text import as_float, as_whole

_LISTED_ROWS = 10


class Run(typer.Context):
    """The first argument of every command. `options` holds the common options as typed."""

    def begin(self, kind: str, options: dict[str, Any], flags: Mapping[str, str]) -> None:
        self.kind, self.options, self.control = kind, options, Control()
        self._flags = {parameter.name: parameter.opts[0] for parameter in self.command.params}
        self._flags |= {flag[2:].replace("-", "_"): flag for flag in self._flags.values()}
        self._flags |= flags
        self._negations = {p.name: p.secondary_opts for p in self.command.params}
        self._inputs: list[str | Path] = list(filter(None, [options.get("checkpoint")]))
        self._outputs: dict[str, str | None] = {}
        self._standard_input: Source | None = None

    @property
    def out(self) -> list[str]:
        """The files named with --out."""
        return list(self.options.get("out") or ())

    @property
    def seed(self) -> int:
        return as_whole(self.options["seed"], "seed", 0, 2**63 - 1)

    @property
    def search(self) -> dict[str, Any]:
        """`time_limit`, `workers` and `control`, to pass to a public function with `**`."""
        options, control = self.options, self.control
        limit, workers = (options | self.params)["time_limit"], options["workers"]
        time_limit = None if limit in ("inf", "none") else as_float(limit, "time_limit", 0)
        workers = None if workers is None else as_whole(workers, "workers", 1)
        if options.get("checkpoint"):
            control.checkpoint = Checkpoint(options["checkpoint"])
        if control.progress is None and sys.stderr.isatty():
            control.progress = self.with_resource(progress_line())
        if options.get("scheduler") and control.executor is None:
            from outplay.cli.cluster import connect

            control.executor, slots = self.with_resource(connect(options["scheduler"]))
            workers = workers or slots
        return {"time_limit": time_limit, "workers": workers, "control": control}

    def spell(self, parameter: str, value: str | None) -> str | None:
        """A parameter of the library as this command's option, if it has one."""
        if value == "False" and self._negations.get(parameter):
            return self._negations[parameter][0]
        flag = self._flags.get(parameter, "")
        if not flag.startswith("--"):
            return None
        return flag if value in (None, "True") else f"{flag} {shlex.quote(str(value))}"

    def source(self, path: object) -> Source:
        """The file that the user named; `-` is standard input. No output will replace it."""
        if str(path) == "-" and self._standard_input is not None:
            return self._standard_input
        said = {name: self.options.get(name) for name in ("sheet", "separator", "decimal")}
        source = Source.open(str(path), self.options.get("encoding"), **said)
        if str(path) == "-":
            self._standard_input = source
        self.protect(source.path or source.name)
        return source

    def protect(self, path: str | Path) -> None:
        """Count a file as an input, and refuse at once any output that would replace it."""
        self._inputs.append(path)
        for output in self._outputs:
            self.guard(output).check(output)

    def guard(self, path: str) -> Guard:
        """What the output `path` may replace."""
        replace = bool(self.options.get("replace") or self.params.get("replace"))
        return Guard(self._outputs.get(path), self.kind, replace, self._inputs)

    def output(
        self, path: str, endings: Sequence[str], mark: str | None = None
    ) -> Callable[[bytes], None]:
        """Check an output before the work starts, and give the function that writes it."""
        check_writable(path, endings)
        self._outputs[path] = mark
        self.guard(path).check(path)
        return lambda data: write_bytes(path, data, self.guard(path))

    def will_save(self, kind: type[Result]) -> None:
        """Check --out against the type of the answer, before the work starts."""
        for path in self.out:
            self.output(path, (), kind.marks.get(Path(path).suffix.lower()))

    def report(self, read: Reading) -> None:
        """List the rows left out, straight after reading. --strict makes one an error."""
        for file, rows in read.rejected_by_file.items():
            lines = [f"{file}, row {fault.row}: {fault.reason}" for fault in rows[:_LISTED_ROWS]]
            if self.options.get("strict"):
                more = f" (and {len(rows) - 1:,} more rows cannot be used)" if rows[1:] else ""
                raise InputError(lines[0] + more)
            for line in lines:
                warn(f"left out {line}")
            if hidden := len(rows) - len(lines):
                warn(f"left out {hidden:,} more rows of {file}; --json lists them all")
