"""JSON with arrays as raw bytes. `assets/live/api.js` reads it."""

import base64
import json
from typing import Any

import numpy as np


def packed(values: Any, dtype: str) -> dict[str, str]:
    """An array as little-endian bytes in base64, with its type."""
    data = np.ascontiguousarray(values, dtype=np.dtype(dtype).newbyteorder("<"))
    return {"dtype": dtype, "bytes": base64.b64encode(data.tobytes()).decode()}


def shades(values: Any) -> dict[str, str]:
    """Values from 0 to 1, packed as one byte each."""
    return packed(np.rint(np.multiply(values, 255)), "uint8")


def to_json(payload: Any) -> str:
    return json.dumps(payload, default=lambda value: value.tolist(), allow_nan=False)
