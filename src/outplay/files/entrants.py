"""Entrants who appear twice in one contest: a second try, or two people of one name."""

from collections.abc import Hashable, Sequence

import numpy as np

from outplay.core.errors import AmbiguousError, Choice, quoted
from outplay.core.names import name_key
from outplay.core.numbers import as_choice
from outplay.files.columns import Columns

KEEP = ("first", "last", "all")

_NOBODY = ("", "anonymous")


def superseded(
    columns: Columns,
    names: Sequence[str] | None,
    keep: str | None,
    contests: Sequence[Hashable] | None = None,
    *,
    places: Sequence[int] | None = None,
    advice: str = "",
) -> dict[int, str]:
    """The places in the table of the entries that `keep` leaves out, each with the reason.

    An entrant is known by an address or login where there is one, and else by name. `contests`
    gives each row's contest, where there are several. With no `keep` a repeat is asked about, and
    `advice` ends that question. Where entries are not simply rows, `places` gives each entry's
    place in the table, and `contests` and the answer are by entry.
    """
    table, logins = columns.table, columns.logins()
    if keep is not None and as_choice(keep, "keep", KEEP) == "all":
        return {}
    if logins and names:
        pairs = zip(logins, names, strict=True)
        logins = [name if login in _NOBODY else login for login, name in pairs]
    entrants = logins or names or ()
    if places is None:
        places = range(len(entrants))
    elif entrants:
        entrants = [entrants[place] for place in places]
    kept: dict[Hashable, int] = {}
    left_out = {}
    for index in _suspects(entrants, contests)[:: -1 if keep == "last" else 1]:
        key = (name_key(entrants[index]), contests[index] if contests else None)
        if key[0] in _NOBODY or kept.setdefault(key, index) == index:
            continue
        other, place = table.rows[places[kept[key]]], places[index]
        if keep is None:
            who = quoted(names[place] if names else entrants[index])
            raise AmbiguousError(
                f"{table.name}: {who} entered in rows {other} and {table.rows[place]}; "
                'give `keep="last"` or `keep="first"` for the row that counts, '
                f'or `keep="all"` if they are different people{advice}',
                "keep",
                [Choice(value) for value in KEEP],
            )
        left_out[index] = f"the same entrant's row {other} counts"
    return left_out


def _suspects(entrants: Sequence[str], contests: Sequence[Hashable] | None) -> list[int]:
    """The places that may be repeats. Sorted hashes find them among millions sooner than a dict."""
    letters = "".join(entrants)
    simple = letters.isascii() and letters.isprintable() and "  " not in letters
    spelt = map(str.casefold if simple else name_key, entrants)
    keys = zip(spelt, contests, strict=False) if contests else spelt
    hashes = np.fromiter(map(hash, keys), np.int64, len(entrants))
    ordered = np.sort(hashes)
    places: list[int] = np.flatnonzero(np.isin(hashes, ordered[1:][np.diff(ordered) == 0])).tolist()
    return places
