"""The options that commands share. Each group is declared as the parameters of a function."""

from collections.abc import Callable
from functools import cache
from typing import Annotated, Any

import typer


def option(usage: str, help: str) -> Any:
    """An option as its help shows it: `--top K`, or just `K` to name it after its parameter."""
    flags = [word for word in usage.split() if word.startswith("--")]
    metavar = " ".join(usage.split()[len(flags) :])
    return typer.Option(*flags, metavar=metavar or None, help=help)


@cache
def options_of(group: Callable[..., None]) -> list[Any]:
    """A group's options, to add to a command."""
    app = typer.Typer(add_completion=False)
    app.command()(group)
    return typer.main.get_command(app).params


def search(
    time_limit: Annotated[str, option("SECONDS", "Stop then, with the best so far.")] = "60",
    workers: Annotated[
        str | None, option("N", "Pieces of work to run at once.  [default: all cores]")
    ] = None,
) -> None: ...


def cluster(
    scheduler: Annotated[
        str | None, option("ADDRESS", "Run on the Dask cluster at this address.")
    ] = None,
) -> None: ...


def checkpoint(
    checkpoint: Annotated[
        str | None, option("FILE", "Save progress here, and go on from it.")
    ] = None,
) -> None: ...


def seed(seed: Annotated[str, option("N", "Seed for random work.")] = "0") -> None: ...


def reads(
    strict: Annotated[bool, option("--strict", "Make a row that cannot be used an error.")] = False,
    sheet: Annotated[
        str | None, option("NAME", "Every workbook's sheet; FILE#NAME picks that of one.")
    ] = None,
    separator: Annotated[
        str | None, option("CHARACTER", "Between cells, if in doubt: , ; tab space none.")
    ] = None,
    decimal: Annotated[str | None, option("MARK", "The decimal mark, if in doubt: . or ,")] = None,
    encoding: Annotated[
        str | None, option("NAME", "The code page of text that is not Unicode: cp1252, say.")
    ] = None,
) -> None: ...


def plot(
    plot: Annotated[list[str] | None, option("FILE", "Draw the answer (.png, .svg, .pdf).")] = None,
) -> None: ...


@cache
def out(endings: tuple[str, ...]) -> Callable[..., None]:
    """The group for a command that saves files with these endings."""
    saves = option("FILE", f"Save the answer ({', '.join(endings)}); repeatable.")

    def group(out: Annotated[list[str] | None, saves] = None) -> None: ...

    return group


def replace(
    replace: Annotated[
        bool, option("--replace", "Replace a file that is no earlier output of the same kind.")
    ] = False,
) -> None: ...


def as_json(
    as_json: Annotated[bool, option("--json", "Print one JSON object.")] = False,
) -> None: ...
