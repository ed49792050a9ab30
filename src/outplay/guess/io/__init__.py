"""Reading a class's sheet, and writing its numbers for people."""

from outplay.guess._model.guesses import Guesses
from outplay.guess._model.rules import shown, shown_guess
from outplay.guess.io._read import GuessesLike, as_guesses, read_guesses
from outplay.guess.io._stated import rules_heading

__all__ = [
    "Guesses",
    "GuessesLike",
    "as_guesses",
    "read_guesses",
    "rules_heading",
    "shown",
    "shown_guess",
]
