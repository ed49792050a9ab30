"""The answers that outplay gives: frozen and typed, and able to save and draw themselves."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import wraps
from inspect import signature
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, Generic, ParamSpec, TypeAlias, TypeVar

from outplay.core.clock import CLOCK
from outplay.core.control import Control
from outplay.core.errors import InputError
from outplay.core.reading import Reading
from outplay.core.result import Record, Status, plain
from outplay.files.document import FORMAT, document_bytes
from outplay.files.write import Guard, csv_bytes, write_bytes

if TYPE_CHECKING:
    from matplotlib.axes import Axes

Value = TypeVar("Value", bound=float | Fraction)
Found = TypeVar("Found", bound="Result")
Arguments = ParamSpec("Arguments")
TableColumns: TypeAlias = dict[str, Sequence[Any]]

PICTURES = (".png", ".svg", ".pdf")


@dataclass(frozen=True, kw_only=True)
class Result(Record):
    """What every question returns.

    Attributes
    ----------
    read : Reading
        How the input was read: the columns used and not used, and the rows left out.
    seconds : float
        The time taken, without compiling.
    """

    command: ClassVar[str]
    """The kind of its saved file, such as "blotto reply"."""
    marks: ClassVar[Mapping[str, str]] = {}
    """For an ending, the `Guard.mark` by which an earlier output of this kind is known."""

    read: Reading = field(default_factory=Reading, compare=False, repr=False)
    seconds: float = field(default=0.0, compare=False, repr=False)

    def to_dict(self) -> dict[str, Any]:
        found = super().to_dict()
        del found["seconds"]
        return found

    def to_document(self) -> dict[str, Any]:
        """What the command prints with `--json`: `to_dict()`, under the keys that all share."""
        first = {"format": FORMAT, "command": self.command, "seconds": round(self.seconds, 6)}
        files = self.read.rejected_by_file
        rejected = [
            plain(fault) | ({"file": file} if len(files) > 1 else {})
            for file in sorted(files)
            for fault in files[file]
        ]
        found = first | plain(self.to_dict())
        return dict(found | {"rejected": rejected or found.get("rejected", [])})

    def to_columns(self) -> TableColumns:
        """The answer's table by column, as `pandas.DataFrame` takes it and as .csv holds it."""
        raise InputError("this answer has no table")

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """Draw the answer on Matplotlib axes, or in a new figure, and return the axes."""
        raise InputError("this answer has no picture")

    def to_bytes(self, ending: str) -> bytes:
        """The contents of the file that `save` would write, for an ending such as ".json"."""
        if ending == ".json":
            return document_bytes(self.command, self.to_document() | dict(self._saved()))
        if ending == ".csv":
            columns = self.to_columns()
            return csv_bytes(list(columns), zip(*columns.values(), strict=True))
        if ending in PICTURES:
            from outplay.files.figures import picture_bytes

            return picture_bytes(self.plot, ending)
        raise InputError(f"this answer cannot be saved as {ending or 'a file with no ending'}")

    def save(
        self,
        path: str | Path,
        *,
        replace: bool = False,
        inputs: Collection[str | Path] = (),
        plot: bool = False,
    ) -> None:
        """Write what the command's `--out` or `--plot` writes, as the path's ending says.

        A file that exists is replaced only if it is an earlier output of the same kind, or with
        `replace`. An event, a checkpoint, a read-only file, a file that the answer was read from
        and any further `inputs` never are. `plot` asks for the figure where a picture's ending
        would give something else, such as a grid's print.
        """
        ending = Path(path).suffix.lower()
        guard = Guard(self.marks.get(ending), self.command, replace, (*self.read.inputs, *inputs))
        guard.check(path)
        write_bytes(path, Result.to_bytes(self, ending) if plot else self.to_bytes(ending), guard)

    def _saved(self) -> Mapping[str, Any]:
        """The keys that only a saved file has: the inputs under `problem`, and any proof."""
        return {"problem": {}}


@dataclass(frozen=True, kw_only=True)
class SearchResult(Result, Generic[Value]):
    """What a search found.

    Attributes
    ----------
    value : float or Fraction
        What its play achieves.
    lower, upper : float or Fraction
        Proven bounds on the optimum.
    status : {"optimal", "bounded", "heuristic"}
        How sure it is.
    stop_reason : str or None
        Why it ended early, if Ctrl-C, `Control.stop` or a lost worker ended it.
    """

    value: Value
    lower: Value
    upper: Value
    status: Status
    stop_reason: str | None = field(default=None, compare=False, repr=False)

    @property
    def exact(self) -> Fraction | None:
        """The value, when it is a known rational."""
        return Fraction(self.value) if isinstance(self.value, Fraction | int) else None

    def to_dict(self) -> dict[str, Any]:
        found = super().to_dict()
        if self.stop_reason is None:
            del found["stop_reason"]
        return found if self.exact is None else found | {"exact": str(self.exact)}


def timed(verb: Callable[Arguments, Found]) -> Callable[Arguments, Found]:
    """Let a public function's result say how long it took, and why it was stopped if it was."""
    searches = "control" in signature(verb).parameters

    @wraps(verb)
    def run(*arguments: Arguments.args, **options: Arguments.kwargs) -> Found:
        control: Any = options.get("control") or Control()
        if searches:
            options["control"] = control
        began = CLOCK.now()
        found = verb(*arguments, **options)
        object.__setattr__(found, "seconds", CLOCK.now() - began)
        if isinstance(found, SearchResult):
            object.__setattr__(found, "stop_reason", control.reason)
        return found

    return run


def columns_of(header: Sequence[str], rows: Sequence[Sequence[Any]]) -> TableColumns:
    """Rows as `to_columns` gives them, with fractions as the numbers that JSON would hold."""
    return {heading: [plain(row[place]) for row in rows] for place, heading in enumerate(header)}
