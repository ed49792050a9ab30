"""`read_field`: a contest from its sheet, or from a file for each round."""

from collections.abc import Iterable, Sequence
from functools import partial
from typing import Any

from outplay.blotto._model.field import Field
from outplay.blotto._model.rules import as_worths, lists_worths
from outplay.blotto.io._files import read_files
from outplay.blotto.io._sheet import read_sheet
from outplay.core.errors import InputError, Limit
from outplay.core.numbers import Number
from outplay.files.source import File, Source


def read_field(
    file: File | Sequence[File],
    *,
    soldiers: Number | None = None,
    castles: Iterable[Number] | None = None,
    ties: str | None = None,
    allow_unused: bool | None = None,
    columns: Sequence[str] | None = None,
    name_column: str | None = None,
    keep: str | None = None,
    round_column: str | None = None,
    round: str | int | None = None,
    weight_column: str | None = None,
    weighted: bool = True,
    apart: bool = False,
    limit: Limit | None = None,
) -> Field:
    """Read the entries of one contest from a table, or from lines such as `Ash: 20 30 50`.

    Parameters
    ----------
    file : path or Source, or a list of them
        A row for each entry. Several files are rounds: in order, or as `round-3.csv` says.
    soldiers, castles, ties, allow_unused
        The rules, as in `score`. Without `castles`, headings such as "Castle 1 (10 pts)" count.
    columns : str or sequence of str, optional
        The castles' headings in order, or that of one column of whole deployments.
    name_column, round_column, weight_column : str, optional
        The heading of such a column, or "none".
    keep : {"first", "last", "all"}, optional
        Which entries count where an entrant has several.
    round : str or int, optional
        The round to read, where there are several; "all" pools them.
    weighted : bool
        Whether to look for weights, which only `reply` uses.
    apart : bool
        Without `round`, read every round, for `score` to play apart.
    limit : Limit, optional
        A cap of the caller's own on the rows.

    Returns
    -------
    Field
        Its `read` says how the file was read. A doubt raises `AmbiguousError`.

    Examples
    --------
    >>> from outplay import Source, blotto
    >>> sheet = Source.from_text("Team,York (3 pts),Hull (1 pt)\\nOwls,60,40")
    >>> blotto.io.read_field(sheet).read["worths"]
    '3,1'
    """
    files: Any = file if isinstance(file, list | tuple) else [file]
    sources = list(map(Source.of, files))
    if not sources:
        raise InputError("give a file of entries", "field")
    read = partial(
        read_sheet,
        soldiers=soldiers,
        castles=as_worths(castles) if lists_worths(castles) else castles,
        ties=ties,
        allow_unused=allow_unused,
        columns=columns,
        name_column=name_column,
        keep=keep,
        round_column=round_column,
        weight_column=weight_column,
        weighted=weighted,
        limit=limit,
    )
    if len(sources) == 1:
        return read(sources[0], round, apart=apart)
    return read_files(sources, partial(read, apart=True), round, apart, limit)
