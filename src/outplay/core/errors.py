"""The errors that outplay raises, and the size limits that raise them."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from importlib.util import find_spec
from math import log10

_QUOTED_CHARACTERS = 40
_PARAMETER = re.compile(r'`(\w+)(?:="([^"]*)"|=([\w.]+))?`')


class OutplayError(Exception):
    """The root of every error that outplay raises on purpose."""


class InputError(OutplayError, ValueError):
    """Input that cannot be used. The message names the cause and the place.

    `field` is the name of the parameter at fault, where there is just one. A parameter that the
    message recommends stands in backticks.
    """

    def __init__(self, message: str, field: str | None = None) -> None:
        super().__init__(message)
        self.field = field


@dataclass(frozen=True)
class Choice:
    """A `value` that would settle a doubt, and a few `examples` of what it would give."""

    value: str
    examples: tuple[str, ...] = ()

    def __str__(self) -> str:
        examples = ", ".join(quoted(example)[1:-1] for example in self.examples)
        return f"{quoted(self.value, 200)} ({examples})" if examples else quoted(self.value, 200)


class AmbiguousError(InputError):
    """Input that can be read in several ways. One of `choices` settles it.

    `parameter` is what takes the choice, and stays so where `field` comes to name the file.
    """

    def __init__(
        self, message: str, field: str | None = None, choices: Sequence[Choice] = ()
    ) -> None:
        super().__init__(message, field)
        self.parameter, self.choices = field, tuple(choices)


class LimitError(InputError):
    """Input past one of the stated limits."""


@dataclass(frozen=True)
class Limit:
    """A stated limit. `what` is a plural phrase: "players in an event", "bytes in a file"."""

    what: str
    most: int

    def enforce(self, count: float, field: str | None = None, *, place: str = "") -> None:
        """Refuse a `count` past the limit. `place` names the file, if the count is from one."""
        if count > self.most:
            found = f"{count:,.0f}" if count < 10**15 else _magnitude(count)
            raise self._error(f"{found}, and the limit is {self.most:,}", field, place)

    def passed(self, field: str | None = None, *, place: str = "") -> LimitError:
        """The refusal for a count that was given up once it had passed the limit."""
        return self._error(f"the limit is {self.most:,}", field, place)

    def _error(self, figures: str, field: str | None, place: str) -> LimitError:
        message = f"too many {self.what}: {figures}"
        return LimitError(f"{place}: {message}" if place else message, field)


def _magnitude(count: float) -> str:
    return "no end of them" if count == float("inf") else f"about 1e{log10(count):.0f}"


def quoted(value: object, most: int = _QUOTED_CHARACTERS) -> str:
    """A user's value as it stands in a message: short, on one line, without control codes."""
    try:
        text = str(value)
    except ValueError:  # Python will not print a whole number of many thousand digits.
        return "a huge number"
    return repr(text if len(text) <= most else text[:most] + "…")


def require_extra(extra: str, purpose: str, *modules: str) -> None:
    """Say what to install unless all `modules`, which come with the `extra`, are present."""
    if any(find_spec(module) is None for module in modules):
        raise OutplayError(
            f'{purpose} needs the extra "{extra}": in outplay\'s folder, pip install ".[{extra}]"'
        )


@contextmanager
def blaming(field: str, *unless: str) -> Iterator[None]:
    """Lay bad input at `field`, `unless` the error names one of those fields."""
    try:
        yield
    except InputError as error:
        if error.field not in unless:
            error.field = field
        raise


def explain(
    error: BaseException, spell: Callable[[str, str | None], str | None] = lambda *_: None
) -> str:
    """What to tell a user of one of our errors, or of a `MemoryError`.

    `spell(parameter, value)` words each parameter that the message recommends or starts with, as
    the user would give it; None leaves it as it is.
    """
    if isinstance(error, MemoryError):
        return "the problem is too large for this machine's memory"
    message, field = str(error), getattr(error, "field", None)
    if field and message.startswith((f"{field}: ", f"{field} must ")):
        message = (spell(field, None) or field) + message.removeprefix(field)
    return _PARAMETER.sub(lambda found: spell(found[1], found[2] or found[3]) or found[0], message)
