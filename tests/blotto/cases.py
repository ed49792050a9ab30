"""Contests for the tests."""

from dataclasses import dataclass

import numpy as np
from hypothesis import strategies as st

from outplay.blotto.io import read_field
from outplay.files.source import Source
from tests.naive import blotto as naive


@dataclass
class Contest:
    soldiers: int
    worths: list
    field: list
    weights: list

    @property
    def rules(self):
        return {"soldiers": self.soldiers, "castles": self.worths}

    @property
    def everything(self):
        return naive.deployments(self.soldiers, len(self.worths))


@st.composite
def contests(draw, wide=True):
    """Small enough to try everything. `wide` adds worths too large for narrow integers."""
    soldiers = draw(st.sampled_from([12, 9, 14, 5, 1, 0]))
    castles = draw(st.sampled_from([4, 3, 5, 2, 1]))
    soldiers = min(soldiers, 9) if castles == 5 else soldiers
    worths = draw(st.lists(st.integers(0, 25), min_size=castles, max_size=castles))
    if wide and draw(st.integers(0, 3)) == 3:
        worths = [worth * 10**15 + draw(st.integers(0, 2)) for worth in worths]
    random = np.random.default_rng(draw(st.integers(0, 999)))
    entries = draw(st.sampled_from([20, 7, 45, 2, 1]))
    field = [tuple(entry) for entry in random_field(entries, castles, soldiers, random).tolist()]
    weights = random.integers(1, draw(st.sampled_from([2, 9])), entries).tolist()
    return Contest(soldiers, worths, field, weights)


def random_field(entries, castles, soldiers, random=None):
    random = random or np.random.default_rng(1)
    return random.multinomial(soldiers, random.dirichlet(np.ones(castles), entries))


def field_of(text, weighted=False, **options):
    return read_field(Source.from_text(text), weighted=weighted, **options)


def real_contest(data, number):
    return read_field(data / "blotto" / f"round-{number}.csv")
