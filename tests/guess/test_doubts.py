"""A number whose decimal mark is in doubt."""

import pytest

from outplay import AmbiguousError, Source, guess


def sheet(*cells):
    rows = "".join(f'p{k},"{cell}"\n' for k, cell in enumerate([20, 30, 40, *cells]))
    return Source.from_text("name,guess\n" + rows)


@pytest.mark.parametrize(("cell", "low"), [("1,000", 10), ("150,000", None)])
def test_one_that_is_out_of_range_either_way_is_left_out(cell, low):
    found = guess.score(sheet(cell), low=low)
    assert (found.mean, [fault.row for fault in found.rejected]) == (30, [5])


def test_one_that_could_count_is_asked_about():
    with pytest.raises(AmbiguousError, match="row 6: '1,000' could be"):
        guess.score(sheet("150,000", "1,000"))


def test_many_raise_the_question_of_the_range():
    with pytest.raises(AmbiguousError, match="Give the contest's range"):
        guess.score(sheet("150,000", "250,000"))
