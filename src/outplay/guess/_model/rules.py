"""The vocabulary of the game.

Everyone names a number from `low` to `high`. The target is `factor` times the mean of all
guesses, one's own included. The guesses nearest to it, on either side, split the prize.
"""

from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from typing import TypeAlias

from outplay.core.errors import InputError
from outplay.core.numbers import Number, as_fraction, as_whole
from outplay.guess._model import limits

Exact: TypeAlias = int | Decimal | Fraction

TWO_THIRDS = Fraction(2, 3)
EQUILIBRIUM = "equilibrium"  # The level of those who reason without end.


@dataclass(frozen=True)
class Rules:
    low: Fraction
    high: Fraction
    factor: Fraction

    @classmethod
    def of(cls, low: Number, high: Number, factor: Number, *, whole: bool = False) -> "Rules":
        """Checked rules. A game on `whole` numbers has whole ends, which may be equal."""
        read = as_whole if whole else as_fraction
        least, most = Fraction(read(low, "low")), Fraction(read(high, "high"))
        limits.RANGE.enforce(int(abs(least)), "low")
        limits.RANGE.enforce(int(abs(most)), "high")
        if least > most or (not whole and not float(most) - float(least) > 1e-100):
            message = f"high ({shown(most)}) must be above low ({shown(least)})"
            raise InputError(message, "high")
        ratio = as_fraction(factor, "factor")
        if ratio <= 0:
            raise InputError(f"factor must be above 0, not {ratio}", "factor")
        limits.FACTOR.enforce(max(ratio.numerator, ratio.denominator), "factor")
        return cls(least, most, ratio)

    @property
    def span(self) -> Fraction:
        return self.high - self.low

    @property
    def middle(self) -> Fraction:
        """What a player who picks at random says on average."""
        return (self.low + self.high) / 2

    @property
    def limit(self) -> Fraction:
        """Where endless reasoning from the middle ends."""
        if self.factor == 1 or self.middle == 0:
            return self.middle
        if self.factor < 1:
            return self.clamp(Fraction(0))
        return self.high if self.middle > 0 else self.low

    @property
    def has_levels(self) -> bool:
        """Whether reasoning moves a guess at all."""
        return float(self.level_guess(1)) != float(self.middle)

    def require_levels(self) -> None:
        if not self.has_levels:
            cause = "a range centred on 0" if self.middle == 0 else "a factor of 1"
            message = f"with {cause} every level of reasoning says the same, so none can be told"
            raise InputError(message, "low" if self.middle == 0 else "factor")

    def clamp(self, number: Fraction) -> Fraction:
        return min(max(number, self.low), self.high)

    def level_guess(self, level: int) -> Fraction:
        """What a player says after `level` steps of reasoning from the middle."""
        return self.clamp(self.middle * self.factor**level)

    def __str__(self) -> str:
        return f"{shown(self.low)} to {shown(self.high)}"


def shown(number: Exact | float, digits: int = 4) -> str:
    """A number for people: whole numbers in full, others to at least `digits` digits."""
    if number == int(number):
        return f"{int(number):,}"
    if abs(number) >= 10 ** (digits - 2):
        return f"{float(number):,.2f}"
    return f"{float(number):.{digits}g}"


def shown_guess(guess: Exact) -> str:
    """A guess with every digit that a player is likely to have typed."""
    return f"{int(guess):,}" if guess == int(guess) else f"{float(guess):,.15g}"
