import base64
import zlib

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from outplay import InputError, LimitError
from outplay.files.packing import pack, unpack


@given(st.lists(st.integers(-(2**31), 2**31 - 1)), st.integers(1, 30))
def test_fuzz_an_array_comes_back_whole_or_not_at_all(values, cut):
    text = pack(np.array(values, ">i4"))
    assert unpack(text, np.int32, "f").tolist() == values
    with pytest.raises(InputError, match="f: the proof is"):
        unpack(text[:-cut], np.int32, "f")


def test_what_unpacks_past_its_cap_is_refused():
    with pytest.raises(LimitError, match="the limit is 800"):
        unpack(base64.b64encode(zlib.compress(bytes(10**7))).decode(), np.int64, "f", 100)
