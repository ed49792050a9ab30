"""What a command hands back, to be shown, saved or drawn."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from importlib import import_module
from typing import TYPE_CHECKING, Any, TypeAlias

from outplay import Result
from outplay.cli.screen import Screen

if TYPE_CHECKING:
    from matplotlib.figure import Figure

Plot: TypeAlias = Callable[[], "Figure"]
Rows: TypeAlias = tuple[Sequence[str], Iterable[Sequence[object]]]


@dataclass(frozen=True)
class Answer:
    """What a command found. Whatever is costly to make is a function, called only if asked for.

    `data` is what `--json` prints, and `show` says it to a person. `--out X.json` saves `data`
    with the inputs in `problem` and any more keys in `saved` (a proof, say); `--out X.csv`
    saves `table`; `files` makes the bytes for other endings, or overrides those two. `ok` false
    is a check that said no; `writes` false means that there is nothing to save or draw. `recorded`
    says what was done for good, in case an output then fails.
    """

    data: Result | Mapping[str, Any] | Callable[[], Mapping[str, Any]]
    show: Callable[[Screen], object]
    problem: Mapping[str, Any] | Callable[[], Mapping[str, Any]] = field(default_factory=dict)
    saved: Mapping[str, Any] | Callable[[], Mapping[str, Any]] = field(default_factory=dict)
    table: Callable[[], Rows] | None = None
    plot: Plot | None = None
    files: Mapping[str, Callable[[], bytes]] = field(default_factory=dict)
    ok: bool = True
    writes: bool = True
    recorded: str = ""
    bare: bool = False


def picture(function: str, *arguments: Any, **options: Any) -> "Figure":
    """Draw with a function such as "guess.plot_fit", from a module that is loaded only now."""
    game, _, name = function.partition(".")
    figure: Figure = getattr(import_module(f"outplay.{game}.plot"), name)(*arguments, **options)
    return figure
