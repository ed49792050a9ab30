"""A value in a JSON file, read with errors that name its place."""

import json
import math
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, NoReturn

from outplay.core.errors import InputError, quoted
from outplay.core.numbers import as_fraction


@dataclass(frozen=True)
class Node:
    """A value in a JSON file that knows its place: `document["problem"]["players"].whole(1)`."""

    value: Any
    file: str
    path: str = ""

    @property
    def place(self) -> str:
        return f"{self.file}, at {self.path}" if self.path else self.file

    def fail(self, cause: str) -> NoReturn:
        raise InputError(f"{self.place}: {cause}")

    def __contains__(self, key: str) -> bool:
        """Whether this is an object in which `key` is present and not null."""
        return isinstance(self.value, dict) and self.value.get(key) is not None

    def __getitem__(self, key: str) -> "Node":
        self._expect(dict, "an object")
        if key not in self.value:
            self.fail(f"{quoted(key)} is missing")
        return Node(self.value[key], self.file, f"{self.path}.{key}".lstrip("."))

    def get(self, key: str, default: Any = None) -> "Node":
        """As `self[key]`, with `default` in place of a missing or null value."""
        self._expect(dict, "an object")
        return self[key] if key in self else Node(default, self.file, self.path)

    def items(self, length: int | None = None) -> list["Node"]:
        """The items of a list."""
        self._expect(list, "a list")
        if length is not None and len(self.value) != length:
            self.fail(f"expected {length} items, found {len(self.value)}")
        return [Node(item, self.file, f"{self.path}[{i}]") for i, item in enumerate(self.value)]

    def entries(self) -> dict[str, "Node"]:
        """The members of an object."""
        self._expect(dict, "an object")
        return {key: self[key] for key in self.value}

    def text(self, *choices: str) -> str:
        self._expect(str, "text")
        if choices and self.value not in choices:
            self.fail(f"expected {' or '.join(choices)}, found {quoted(self.value)}")
        return str(self.value)

    def flag(self) -> bool:
        self._expect(bool, "true or false")
        return bool(self.value)

    def whole(self, least: float = -math.inf, most: float = math.inf) -> int:
        number = self.fraction(least, most)
        if number.denominator != 1:
            self.fail(f"expected a whole number, found {quoted(self.value)}")
        return number.numerator

    def number(self, least: float = -1e308, most: float = 1e308) -> float:
        return float(self.fraction(least, most))

    def fraction(self, least: float = -math.inf, most: float = math.inf) -> Fraction:
        """A number, or text such as "38/81", exactly."""
        try:
            number = as_fraction(self.value, "value")
        except InputError:
            self.fail(f"expected a number, found {quoted(self.value)}")
        if not least <= number <= most:
            self.fail(f"{quoted(self.value)} is outside {least:g} to {most:g}")
        return number

    def array(self, shape: tuple[int | None, ...], *, whole: bool = False) -> Any:
        """Nested lists of finite numbers as a NumPy array. None in `shape` is any length."""
        import numpy as np

        kind, dtype = ("whole numbers", np.int64) if whole else ("numbers", np.float64)
        lists = " lists of".join(f" {length}" if length else "" for length in shape)
        wanted = f"expected a list of{lists} {kind}"
        self._expect(list, "a list")
        if not self.value and not shape[0]:
            return np.zeros([n or 0 for n in shape], dtype)
        cells = np.array(self.value, dtype=object) if _is_regular(self.value, shape) else None
        if cells is None or not set(map(type, cells.flat)) <= ({int} if whole else {int, float}):
            self.fail(wanted)
        try:
            found = cells.astype(dtype)
        except OverflowError:
            self.fail("a number is too large")
        if not np.isfinite(found).all():
            self.fail(wanted)
        return found

    def _expect(self, kind: type, name: str) -> None:
        if not isinstance(self.value, kind):
            self.fail(f"expected {name}, found {quoted(json.dumps(self.value))}")


def _is_regular(value: Any, shape: tuple[int | None, ...]) -> bool:
    level = [value]
    for length in shape:
        lengths = {len(item) if isinstance(item, list) else -1 for item in level}
        if len(lengths) != 1 or -1 in lengths or (length is not None and length not in lengths):
            return False
        level = [inner for item in level for inner in item]
    return not any(isinstance(item, list) for item in level)
