"""Which column fills which role. Every game's reader settles it here, by four rules in order:

1. the user said so;
2. the file says so, by a whole heading that is a standard name for the role;
3. one column alone can fill a required role, once time stamps, running numbers, ids and an
   export's bookkeeping are set aside;
4. otherwise ask.
"""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal, NoReturn, TypeAlias

from outplay.core.errors import AmbiguousError, Choice, InputError
from outplay.core.reading import Preview, Reading, Rejected
from outplay.core.wording import some
from outplay.files.cells import is_numberish, key
from outplay.files.decimals import readings
from outplay.files.table import Table

Kind: TypeAlias = Literal["number", "text", "any"]

FIRST_NAMES = ("first name", "given name", "forename", "vorname", "prénom", "RecipientFirstName")
LAST_NAMES = ("last name", "surname", "family name", "nachname", "RecipientLastName")
_LOGINS = (
    *("participant.label", "email", "email address", "RecipientEmail", "username", "login"),
    *("participant.code", "student id", "student number", "id number", "roll number", "user id"),
    *("matriculation number", "player id", "participant id", "id"),
)
_SERIALS = ("no", "nr", "row", "index", "case", "objectid", "fid", "Unnamed: 0", "timestamp")
_REMARKS = ("comment", "comments", "note", "notes", "remarks", "reason", "reasoning", "why")

_STAMP = re.compile(r"\d:\d\d|^\d{4}([-/.])\d\d?\1\d\d?$|^\d\d?([-/.])\d\d?\2\d\d(\d\d)?$")
_QUANTITY = re.compile(r"[$€£¥~<>]? ?[-+]?\d[\d.,/ ]*(%|[$€£¥]| ?[a-z]{1,8}[2²]?)?")
_ANONYMOUS = re.compile(r"an[oóô]n[iy]e?m\w{0,3}|匿名", re.IGNORECASE)
_ADDRESS = re.compile(r"\S+@\S+")
_SAMPLE = 500
_LISTED = 12
_LONGEST_NAME = 40
_SHORTEST_RUN = 4
_PREVIEW_ROWS, _PREVIEW_COLUMNS = 5, 30


@dataclass(frozen=True)
class Role:
    """What a column is for. `name` is its key in `read`, and `parameter` lets a user choose it.

    A `required` role takes a lone candidate. An `asked` one is optional, but is asked for if an
    unused column could fill it. A `named` one is filled only by the user or by a heading.
    """

    name: str
    parameter: str
    headings: tuple[str, ...]
    kind: Kind = "number"
    need: Literal["required", "asked", "named"] = "required"


