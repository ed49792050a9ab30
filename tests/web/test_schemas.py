import json
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal, NamedTuple

import numpy as np
import pytest
from numpy.typing import NDArray
from pydantic import ValidationError

from outplay.io import plain
from outplay.web.exchange import Workbench, gives


class Step(NamedTuple):
    chance: Fraction


@dataclass(frozen=True)
class Found:
    """What was found."""

    status: Literal["optimal", "bounded"]
    upper: float
    site: tuple[float, float] | None
    steps: tuple[Step, ...]
    shares: dict[str, Fraction]
    counts: NDArray[np.int64]
    _board: object


FOUND = Found("bounded", np.inf, (0, 1), (Step(Fraction(1, 3)),), {"a": 1}, np.arange(2), None)
KEYS = {"words": "", "stopped": True, "answer_id": "1"}
ANSWER = Workbench(None, None).document("find", lambda: plain(FOUND) | KEYS)
MODEL = gives(Found, search=True, words=str)["response_model"]


def test_the_schema_has_the_keys_of_the_answer():
    schema = MODEL.model_json_schema()
    assert (set(schema["properties"]), schema["description"]) == (set(ANSWER), "What was found.")
    MODEL.model_validate_json(json.dumps(ANSWER), strict=True)


@pytest.mark.parametrize(
    "wrong",
    [{"status": "x"}, {"site": [1]}, {"steps": [{"chance": "1/3"}]}, {"counts": 1}, {"words": 1}],
)
def test_the_schema_has_their_types(wrong):
    with pytest.raises(ValidationError):
        MODEL.model_validate_json(json.dumps(ANSWER | wrong), strict=True)
