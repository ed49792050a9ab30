"""`@command`: what every command has in common, written once.

    app = new_app("Colonel Blotto: ...", "outplay blotto score entries.csv")

    @command(app, "blotto reply", "outplay blotto reply entries.csv",
             search=True, reads=True, plot=True, out=TABLES)
    def reply(run: Run, file: Annotated[str, typer.Argument(help="...")]) -> Answer:
        '''The best deployment against a field.'''
        from outplay import blotto
        from outplay.blotto.read import read_field

        field = read_field(run.table(file))
        run.reject(file, field.rejected)
        found = blotto.reply(field.deployments, **run.search)
        return Answer(found.to_dict(), show=lambda screen: screen.search(found), problem=...)

Declare numeric options as `str` and pass them on: the public functions accept `2/3` and `1e9`.
"""

import inspect
import json
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

import typer

from outplay.cli.answer import Answer
from outplay.cli.options import common_options
from outplay.cli.run import Run
from outplay.cli.screen import Screen, warn
from outplay.core.errors import InputError, OutplayError, explain
from outplay.core.result import plain
from outplay.files.document import heading, write_document
from outplay.files.write import check_writable, csv_bytes, write_bytes

TABLES = (".json", ".csv")
MAPS = (*TABLES, ".geojson")
"""The usual endings for --out."""
_PICTURES = (".png", ".svg", ".pdf")
_SAID_NO, _BAD_INPUT, _INTERRUPTED = 1, 2, 130


def new_app(description: str, example: str, *, add_completion: bool = False) -> typer.Typer:
    """A group of commands. Its help is plain text, which loads far sooner than Rich's."""
    return typer.Typer(
        help=description,
        epilog=epilog(example),
        no_args_is_help=True,
        add_completion=add_completion,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["--help", "-h"], "max_content_width": 100},
    )


def command(
    app: typer.Typer,
    name: str,
    example: str,
    *,
    search: bool = False,
    cluster: bool = False,
    checkpoint: bool = False,
    seed: bool = False,
    reads: bool = False,
    plot: bool = False,
    out: Sequence[str] = (".json",),
) -> Callable[[Callable[..., Answer]], None]:
    """Register `function(run, ...) -> Answer` as `name` ("blotto reply"), with common options.

    `search` adds --time-limit and --workers; `cluster`, --scheduler; `reads`, --strict and the
    options for tables. `out` lists the endings that --out takes. `example` may have many lines.
    """
    wanted = {"search": search, "cluster": cluster, "checkpoint": checkpoint, "seed": seed}
    wanted |= {"reads": reads, "plot": plot}
    groups = [group for group in wanted if wanted[group]]

    def register(function: Callable[..., Answer]) -> None:
        own = list(inspect.signature(function, eval_str=True).parameters.values())[1:]
        added = common_options(groups, out, taken={parameter.name for parameter in own})

        def call(**arguments: Any) -> None:
            common = {option.name: arguments.pop(option.name) for option in added}
            raise typer.Exit(_execute(name, lambda run: function(run, **arguments), common, out))

        parameters = [parameter.replace(kind=parameter.KEYWORD_ONLY) for parameter in own + added]
        call.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
        call.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
        app.command(name.split()[-1], help=inspect.getdoc(function), epilog=epilog(example))(call)

    return register


def epilog(example: str) -> str:
    """The end of a command's help."""
    return "\b\nExample:\n" + "\n".join(f"  {line}" for line in example.splitlines())


@contextmanager
def exit_on_error() -> Iterator[None]:
    """End the program with a message and an exit status, on bad input or Ctrl-C."""
    try:
        yield
    except (OutplayError, MemoryError) as error:
        warn(f"error: {explain(error)}")
        raise typer.Exit(_BAD_INPUT) from None
    except KeyboardInterrupt:
        warn("interrupted")
        raise typer.Exit(_INTERRUPTED) from None


def _execute(
    name: str, compute: Callable[[Run], Answer], options: dict[str, Any], endings: Sequence[str]
) -> int:
    """Run a command to its exit status."""
    with exit_on_error():
        for path in options.get("out") or ():
            check_writable(path, endings)
        for path in options.get("plot") or ():
            check_writable(path, _PICTURES)
        with ExitStack() as resources:
            run = Run(options, resources)
            answer = compute(run)
            seconds = run.seconds
        first = heading(name, seconds)
        try:
            _save(answer, run, first, options)
        except OutplayError:
            if not options["as_json"]:  # The answer may have taken long: do not lose it.
                answer.show(Screen())
            raise
        if options["as_json"]:
            print(json.dumps(_document(answer, run, first), allow_nan=False))
        else:
            answer.show(Screen())
        sys.stdout.flush()
    if run.control.stopped:
        warn("interrupted: this is the best answer so far")
        return _INTERRUPTED
    return 0 if answer.ok else _SAID_NO


def _document(answer: Answer, run: Run, first: dict[str, Any]) -> dict[str, Any]:
    rejected = {} if run.rejected is None else {"rejected": run.rejected}
    return first | dict(plain(_made(answer.data))) | first | rejected


def _made(part: Mapping[str, Any] | Callable[[], Mapping[str, Any]]) -> dict[str, Any]:
    return dict(part() if callable(part) else part)


def _save(answer: Answer, run: Run, first: dict[str, Any], options: dict[str, Any]) -> None:
    if not answer.writes:
        if options.get("out") or options.get("plot"):
            warn("no file was written")
        return
    for path in options.get("out") or ():
        ending = Path(path).suffix.lower()
        if ending in answer.files:
            write_bytes(path, answer.files[ending]())
        elif ending == ".json":
            extra = {"problem": _made(answer.problem)} | _made(answer.saved)
            write_document(path, first["command"], _document(answer, run, first) | extra)
        elif ending == ".csv" and answer.table is not None:
            write_bytes(path, csv_bytes(*answer.table()))
        else:
            raise InputError(f"{path}: this answer cannot be saved as {ending}")
    for path in options.get("plot") or ():
        from outplay.files.figures import figure_bytes

        if answer.plot is None:
            raise InputError(f"{path}: this answer has no picture")
        write_bytes(path, figure_bytes(answer.plot(), Path(path).suffix))
