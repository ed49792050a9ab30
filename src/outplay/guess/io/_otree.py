"""oTree's exports, in which each guess has a session, a round and a group.

The wide export names a column `app.round.player.field`; the export of a single app, with a
row for each round, names it `player.field`.
"""

import re
from collections.abc import Sequence

from outplay.core.errors import AmbiguousError, Choice
from outplay.core.wording import some
from outplay.files.columns import Columns
from outplay.files.privacy import Login
from outplay.files.table import Table
from outplay.guess.io._layouts import GUESS, NAME, Layout, is_declined

_FIELD = re.compile(r"(?P<prefix>(?P<app>\w+\.)(?P<round>\d{1,6})\.)?player\.(?P<field>\w+)")


def otree_layout(columns: Columns, column: Sequence[str], rounds: str | None) -> Layout | None:
    """None if this is not oTree's. A `column` is a heading, or a field with or without its app."""
    table = columns.table
    if table.export is None or table.export.name != "oTree":
        return None
    chosen = _guess_columns(columns, column)
    if not chosen:
        return None
    columns.take(GUESS.name, list(chosen))
    sessions = list(map(Login, _cells(table, "session.code", "1")))  # The code lets one join.
    labels: dict[str, list[str]] = {"session": [*sessions] * len(chosen), "round": [], "group": []}
    for match in chosen.values():
        prefix = match["prefix"] or ""
        labels["round"] += _cells(table, f"{prefix}subsession.round_number", match["round"] or "1")
        labels["group"] += _cells(table, f"{prefix}group.id_in_subsession", "1")
    groups = ["session", "group"] if len(set(sessions)) > 1 else ["group"]
    return Layout(list(chosen), labels, None if is_declined(rounds) else "round", groups)


def otree_names(columns: Columns) -> list[str]:
    """Each participant's label, or else their code."""
    table, headings = columns.table, ("participant.label", "participant.code")
    columns.take(
        NAME.name, [c for h in headings for c in table.headed_as(h) if any(table.columns[c])]
    )
    pairs = zip(*(_cells(table, heading) for heading in headings), strict=True)
    return [label or Login(code) for label, code in pairs]


def _cells(table: Table, heading: str, default: str = "") -> list[str]:
    column = table.find(heading)
    return [default] * len(table) if column is None else table.columns[column]


def _guess_columns(columns: Columns, said: Sequence[str]) -> dict[int, re.Match[str]]:
    table = columns.table
    found = {c: _FIELD.fullmatch(table.heading(c)) for c in range(table.width)}
    fields = {c: match for c, match in found.items() if match}
    if said:
        spellings = {
            c: {m[0], _name(m), m["field"], f"player.{m['field']}"} for c, m in fields.items()
        }
        chosen = {c: match for c, match in fields.items() if spellings[c] & set(said)}
        if set(said) - {spelling for c in chosen for spelling in spellings[c]}:
            return {}
    else:
        filled = {c: match for c, match in fields.items() if any(table.columns[c])}
        names = {_name(match) for match in filled.values() if match["field"] == "guess"}
        names = names or {_name(fields[c]) for c in columns.spare("number") if c in fields}
        chosen = {c: match for c, match in filled.items() if _name(match) in names}
    examples = {_name(match): tuple(table.columns[c][:3]) for c, match in chosen.items()}
    if len(examples) > 1:
        choices = [Choice(name, cells) for name, cells in examples.items()]
        doubt = f"{table.name}: the guess could be {some(list(map(str, choices)), 12)}"
        raise AmbiguousError(f"{doubt}; pick one with `column`", "column", choices)
    return chosen


def _name(match: re.Match[str]) -> str:
    return (match["app"] or "") + match["field"]
