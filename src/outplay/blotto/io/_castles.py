"""Which columns of a sheet are the castles, and what their headings say that they are worth."""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import accumulate, combinations
from typing import NoReturn

import numpy as np

from outplay.blotto._model import limits
from outplay.blotto._model.rules import Rules
from outplay.blotto.io._lists import SAMPLE, holds_lists
from outplay.core.arrays import Array
from outplay.core.errors import AmbiguousError, Choice, InputError, quoted
from outplay.files.cells import key
from outplay.files.columns import Columns, Role
from outplay.files.decimals import readings
from outplay.files.doubts import without_idle_doubts
from outplay.files.table import Table

DEPLOYMENT = Role("castles", "columns", ("deployment", "allocation", "strategy"), kind="any")

_LONGEST_HEADING = 1_000
_WORTH_ROWS = ("worth", "worths", "value", "points")
_NUMBER = r"\d{1,30}(?:[.,/]\d{1,30})*"
_WORTH = re.compile(
    rf"(?<![\w.,/])({_NUMBER})[ -]?(?:victory )?(?:points?|pts?)\b|\bworth:? ({_NUMBER})", re.I
)


def is_numbered(table: Table, soldiers: int) -> bool:
    """Whether the first row is no entry but the castles' numbers, under no other headings."""
    first = [cell for column in table.columns for cell in column[:1] if cell.isdecimal()]
    numbers = sorted(int(cell[:20]) for cell in first)
    return (
        len(numbers) > 1 and numbers == list(range(1, len(first) + 1)) and sum(numbers) != soldiers
    )


def find_castles(columns: Columns, free: Sequence[int], rules: Rules) -> list[int]:
    """The columns of soldiers in the castles' order, or the one column of whole deployments.

    Headings `Castle 1`, `Castle 2`… settle it. Otherwise the castles are the one set of columns
    that adds up to the army: a numbered series, or columns of numbers side by side.
    """
    table = columns.table
    numeric = [column for column in table.number_columns() if column in free]
    series = _series(table, free, numeric)
    if standard := series.get("castle"):
        return _in_order(standard) or _ask(
            table, list(standard), "but not one column for each castle"
        )
    limits.CASTLES.enforce(len(numeric), "field", place=table.name)
    # Where a heading has several numbers, as `Q03_Castle 1` has, the castle's gives the order.
    stems = sorted(series, key=lambda stem: not stem.endswith("castle"))
    numbered = [found for stem in stems if (found := _in_order(series[stem]))[1:]]
    if fitting := _adding_up(table, numeric, numbered, rules.soldiers):
        return fitting
    lists = [column for column in free if holds_lists(table.columns[column])]
    if lists:
        headed = [column for column in lists if key(table.heading(column)) in DEPLOYMENT.headings]
        if len(headed or lists) > 1:
            columns.ask(DEPLOYMENT, lists)
        return headed or lists
    if not numeric:
        cause = f"{table.name} has no columns of soldiers; it has {table.listing()}"
        raise InputError(f"{cause}; name them with `columns`", "columns")
    sets = {frozenset(each) for each in numbered}
    if rules.allow_unused and table.header and len(sets) != 1:
        _ask(table, numeric, "and any of them could be castles")
    return numbered[0] if len(sets) == 1 else numeric


def headed_worths(table: Table, castles: Sequence[int], soldiers: int) -> list[str] | None:
    """The worths in headings such as `Castle 1 (10 pts)`; None if they give none.

    What only may be worths is asked about: `Castle 1 (10)`, or a row of their own.
    """
    headings = [table.header[column] if table.header else "" for column in castles]
    stated = [{one or other for one, other in _WORTH.findall(heading)} for heading in headings]
    if len(shared := set.intersection(*stated)) < max(map(len, stated)) or str(soldiers) in shared:
        stated = [each - shared for each in stated]  # As in "Share 100 points".
    spelt = [{n for worth in each for n in readings(worth).values() or [worth]} for each in stated]
    if all(len(each) == 1 for each in spelt):
        return [each.pop() for each in spelt]
    others = _other_numbers([_WORTH.sub("", heading) for heading in headings], soldiers)
    for heading, *found in zip(headings, stated, others, strict=True):
        if any(found):
            numbers = [each[-1] for each in others] if all(others) else []
            _ask_worths(table, f"headings such as {quoted(heading)}", len(castles), numbers)
    for aside in table.set_aside:
        if aside.reason == "a row of units":
            _ask_worths(table, f"row {aside.row}", len(castles), [])
    for index in (0, -1):
        if any(key(cells[index]) in _WORTH_ROWS for cells in table.columns):
            numbers = [table.columns[column][index] for column in castles]
            _ask_worths(table, f"row {table.rows[index]}", len(castles), numbers)
    return None


