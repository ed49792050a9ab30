"""The arrays of a proof as text in JSON: little-endian, compressed by zlib, in base64."""

import base64
import logging
import zlib
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from outplay.core.arrays import Array
from outplay.core.errors import InputError, Limit

PROOF_BYTES = Limit("bytes in an array of a proof, unpacked", 400_000_000)

_LOG = logging.getLogger("outplay")


def pack(values: Array) -> str:
    """The items of an array in row order. Its type and shape are the caller's to know."""
    data = np.ascontiguousarray(values, values.dtype.newbyteorder("<")).tobytes()
    return base64.b64encode(zlib.compress(data, 3)).decode("ascii")


def unpack(text: str, dtype: DTypeLike, place: str, most: int = PROOF_BYTES.most) -> Array:
    """What `pack` was given, flat and read-only. Past `most` items, the unpacking stops."""
    kind, stream = np.dtype(dtype).newbyteorder("<"), zlib.decompressobj()
    room = min(most * kind.itemsize, PROOF_BYTES.most)
    try:
        data = stream.decompress(base64.b64decode(text, validate=True), room + 1)
    except (ValueError, zlib.error):
        raise InputError(f"{place}: the proof is damaged") from None
    if len(data) > room:
        raise Limit("bytes in the proof, unpacked", room).passed(place=place)
    if not stream.eof or stream.unused_data or len(data) % kind.itemsize:
        raise InputError(f"{place}: the proof is truncated or damaged")
    return np.frombuffer(data, kind)


def omitted(why: str) -> Mapping[str, Any]:
    """What a saved file holds in place of a proof that is too large to keep. It is said, too."""
    _LOG.warning("the file holds no proof, since %s", why)
    return {"proof_omitted": why}
