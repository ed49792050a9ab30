"""Words, tables and progress for a person. Users' text is never markup or a control code."""

import logging
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from fractions import Fraction
from typing import Any

from outplay import Progress, SearchResult

_LONGEST_EXACT = 30
_LONGEST_CELL = 60
_JOINERS = "\u200c\u200d"  # Unseen, but part of the spelling in Persian and in Indic scripts.


def printable(text: object) -> str:
    """`text` on one line, with anything that a terminal would obey spelt out."""
    return "".join(
        letter if letter.isprintable() or letter in _JOINERS else _spelt_out(letter)
        for letter in str(text)
    )


def _spelt_out(letter: str) -> str:
    return " " if letter.isspace() else ascii(letter)[1:-1]


def show_log() -> None:
    """Let the library's remarks, such as why a first run is slow, reach standard error."""
    handler, logger = logging.StreamHandler(), logging.getLogger("outplay")
    handler.setFormatter(logging.Formatter("outplay: %(message)s"))
    logger.addHandler(handler)
    logger.setLevel(logging.INFO)


def warn(message: str) -> None:
    """One line on standard error."""
    print(f"outplay: {printable(message)}", file=sys.stderr)


def figure(value: float | Fraction) -> str:
    """A number for reading: whole ones in full, others to six or more significant digits."""
    if value == int(value):
        return f"{int(value):,}"
    if -10_000 < value < 10_000:
        return f"{float(value):,.6g}"
    whole, hundredths = divmod(round(abs(Fraction(value)) * 100), 100)
    return f"{'-' if value < 0 else ''}{whole:,}.{hundredths:02}"


def percent(value: float | Fraction, places: int = 2) -> str:
    return f"{float(value):.{places}%}"


def with_exact(value: float | Fraction, spell: Callable[[Any], str] = figure) -> str:
    """`46.91% (38/81)`: the figure, and the fraction too if it is one and is short."""
    short = isinstance(value, Fraction) and 1 < value.denominator < 10 ** (_LONGEST_EXACT // 2)
    return f"{spell(value)} ({value})" if short else spell(value)


class Screen:
    """Standard output."""

    def say(self, text: object = "") -> None:
        """One line."""
        print(printable(text))

    def table(self, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
        """Aligned columns; those that hold only figures are set to the right."""
        from rich.cells import cell_len

        cells = [[_cell(value) for value in row] for row in (header, *rows)]
        for column, texts in enumerate(list(zip(*cells, strict=True))):
            width = max(map(cell_len, texts))
            right = all(not text.strip("0123456789.,%/+-−±=e ") for text in texts[1:])
            for row in cells:
                padding = " " * (width - cell_len(row[column]))
                row[column] = padding + row[column] if right else row[column] + padding
        for row in cells:
            print("  ".join(row).rstrip())

    def search(self, found: SearchResult[Any], spell: Callable[[Any], str] = figure) -> None:
        """The line that says how sure a search's answer is."""
        span = f"the optimum lies between {spell(found.lower)} and {spell(found.upper)}"
        meanings = {
            "optimal": "proved; nothing does better",
            "bounded": span,
            "heuristic": "the best found, with no proof that nothing does better",
        }
        if found.status == "optimal" and found.lower != found.upper:
            meanings["optimal"] = f"proved to within {float(found.upper - found.lower):.1e}"
        self.say(f"Status: {found.status} ({meanings[found.status]}).")


def _cell(value: object) -> str:
    number = isinstance(value, float | Fraction)
    text = figure(value) if number else printable("" if value is None else value)  # type: ignore[arg-type]
    whole = len(text) <= _LONGEST_CELL or not sys.stdout.isatty()
    return text if whole else text[: _LONGEST_CELL - 1] + "…"


@contextmanager
def progress_line() -> Iterator[Callable[[Progress], None]]:
    """A spinner on standard error that shows what it is told, and is gone at the end."""
    from rich.console import Console
    from rich.text import Text

    with Console(stderr=True).status("searching") as status:

        def show(progress: Progress) -> None:
            parts = [f"{progress.seconds:.0f} s", printable(progress.note)]
            parts += [] if progress.done is None else [f"{progress.done:.0%} done"]
            bounds = (("lower", progress.lower), ("upper", progress.upper))
            parts += [f"{name} {bound:,.7g}" for name, bound in bounds if bound is not None]
            status.update(Text(", ".join(filter(None, parts)) + " (Ctrl-C keeps the best so far)"))

        yield show
