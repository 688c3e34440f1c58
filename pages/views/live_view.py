"""The Streamlit component that mounts a JavaScript view on a page."""

from collections.abc import Callable, Mapping
from dataclasses import asdict
from functools import partial
from typing import Any

import streamlit as st

from bearing_core.session.tuning import TuningSession
from bearing_core.storage import ASSETS
from pages.views import figure_saving


def live_view(
    name: str,
    tuning: TuningSession | None,
    *,
    module: str = "tune",
    on: Mapping[str, Callable[[Any], object]] | None = None,
    **options: Any,
) -> Any:
    """Show a module from `assets/live`, which receives `options`.

    The page reruns once a result has settled, and after each event that `on` has a handler for.
    """
    component = st.components.v2.component(
        "live_view",
        js=(ASSETS / "live" / "mount.js").read_text(encoding="utf-8"),
        css=(ASSETS / "live" / "live.css").read_text(encoding="utf-8"),
    )
    key, handlers = f"live-{name}", on or {}

    def handle(event: str) -> None:
        # An event can arrive after its view has left the page.
        if (value := st.session_state.get(key, {}).get(event)) is not None:
            handlers[event](value)

    callbacks: dict[str, Any] = {f"on_{event}_change": partial(handle, event) for event in handlers}
    if tuning:
        options["figureStyle"] = asdict(figure_saving.style())
    return component(
        key=key,
        data={"board": name, "module": module, "revision": tuning and tuning.revision, **options},
        on_settled_change=lambda: None,
        **callbacks,
    )
