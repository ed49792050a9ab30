"""The parts of an answer, its status, and its form as plain data."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, fields, is_dataclass
from decimal import Decimal
from fractions import Fraction
from html import escape
from typing import Any, Literal, TypeAlias

Status: TypeAlias = Literal["optimal", "bounded", "heuristic"]

_SHOWN_ITEMS = 12


@dataclass(frozen=True, kw_only=True)
class Record:
    """A part of an answer. Fields that start with an underscore are left out of `to_dict`."""

    def to_dict(self) -> dict[str, Any]:
        """As plain dicts, lists, numbers and text, under the keys of `--json`."""
        return _plain_fields(self)

    def _repr_html_(self) -> str:
        rows = "".join(
            f"<tr><th>{escape(key)}</th><td style='text-align:left'>{_html(value)}</td></tr>"
            for key, value in self.to_dict().items()
        )
        return f"<table><caption>{escape(type(self).__name__)}</caption>{rows}</table>"


def status_of(lower: float | Fraction, upper: float | Fraction, tolerance: float = 0) -> Status:
    """The status that two proven bounds earn."""
    return "optimal" if upper - lower <= tolerance else "bounded"


def plain(value: Any) -> Any:
    """`value` as JSON can hold it. Fractions become numbers; `nan` and infinities, None."""
    if value is None or isinstance(value, str | int):
        return value
    if isinstance(value, Fraction) and value.denominator == 1:
        return value.numerator
    if isinstance(value, float | Fraction | Decimal):
        return float(value) if math.isfinite(value) else None
    if hasattr(value, "to_dict"):
        return plain(value.to_dict())
    if hasattr(value, "tolist"):
        listed = value.tolist()
        whole = hasattr(value, "dtype") and value.dtype.kind in "biu"
        return listed if whole else plain(listed)
    if hasattr(value, "_asdict"):
        return plain(value._asdict())
    if is_dataclass(value):
        return _plain_fields(value)
    if isinstance(value, Mapping):
        return {str(key): plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple | range):
        return [plain(item) for item in value]
    return str(value)


def _plain_fields(record: Any) -> dict[str, Any]:
    names = (each.name for each in fields(record) if not each.name.startswith("_"))
    return {name: plain(getattr(record, name)) for name in names}


def _html(value: Any) -> str:
    if isinstance(value, dict):
        items = [f"{escape(key)}: {_html(value[key])}" for key in list(value)[:_SHOWN_ITEMS]]
    elif isinstance(value, list):
        items = [_html(item) for item in value[:_SHOWN_ITEMS]]
    else:
        return f"{value:.10g}" if isinstance(value, float) else escape(str(value))
    if len(value) > _SHOWN_ITEMS:
        items.append(f"… {len(value):,} in all")
    if isinstance(value, list) and value and isinstance(value[0], dict):
        return "<br>".join(items)
    return f"({', '.join(items)})"
