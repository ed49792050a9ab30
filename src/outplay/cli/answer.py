"""What a command hands back, to be shown, saved or drawn."""

from collections.abc import Callable
from dataclasses import dataclass

from outplay import Result
from outplay.cli.screen import Screen


@dataclass(frozen=True)
class Answer:
    """A command's `result`, and the function that `show`s it to a person.

    `ok` false is a check that said no, and `writes` false means that there is nothing to save.
    `recorded` says what was done for good, in case an output then fails. `bare` keeps standard
    output for what `show` prints.
    """

    result: Result
    show: Callable[[Screen], object]
    ok: bool = True
    writes: bool = True
    recorded: str = ""
    bare: bool = False
