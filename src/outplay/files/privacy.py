"""What of a player's name may be shown to the class: never an address or a login code."""

import re
from collections.abc import Sequence

_LOGIN_WORDS = re.compile(
    r"\b(e?mail|log ?in|user( ?name)?|account|(pass)?code|password|token|pin|\w*id)\b",
    re.IGNORECASE,
)
_ADDRESS = re.compile(r"\S*\s*[@\uff20]\s*\S+\.\S+|\S+[@\uff20]\S{3,}")
# A student number, or a generated code that goes back and forth between letters and digits.
# What people choose, such as Team7, Agent007, Class2026 and R2D2, is neither.
_CODE = re.compile(
    r"\W*(?:[a-z]{0,2}\d{5,}[a-z]?|\S*\d{7}\S*|(?=\w{7})\w*\d[a-z]+\d+[a-z]+\d\w*)\W*",
    re.IGNORECASE,
)
_LONGEST_NAME = 200


class Login(str):
    """A name or a label that the sheet gives as an address, an account or a code."""

    __slots__ = ()


def marked(heading: str, cells: list[str]) -> list[str]:
    """The cells of a column, each a `Login` if the heading hints at that.

    A hint is enough here, since it decides only what a report withholds.
    """
    words = re.sub(r"[\W_]+", " ", heading)
    return list(map(Login, cells)) if _LOGIN_WORDS.search(words) else cells


def public_name(name: str) -> str:
    """The name without addresses and codes, wherever they were typed. It may come out empty."""
    if isinstance(name, Login):
        return ""
    words = _ADDRESS.sub(" ", name[:_LONGEST_NAME]).split()
    if len(name) > _LONGEST_NAME:
        words = words[:-1]  # The cut may have fallen inside an address.
    return " ".join(word for word in words if not _CODE.fullmatch(word))


def without_addresses(text: str) -> str:
    """A short message, less any address that it quotes."""
    return _ADDRESS.sub("…", text[: 2 * _LONGEST_NAME])


def public_labels(ordered: Sequence[str]) -> dict[str, str]:
    """What to call each of a column's different labels: itself, or its number if any is private."""
    private = any(isinstance(label, Login) or "@" in label for label in ordered)
    return {label: str(place) if private else label for place, label in enumerate(ordered, 1)}
