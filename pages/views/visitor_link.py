"""The link that the owner of a shared server gives to others."""

from urllib.parse import urlsplit

import streamlit as st

from bearing_core.analysis.links import to_query
from bearing_core.server.hosts import LOOPBACK
from pages.views import current

WIDTH = 400


def link_to_page(name: str = "", query: str = "") -> str | None:
    """A page's link for other computers, with any class key, or None if they cannot reach it."""
    users, own = current.users(), st.context.url or ""
    if urlsplit(own).hostname not in (None, *LOOPBACK):
        return users.visitor_link(own, query)
    addresses = users.config.visitor_addresses
    return users.visitor_link(addresses[0] + name, query) if addresses else None


def menu() -> None:
    """The Share menu. Its link is made as it opens, since a drag does not run the page again."""
    users = current.users()
    # The lecturer's settings come from the labels, and would give the count away.
    blind = users.config.blind and users.config.blind.withheld.truth
    query = "" if blind else to_query(current.project().tuning.settings)
    if not (link := link_to_page(query=query)):
        return
    seeing = " Its key shows the recordings that the app was started on." if users.class_key else ""
    popover = st.popover("Share", icon=":material/link:", type="tertiary", on_change="rerun")
    with popover, st.container(width=WIDTH):
        st.caption(
            "This link opens the blind lab, with none of your settings."
            if blind
            else f"This link opens the app with your settings, but not your projects.{seeing}"
        )
        if popover.open:
            st.code(link, language=None, wrap_lines=True)