def _ask_worths(table: Table, place: str, castles: int, numbers: list[str]) -> NoReturn:
    values = [",".join(map(str, each)) for each in (numbers, range(1, castles + 1)) if each]
    raise AmbiguousError(
        f"{table.name}: {place} may give the castles' worths; say what they are worth, as with "
        + " or ".join(f'`castles="{each}"`' for each in values),
        "castles",
        [Choice(value) for value in (*values, "equal")],
    )


def _other_numbers(headings: list[str], soldiers: int) -> list[list[str]]:
    """The numbers in each heading, but for those that count the castles or the soldiers.

    Castles are counted by a series outside round brackets: the one after "castle", or the first.
    `Castle 5` to `Castle 7`, with no others, may as well be worths.
    """
    numbers = [re.findall(_NUMBER, heading) for heading in headings]
    bare = [_labels(re.sub(r"\(.*?\)", "", heading)) for heading in headings]
    counting = [
        (not labels[0][0].endswith("castle"), place)
        for place, labels in enumerate(zip(*bare, strict=False), 1)
        if _in_order({castle: number for castle, (_, number) in enumerate(labels)})
        and (min(number for _, number in labels) <= 1 or labels[0][0] not in ("", "castle"))
    ]
    skipped = min(counting)[1] if counting else 0
    return [[n for n in each[skipped:] if n not in ("0", str(soldiers))] for each in numbers]


def _labels(heading: str) -> list[tuple[str, int]]:
    """Each whole number in a heading that is no worth, after all the words before it."""
    parts = re.split(r"(\d{1,6})", _WORTH.sub("", heading[:_LONGEST_HEADING]))
    return list(zip(accumulate(map(key, parts[::2])), map(int, parts[1::2]), strict=False))


def _series(table: Table, free: Sequence[int], numeric: list[int]) -> dict[str, dict[int, int]]:
    """Columns that are numbered after the same words: under those words, each one's number."""
    series: dict[str, dict[int, int]] = defaultdict(dict)
    for column in free:
        for stem, number in _labels(table.header[column] if table.header else ""):
            series[stem].setdefault(column, number)
    for stem, numbers in series.items():
        counted = {number for column, number in numbers.items() if column in numeric}
        series[stem] = {  # A column with few numbers is still a castle's, if nothing else is.
            column: number
            for column, number in numbers.items()
            if column in numeric or (counted and number not in counted and stem.endswith("castle"))
        }
    return series


def _in_order(numbers: dict[int, int]) -> list[int]:
    """The columns by their numbers; none if a number is missing or repeated."""
    found = sorted(numbers.values())
    whole = bool(found) and found == list(range(found[0], found[0] + len(found)))
    return sorted(numbers, key=numbers.__getitem__) if whole else []


def _adding_up(
    table: Table, numeric: list[int], numbered: list[list[int]], soldiers: int
) -> list[int]:
    """The columns that add up to the army in at least half the rows, if there are such."""
    sample = table.where(index < SAMPLE for index in range(len(table)))
    values = {column: _roughly(sample, column) for column in set(numeric).union(*numbered)}
    sums = np.cumsum([np.zeros(len(sample)), *(values[column] for column in numeric)], axis=0)
    spans = sorted(combinations(range(len(sums)), 2), key=lambda span: span[0] - span[1])
    totals = [(each, sum(values[column] for column in each)) for each in numbered]
    totals += [(numeric[a:b], sums[b] - sums[a]) for a, b in spans if b - a > 1]
    fits = [(each, np.count_nonzero(total == soldiers)) for each, total in totals]
    best, most = max(fits, key=lambda fit: fit[1], default=([], 0))
    if 2 * most < len(sample):
        return []
    for other, rows in fits:
        rival = best not in numbered and other == numeric and other != best
        if 2 * rows >= most and (rival or not set(other) & set(best)):
            _ask(table, numeric, "and several sets of them add up to the army", best, other)
    return best


def _roughly(table: Table, column: int) -> Array:
    """Enough to tell which columns are castles. A doubtful mark is asked about once they are."""
    try:
        values = table.floats(column)[0]
    except AmbiguousError:
        values = without_idle_doubts(table, [column], lambda _: False).floats(column)[0]
    return np.clip(np.nan_to_num(values, nan=1e13), -1e13, 1e13)


def _ask(table: Table, found: list[int], doubt: str, *sets: list[int]) -> NoReturn:
    choices = [Choice(",".join(map(table.heading, each))) for each in sets or [found]]
    raise AmbiguousError(
        f"{table.name} has the columns {table.listing(found)}, {doubt}; "
        "name the castles' columns in order with `columns`",
        "columns",
        choices,
    )
