"""Errors as HTTP answers: `{"error": the cause and the place, "field": the input at fault}`."""

import json
from dataclasses import asdict
from typing import Any

from starlette.responses import Response

from outplay import AmbiguousError, InputError, LimitError, OutplayError
from outplay.errors import explain


class Unauthorised(OutplayError):
    status = 401


class Forbidden(OutplayError):
    status = 403


class Missing(InputError):
    status = 404


class Conflict(InputError):
    status = 409


class Gone(InputError):
    status = 410


class TooLarge(LimitError):
    status = 413


class Busy(LimitError):
    status = 429


def describe(error: Exception) -> dict[str, Any]:
    """The body of a refusal."""
    body = {
        "error": explain(error),
        "field": getattr(error, "field", None),
        "status": getattr(error, "status", 400),
    }
    if isinstance(error, AmbiguousError):
        body |= {"parameter": error.parameter, "choices": list(map(asdict, error.choices))}
    return body


def refusal(error: Exception) -> Response:
    body = describe(error)
    return Response(json.dumps(body), body["status"], media_type="application/json")
