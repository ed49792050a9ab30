"""`@command`: what every command has in common, written once.

    app = new_app("Colonel Blotto: ...", "outplay blotto score entries.csv")

    @command(app, "blotto reply", "outplay blotto reply entries.csv",
             search=True, reads=True, plot=True, out=TABLES)
    def reply(run: Run, file: Annotated[str, typer.Argument(help="...")]) -> Answer:
        '''The best deployment against a field.'''
        from outplay import blotto

        run.will_save(blotto.Reply)
        field = blotto.io.read_field(run.source(file))
        run.report(field.read)
        found = blotto.reply(field, **run.search)
        return Answer(found, show=lambda screen: screen.search(found))

Declare numeric options as `str` and pass them on: the public functions accept `2/3` and `1e9`.
"""

import json
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

import typer
from typer.core import TyperCommand

from outplay import InputError, OutplayError
from outplay.cli import options
from outplay.cli.answer import Answer
from outplay.cli.run import Run
from outplay.cli.screen import Screen, warn
from outplay.errors import explain
from outplay.io import check_writable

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
    flags: Mapping[str, str] | None = None,
    shared: Sequence[Callable[..., None]] = (),
) -> Callable[[Callable[..., Answer]], object]:
    """Register `function(run: Run, ...) -> Answer` as `name` ("blotto reply"), with common options.

    `search` adds --time-limit and --workers; `cluster`, --scheduler; `reads`, --strict and the
    options for tables. `out` lists the endings that --out takes. `flags` gives the option for a
    parameter of the library that has another name here. `shared` are further groups of options, as
    in `options.py`, whose values come in `run.options`. `example` may have many lines.
    """
    groups: dict[Callable[..., None], object] = {
        **dict.fromkeys(shared, True),
        options.search: search,
        options.cluster: cluster,
        options.checkpoint: checkpoint,
        options.seed: seed,
        options.reads: reads,
        options.plot: plot,
        options.out(tuple(out)): out,
        options.replace: out or plot,
        options.as_json: True,
    }

    class Command(TyperCommand):
        context_class = Run

        def __init__(self, *arguments: Any, **settings: Any) -> None:
            super().__init__(*arguments, **settings)
            own = {parameter.name for parameter in self.params}
            wanted = (
                each for group in groups if groups[group] for each in options.options_of(group)
            )
            self._shared = [parameter for parameter in wanted if parameter.name not in own]
            self.params += self._shared

        def invoke(self, run: Any) -> None:
            shared = {parameter.name: run.params.pop(parameter.name) for parameter in self._shared}
            run.begin(name, shared, flags or {})
            with exit_on_error(run.spell):
                for path in run.out:
                    check_writable(path, out)
                for path in shared.get("plot") or ():
                    run.output(path, _PICTURES)
                answer = super().invoke(run)
                run.close()
                status = _deliver(answer, run)
            raise typer.Exit(status)

    return app.command(name.split()[-1], cls=Command, epilog=epilog(example))


def epilog(example: str) -> str:
    """The end of a command's help."""
    return "\b\nExample:\n" + "\n".join(f"  {line}" for line in example.splitlines())


@contextmanager
def exit_on_error(
    spell: Callable[[str, str | None], str | None] = lambda *_: None,
) -> Iterator[None]:
    """End the program with a message and an exit status, on bad input or Ctrl-C."""
    try:
        yield
    except (OutplayError, MemoryError) as error:
        warn(f"error: {explain(error, spell)}")
        raise typer.Exit(_BAD_INPUT) from None
    except KeyboardInterrupt:
        warn("interrupted")
        raise typer.Exit(_INTERRUPTED) from None


def _deliver(answer: Answer, run: Run) -> int:
    """Save and show an answer, and give the exit status."""
    try:
        _save(answer, run)
    except OutplayError as error:
        if not run.options["as_json"]:  # The answer may have taken long: do not lose it.
            _show(answer)
        if answer.recorded:
            raise InputError(f"{answer.recorded}, but {error}") from None
        raise
    if run.options["as_json"]:
        print(json.dumps(answer.result.to_document() | {"command": run.kind}, allow_nan=False))
    else:
        _show(answer)
    sys.stdout.flush()
    if run.control.stopped:
        warn(f"interrupted, since {run.control.reason}: this is the best answer so far")
    if run.control.interrupted:
        return _INTERRUPTED
    return 0 if answer.ok else _SAID_NO


def _show(answer: Answer) -> None:
    screen = Screen()
    answer.show(screen)
    for line in answer.result.read.lines():
        (warn if answer.bare else screen.say)(line)


def _save(answer: Answer, run: Run) -> None:
    plots = run.options.get("plot") or []
    if not answer.writes and run.out + plots:
        warn("no file was written")
        return
    for path in run.out + plots:
        guard = run.guard(path)
        answer.result.save(path, replace=guard.replace, inputs=guard.inputs, plot=path in plots)
