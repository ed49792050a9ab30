"""The labels that part a sheet's guesses into contests: rounds, sections, groups."""

import re
from collections.abc import Iterable

ROUND_HEADINGS = ("round", "round number", "period")

_NUMBERED = re.compile(r"[^\d-]*(-?\d{1,15}(?:\.\d+)?)\D*")


def is_round(heading: str) -> bool:
    return heading.strip().casefold().replace("_", " ") in ROUND_HEADINGS


def ranks(labels: Iterable[str]) -> dict[str, int]:
    """Each label's place: by its number if all are numbered alike, or else as they come."""
    different = list(dict.fromkeys(labels))
    numbers = {label: match[1] for label in different if (match := _NUMBERED.fullmatch(label))}
    words = {label.replace(number, "") for label, number in numbers.items()}
    if len(numbers) == len(different) and len(words) == 1:
        different.sort(key=lambda label: float(numbers[label]))
    return {label: place for place, label in enumerate(different)}
