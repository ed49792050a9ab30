"""The shape of a route's answer for OpenAPI, derived from the type of its result."""

import operator
from collections.abc import Mapping, Sequence
from dataclasses import fields, is_dataclass
from decimal import Decimal
from fractions import Fraction
from functools import cache, reduce
from types import NoneType, UnionType
from typing import Any, Literal, TypeVar, Union, get_args, get_origin

import numpy as np
from pydantic import BaseModel, ConfigDict, Field, create_model

from outplay.errors import Choice
from outplay.io import Rejected
from outplay.web.searches import STREAM


class Answer(BaseModel):
    """What the command prints with --json."""

    model_config = ConfigDict(extra="allow")

    format: int
    command: str
    seconds: float
    read: dict[str, Any] = Field(description="How the files were read.")
    read_lines: list[str] = Field([], description="How the files were read, in words.")
    previews: list[dict[str, Any]] = Field([], description="The top of each table, as read.")
    answer_id: str | None = Field(None, description="For the routes under /api/answers.")
    rejected: list[Rejected] = Field(description="Rows left out; with `file`, if of several files.")


class Refusal(BaseModel):
    error: str = Field(description="The cause and the place. Parameters stand in backticks.")
    field: str | None = Field(description="The request's key that is at fault.")
    status: int
    parameter: str | None = Field(None, description="The key, or the file's, that takes a choice.")
    choices: list[Choice] = Field([], description="If the input can be read in several ways.")


def gives(result: type | str, *others: type, search: bool = False, **keys: Any) -> dict[str, Any]:
    """A route's description of its answer: `@router.post("/reply", **gives(Reply))`.

    `result` is the type of the result, or a name for an answer that has only `keys`. The route
    may give any of the `others` instead. `keys` are the types of what the route adds, or of what
    `to_dict` adds or changes. A `search` can be streamed and stopped.
    """
    keys |= {"stopped": bool} if search else {}
    models = [_answer_model(kind, keys) for kind in (result, *others)]
    stream: dict[str, Any] = {"content": {STREAM: {}}} if search else {}
    return {"response_model": reduce(operator.or_, models), "responses": {200: stream}}


def _answer_model(result: type | str, keys: Mapping[str, Any]) -> type[BaseModel]:
    if isinstance(result, str):
        return _model(result, None, keys, Answer)
    exact = {"exact": str | None} if hasattr(result, "exact") else {}
    kinds = {**_field_types(result), **exact, **keys}
    return _model(f"{_name(result)}Answer", result.__doc__, kinds, Answer)


@cache
def _record_model(record: type) -> type[BaseModel]:
    return _model(_name(record), record.__doc__, _field_types(record), BaseModel)


def _model(
    name: str, about: str | None, kinds: Mapping[str, Any], base: type[BaseModel]
) -> type[BaseModel]:
    """No key is required, since `to_dict` leaves out those that do not apply."""
    described: dict[str, Any] = {
        f"key_{key}": (_as_json(kind), Field(None, alias=key))  # A key may be a method's name.
        for key, kind in kinds.items()
        if key not in base.model_fields
    }
    summary = (about or "").strip().partition("\n\n")[0]
    return create_model(name, __base__=base, __doc__=summary, **described)


def _name(record: type) -> str:
    """Such as `VoronoiReply`: several games have a `Reply`."""
    package = record.__module__.removeprefix("outplay.").partition(".")[0]
    return package.title() + record.__name__


def _field_types(record: type) -> dict[str, Any]:
    if is_dataclass(record):
        return {field.name: field.type for field in fields(record) if field.name[0] != "_"}
    return dict(record.__annotations__)


def _as_json(kind: Any) -> Any:
    """The type of what `to_dict` makes of a value of this type."""
    origin, parts = get_origin(kind) or kind, get_args(kind)
    if origin in (Union, UnionType):
        return reduce(operator.or_, map(_as_json, parts))
    if origin in (Literal, NoneType, bool, int, str):
        return kind
    if origin in (float, Fraction, Decimal) or isinstance(kind, TypeVar):
        return float | None  # JSON has no infinities.
    if not isinstance(origin, type):
        return Any
    if issubclass(origin, BaseModel):
        return kind
    if issubclass(origin, Mapping):
        return dict[str, _as_json(parts[1]) if parts else Any]  # type: ignore[misc]
    if is_dataclass(origin) or hasattr(origin, "_asdict"):
        own_form = "to_dict" in vars(origin)
        return Any if own_form else _record_model(origin)  # type: ignore[arg-type]
    if origin is tuple and parts and Ellipsis not in parts:
        return tuple[*map(_as_json, parts)]  # type: ignore[misc]
    if issubclass(origin, Sequence):
        return list[_as_json(parts[0]) if parts else Any]  # type: ignore[misc]
    return list[Any] if origin is np.ndarray else Any
