import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from outplay.core.arrays import distinct_rows

SHAPES = st.tuples(st.integers(0, 20), st.integers(1, 12))
WHOLE = arrays(np.int64, SHAPES, elements=st.sampled_from([0, 1, 2, 127, 10**12]))
FLOATS = arrays(float, SHAPES, elements=st.sampled_from([-1.5, 0.0, 0.25, 1e300]))


@given(WHOLE | FLOATS)
def test_distinct_rows_are_those_of_a_sorted_set(rows):
    first, numbers = distinct_rows(rows)
    assert list(map(tuple, rows[first])) == sorted(set(map(tuple, rows)))
    assert (rows[first][numbers] == rows).all()
