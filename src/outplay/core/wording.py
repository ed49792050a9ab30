"""Counts and lists in words."""

from collections.abc import Sequence


def counted(count: int, noun: str, plural: str = "") -> str:
    """`1 entry`, or `1,200 entries`."""
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def some(items: Sequence[str], most: int) -> str:
    """The first `most` items, and how many more there are."""
    more = f" and {len(items) - most:,} more" if len(items) > most else ""
    return ", ".join(items[:most]) + more
