"""Putting the live view on a page."""

from typing import Any

import streamlit as st

from pages.parts.board import Board
from pages.parts.server import ASSETS


def live_view(
    name: str,
    board: Board | None,
    *,
    module: str = "tune",
    **options: Any,
) -> Any:
    """Show the board called `name` with a module from `assets/live`, which receives `options`.

    The page reruns once a result has settled. `.window` of the return value is the row of a
    window that was just clicked.
    """
    component = st.components.v2.component(
        "live_view",
        js=(ASSETS / "live" / "mount.js").read_text(encoding="utf-8"),
        css=(ASSETS / "live" / "live.css").read_text(encoding="utf-8"),
    )
    return component(
        key=f"live-{name}",
        data={"board": name, "module": module, "revision": board and board.revision, **options},
        on_settled_change=lambda: None,
        on_window_change=lambda: None,
    )
