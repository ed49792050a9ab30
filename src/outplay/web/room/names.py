"""The names that players give themselves."""

import unicodedata

from outplay import InputError
from outplay.text import name_key
from outplay.web.room import limits

_JOINERS = "\u200c\u200d"  # Persian, Indic scripts and emoji need them.
_BLANKS = "\u115f\u1160\u2800\u3164\uffa0"  # Letters and signs that draw nothing.
_UNPRINTABLE = ("Cc", "Cf", "Cs")


def as_name(typed: str) -> str:
    """The name on one line, without what is invisible or would turn the text around it."""
    spaced = " ".join(unicodedata.normalize("NFC", typed).split())
    name = " ".join("".join(filter(_is_kept, spaced)).split())
    limits.NAME_LENGTH.enforce(len(name), "name")
    if not any(unicodedata.category(letter)[0] in "LNPS" for letter in name):
        raise InputError("give a name", "name")
    return name


def identity(name: str) -> str:
    """What two names share if they look the same on the screen, or in a spreadsheet."""
    drawn = (c for c in name if c not in _JOINERS and not "\ufe00" <= c <= "\ufe0f")
    return name_key("".join(drawn)).lstrip("' ")


def _is_kept(letter: str) -> bool:
    unseen = unicodedata.category(letter) in _UNPRINTABLE or letter in _BLANKS
    return letter in _JOINERS or not unseen
