"""Entrants who appear twice in one contest: a second try, or two people of one name."""

from collections.abc import Hashable, Sequence
from itertools import repeat

from outplay.core.errors import AmbiguousError, Choice, quoted
from outplay.core.names import name_key
from outplay.core.numbers import as_choice
from outplay.files.columns import Columns

KEEP = ("first", "last", "all")


def superseded(
    columns: Columns,
    names: Sequence[str] | None,
    keep: str | None,
    contests: Sequence[Hashable] | None = None,
    *,
    advice: str = "",
) -> dict[int, str]:
    """The places in the table of the entries that `keep` leaves out, each with the reason.

    An entrant is known by an address or login where there is one, and else by name. `contests`
    gives each row's contest, where there are several. With no `keep` a repeat is asked about, and
    `advice` ends that question.
    """
    table, logins = columns.table, columns.logins()
    if keep is not None and as_choice(keep, "keep", KEEP) == "all":
        return {}
    if logins and names:
        logins = [login or name for login, name in zip(logins, names, strict=True)]
    entrants = logins or names or ()
    keys = list(zip(map(name_key, entrants), contests or repeat(None), strict=False))
    if len(set(keys)) == len(keys):
        return {}
    kept: dict[Hashable, int] = {}
    left_out = {}
    for index in reversed(range(len(keys))) if keep == "last" else range(len(keys)):
        if keys[index][0] in ("", "anonymous") or kept.setdefault(keys[index], index) == index:
            continue
        other = table.rows[kept[keys[index]]]
        if keep is None:
            raise AmbiguousError(
                f"{table.name}: {quoted((names or entrants)[index])} entered in rows {other} and "
                f'{table.rows[index]}; give `keep="last"` or `keep="first"` for the row that '
                f'counts, or `keep="all"` if they are different people{advice}',
                "keep",
                [Choice(value) for value in KEEP],
            )
        left_out[index] = f"the same entrant's row {other} counts"
    return left_out