class Columns:
    """The choices made in one table. `columns[role]` is a role's column, or None."""

    def __init__(self, table: Table) -> None:
        self.table = table
        self.names_are_logins = False
        """Whether `names` gave addresses, login codes or ids, which are not for publishing."""
        self._taken: dict[str, list[int]] = {}

    def __getitem__(self, role: Role) -> int | None:
        return next(iter(self._taken.get(role.name, ())), None)

    def settle(self, said: Mapping[Role, str | None]) -> None:
        """Fill each role, with what the user `said` of it: all that are named, then the others."""
        for role in sorted(said, key=lambda role: said[role] is None):
            self.named(role, said[role])
        for role in said:
            self.choose(role)

    def named(self, role: Role, said: str | None = None) -> int | None:
        """Fill a role by the first two rules alone. `none` declines an optional one."""
        if said is not None:
            declined = role.need != "required" and said.casefold() == "none"
            self.take(role.name, [] if declined else [self.table.require(said, role.parameter)])
        elif role.name not in self._taken:
            found = self._headed(role.headings)
            if role.need == "required":  # An export's own "Duration" is no answer to a question.
                found = [c for c in found if role.kind != "number" or not self._is_own(c)]
            else:
                found = [c for c in found if not self._is_own(c) and any(self.table.columns[c])]
            if len(found) > 1:
                self.ask(role, found)
            if found:
                self.take(role.name, found)
        return self[role]

    def choose(
        self, role: Role, said: str | None = None, *, among: Sequence[int] | None = None
    ) -> int | None:
        """Fill a role by all four rules. `among` are the columns that could fill it."""
        self.named(role, said)
        if role.name in self._taken or role.need == "named":
            return self[role]
        candidates = self.spare(role.kind) if among is None else among
        if role.need == "required" and among is None and self.table.width == 1:
            candidates = self._free()
        if role.need == "required" and len(candidates) == 1:
            self.take(role.name, candidates)
        elif candidates or role.need == "required":
            self.ask(role, candidates)
        return self[role]

    def take(self, name: str, columns: Sequence[int]) -> None:
        """Record that these columns fill the role `name`."""
        self._taken[name] = list(columns)

    def spare(self, kind: Kind = "any") -> list[int]:
        """The unused columns that could hold `kind`, less those that the third rule sets aside."""
        aside = set(map(key, (*_LOGINS, *_SERIALS, *_REMARKS)))
        return [
            column
            for column in self._free()
            if self._holds(column, kind)
            and key(self.table.heading(column)) not in aside
            and not (self._is_own(column) or self._is_stamp(column) or self._is_running(column))
        ]

    def ask(self, role: Role, candidates: Sequence[int]) -> NoReturn:
        """Refuse the table, with the choices and the parameter that settles it."""
        table = self.table
        choices = [self._choice(column) for column in candidates or self._free()]
        listed, what = some(list(map(str, choices)), _LISTED), role.name.replace("_", " ")
        if not choices:
            raise InputError(f"{table.name} has no column for the {what}", role.parameter)
        doubt = f"the {what} could be" if candidates else f"no column is clearly the {what} among"
        advice = f"pick one with `{role.parameter}`"
        if role.need != "required":
            advice += f', or give `{role.parameter}="none"`'
            choices.append(Choice("none"))
        raise AmbiguousError(f"{table.name}: {doubt} {listed}; {advice}", role.parameter, choices)

    def names(
        self, role: Role, said: str | None = None, *, within: Sequence[int] = ()
    ) -> list[str] | None:
        """Each row's name. `said` may join columns, as `First+Last` does.

        Without a standard heading it is the lone column of short texts that mostly differ (inside
        each group that the columns `within` make), or else an address, a login or an id.
        """
        table = self.table
        if said is not None and "+" in said and table.find(said, role.parameter) is None:
            self.take(
                role.name, [table.require(p.strip(), role.parameter) for p in said.split("+")]
            )
        elif said is not None:
            self.named(role, said)
        elif role.name not in self._taken and (found := self._name_columns(role, within)):
            self.take(role.name, found)
        chosen = self._taken.get(role.name)
        if not chosen:
            return None
        self.names_are_logins = any(map(self._is_login, chosen))
        if len(chosen) == 1:
            return table.columns[chosen[0]]
        parts = zip(*(table.columns[column] for column in chosen), strict=True)
        return [" ".join(filter(None, part)) for part in parts]

    def logins(self) -> list[str] | None:
        """Each row's address or login, which tells apart two people of one name."""
        table = self.table
        found = (c for name in _LOGINS[:-1] for c in table.headed_as(name))
        return next((table.columns[c] for c in found if self._tells_who(c)), None)

    def reading(self, rejected: Iterable[Rejected] = (), **facts: Any) -> Reading:
        """How the table was read. `rejected` rows join those that were set aside."""
        table = self.table
        headings = {name: list(map(table.heading, taken)) for name, taken in self._taken.items()}
        chosen = {
            name: listed if len(listed) > 1 else next(iter(listed), None)
            for name, listed in headings.items()
        }
        numbers = (c for c in self._free() if self._holds(c, "number") and not self._is_own(c))
        further = {
            "sheet": table.sheet,
            "layout": table.export and table.export.name,
            "unused": [table.heading(column) for column in numbers if not self._is_stamp(column)],
        }
        facts = chosen | facts | {name: fact for name, fact in further.items() if fact}
        left_out = [*table.set_aside, *rejected]
        return Reading(facts, left_out, file=table.name, path=table.path, preview=self._preview())

    def _preview(self) -> Preview:
        table = self.table
        roles = {column: name for name, taken in self._taken.items() for column in taken}
        by_use = sorted(range(table.width), key=lambda column: column not in roles)
        shown = sorted(by_use[:_PREVIEW_COLUMNS])
        tops = (table.columns[column][:_PREVIEW_ROWS] for column in shown)
        return Preview(
            table.name,
            header=tuple(table.heading(column)[:200] for column in shown),
            roles=tuple(roles.get(column, "") for column in shown),
            rows=tuple(
                tuple(cell[:_LONGEST_NAME] for cell in row) for row in zip(*tops, strict=True)
            ),
        )

    def _name_columns(self, role: Role, within: Sequence[int]) -> list[int]:
        def filled(headings: Sequence[str]) -> list[int]:
            found = [c for c in self._headed(headings) if self._tells_who(c)]
            return [column for column in found if not self._is_own(column)] or found

        first, last, whole = filled(FIRST_NAMES), filled(LAST_NAMES), filled(role.headings)
        whole = [column for column in whole if column not in first + last]
        if first and not last:  # Beside a first name, "Name" is the last.
            last = [column for column in whole if key(self.table.heading(column)) == "name"]
        if len(first) == len(last) == 1:
            return first + last
        logins = [c for name in _LOGINS for c in filled([name]) if not self._is_running(c)]
        texts = [c for c in self.spare("text") if self._could_be_names(c, within)]
        logins += [column for column in texts if self._is_login(column)]
        texts = [column for column in texts if column not in logins]
        addresses = [column for column in logins if self._holds(column, "text")]
        candidates = whole or first + last or (texts + addresses[:1] if texts else logins[:1])
        if len(candidates) > 1 or (not candidates and role.need == "required"):
            self.ask(role, candidates)
        return candidates

    def _could_be_names(self, column: int, within: Sequence[int]) -> bool:
        rows = zip(*(self.table.columns[c][:_SAMPLE] for c in (column, *within)), strict=True)
        names = {row for row in rows if 0 < len(row[0]) <= _LONGEST_NAME}
        if within and len({row[0] for row in names}) == 1:
            return False
        return 2 * sum(not is_numberish(row[0]) for row in names) > min(len(self.table), _SAMPLE)

    def _free(self) -> list[int]:
        """The unused columns. One that repeats another, heading and all, does not count."""
        table, first = self.table, dict[str, int]()
        used = {column for taken in self._taken.values() for column in taken}
        twins = [first.setdefault(table.heading(c), c) for c in range(table.width)]
        return [
            column
            for column, twin in enumerate(twins)
            if column not in used
            and (twin == column or table.columns[twin] != table.columns[column])
        ]

    def _headed(self, headings: Sequence[str]) -> list[int]:
        keys = set(map(key, headings))
        return [column for column in self._free() if key(self.table.heading(column)) in keys]

    def _choice(self, column: int) -> Choice:
        heading = self.table.heading(column)
        shared = len(self.table.headed_as(heading)) > 1
        examples = tuple(dict.fromkeys(self._samples[column]))[:3]
        return Choice(f"column {column + 1}" if shared else heading, examples)

    @cached_property
    def _samples(self) -> list[list[str]]:
        """Some filled cells of each column, from all along it."""
        step = len(self.table) // _SAMPLE + 1
        return [list(filter(None, cells[::step])) for cells in self.table.columns]

    def _holds(self, column: int, kind: Kind) -> bool:
        """A few numbers among blanks, stars or units make a column that could be numbers."""
        cells = self._samples[column]
        if kind == "any" or not cells:
            return bool(cells)
        numbers = sum(bool(_QUANTITY.fullmatch(cell[:100]) or readings(cell)) for cell in cells)
        return 10 * numbers >= len(cells) if kind == "number" else 2 * numbers <= len(cells)

    def _is_own(self, column: int) -> bool:
        export = self.table.export
        return export is not None and export.keeps(self.table.heading(column))

    def _is_stamp(self, column: int) -> bool:
        cells = self._samples[column]
        return 2 * sum(bool(_STAMP.search(cell[:_LONGEST_NAME])) for cell in cells) > len(cells)

    def _is_running(self, column: int) -> bool:
        """Whether the cells run 1, 2, 3… or 0, 1, 2…, for long enough to be no accident."""
        cells, heading = self.table.columns[column][:_SAMPLE], self.table.heading(column)
        runs = ([str(start + i) for i in range(len(cells))] for start in (0, 1))
        return (len(cells) >= _SHORTEST_RUN or key(heading) in ("", "id")) and cells in runs

    def _tells_who(self, column: int) -> bool:
        """Whether any cell says more than Microsoft Forms's "anonymous", in whatever language."""
        return not all(map(_ANONYMOUS.fullmatch, self._samples[column]))

    def _is_login(self, column: int) -> bool:
        cells = self._samples[column]
        addresses = sum(bool(_ADDRESS.fullmatch(cell[:300])) for cell in cells)
        return key(self.table.heading(column)) in map(key, _LOGINS) or 2 * addresses > len(cells)
