"""Links to the Signal page, and its compact view, for any other page."""

from typing import Any
from urllib.parse import urlencode

import streamlit as st

from bearing_core.api.signal.query import link_to
from bearing_core.recordings import Recording
from pages.views import current
from pages.views.live_view import live_view

PAGE, ICON = "pages/signal.py", ":material/ssid_chart:"
Span = tuple[float, float]


def query(
    recording: Recording | None,
    *,
    channel: str | None = None,
    time_s: Span | None = None,
    band_hz: Span | None = None,
    **view: str,
) -> dict[str, str]:
    """The query of a link. `band_hz` is the demodulation band, and `view` any other part."""
    spans = {"time": time_s, "band": band_hz}
    written = {name: f"{span[0]:.10g},{span[1]:.10g}" for name, span in spans.items() if span}
    named = {"recording": recording and link_to(recording), "channel": channel}
    return {name: text for name, text in named.items() if text} | written | view


def address(recording: Recording | None, **view: Any) -> str:
    """A link's address, relative so that it holds under any base path."""
    return f"signal?{urlencode(query(recording, **view), safe=',')}"


def column() -> Any:
    """The `column_config` of a table's column of addresses."""
    about = "See and hear this recording, in a new tab."
    return st.column_config.LinkColumn(
        "Signal", display_text=ICON, width=62, help=about, disabled=True
    )


def button(recording: Recording | None, label: str = "Open on Signal", **view: Any) -> None:
    st.page_link(PAGE, label=label, icon=ICON, query_params=query(recording, **view))


def compact(recording: Recording | None = None, **subject: Any) -> None:
    """The compact view of a recording's `channel`, or of a `window` by its row. One to a page."""
    tuning, link = current.project().tuning, recording and link_to(recording)
    live_view("compact", tuning, module="../signal/embedded", recording=link, **subject)
