"""How much the server may hold for its visitors."""

import os

import psutil
import streamlit as st

from bearing_core.cli.start import LOOPBACK
from bearing_core.errors import DataError

# Features, maps and clusterings take room too, and so does a file while it is being read.
SHARE_OF_MEMORY = 1 / 3
SHARE_OF_A_VISITOR = 1 / 10


class NoRoomError(DataError):
    """More was loaded than may be held. What was there before is untouched."""


def serves_others() -> bool:
    return st.get_option("server.address") not in LOOPBACK


def total_bytes() -> int:
    if gigabytes := os.environ.get("BEARING_LENS_MEMORY_GB"):
        return int(float(gigabytes) * 1e9)
    return int(psutil.virtual_memory().total * SHARE_OF_MEMORY)


def workspace_bytes() -> int:
    return int(total_bytes() * (SHARE_OF_A_VISITOR if serves_others() else 1))


def in_words(n_bytes: int) -> str:
    return f"{n_bytes / 1e9:.1f} GB" if n_bytes >= 1e9 else f"{n_bytes / 1e6:,.1f} MB"
