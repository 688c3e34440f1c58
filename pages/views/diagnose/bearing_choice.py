"""Choosing a bearing: by its number or from a list, by geometry, or by its rates."""

from dataclasses import dataclass, field

import streamlit as st

from bearing_core.bearings import PRESETS, SIZES, FaultOrders, Geometry
from bearing_core.errors import BearingLensError
from bearing_core.projects.own_bearings import NameTakenError, OwnBearings
from bearing_core.recordings.loading.bearing_lists import COLUMNS, LONGEST_NAME, bearings_in
from bearing_core.recordings.metadata.orders import orders_of_bearing
from bearing_core.session.session import Session
from bearing_core.words import counted
from pages.views import current, uploader
from pages.views.text import plain

WAYS = ("Number or name", "Geometry", "Fault frequencies")


@dataclass(frozen=True)
class Choice:
    """The bearing in the form, and a name to keep it by. `refused` if incomplete or impossible."""

    orders: FaultOrders | None = None
    name: str = ""
    refused: bool = False
    replacing: bool = False

    def keep(self) -> None:
        """Add the bearing to the user's list, if it was given a name."""
        if self.orders and self.name.strip():
            try:
                _own().add({self.name: self.orders}, replace=self.replacing)
            except NameTakenError as error:
                raise NameTakenError(f"{error} Choose another name, or tick Replace.") from None


def choose(prefix: str) -> Choice:
    """The controls for a bearing. `prefix` starts every key, so a new one empties the form."""
    way = st.segmented_control(
        "Bearing", WAYS, default=WAYS[0], required=True, key=f"{prefix}-bearing-way"
    )
    fields, outcome = st.container(), st.container()
    name, replacing = "", False
    if way != WAYS[0]:
        name = st.text_input(
            "Keep in my list as",
            max_chars=LONGEST_NAME,
            placeholder="A name, if you will need it again",
            key=f"{prefix}-bearing-name",
        )
        if kept := _own().all().get(name.strip()):
            label = f"Replace the one on my list ({plain(kept.in_words)})"
            replacing = st.checkbox(label, key=f"{prefix}-replace-{name}")
    try:
        with fields:
            orders = dict(zip(WAYS, (_listed, _by_geometry, _by_rates), strict=True))[way](prefix)
    except _IncompleteError as error:
        outcome.caption(str(error))
        return Choice(refused=True)
    except BearingLensError as error:
        outcome.error(plain(error))
        return Choice(refused=True)
    if orders and orders.caveat:
        outcome.caption(f"{orders.caveat} Each is tried. If you have the maker's, give those.")
    elif orders:
        outcome.caption(f"In orders: {orders.in_words}, FTF {orders.cage:.3f}")
    return Choice(orders, name, replacing=replacing)


@dataclass
class _Import:
    """How many bearings the last file added, or those `waiting` because of a `clash` of names."""

    added: int | None = None
    waiting: dict[str, FaultOrders] = field(default_factory=dict)
    clash: str = ""


class _IncompleteError(Exception):
    """Some of a bearing's numbers are typed, and not all."""


def _own() -> OwnBearings:
    return OwnBearings(current.session().store.folder)


def _listed(prefix: str) -> FaultOrders | None:
    row = st.container(horizontal=True, vertical_alignment="center")
    with st.expander("Import a list from CSV"):
        _importing(prefix)
    if damage := _own().damage():
        st.warning(plain(damage))
    own = _own().all()
    numbers = [each for each in SIZES if not any(name.startswith(each) for name in PRESETS)]
    name = row.selectbox(
        "Bearing on the list",
        dict.fromkeys([*own, *PRESETS, *numbers]),
        index=None,
        placeholder="Type or choose, as in 6206-2RS",
        accept_new_options=True,
        label_visibility="collapsed",
        key=f"{prefix}-preset",
    )
    if name in own and row.button("Forget", icon=":material/delete:", help="Take it off my list."):
        st.session_state["forgotten bearing"] = name, own[name]
        _own().remove(name)
        st.rerun()
    forgotten = st.session_state.get("forgotten bearing")
    if forgotten and st.button(f"Put {plain(forgotten[0])} back", icon=":material/undo:"):
        _own().add(dict([forgotten]))
        del st.session_state["forgotten bearing"]
        st.rerun()
    return orders_of_bearing(name, own) if name else None


def _importing(prefix: str) -> None:
    st.caption(COLUMNS)
    outcome: _Import = st.session_state.setdefault(f"{prefix}-imported", _Import())

    def take(session: Session, files: list[tuple[str, bytes]]) -> None:
        outcome.added, outcome.waiting = None, {}
        for name, content in files:
            found = bearings_in(content, name)
            try:
                OwnBearings(session.store.folder).add(found)
                outcome.added = len(found)
            except NameTakenError as error:
                outcome.waiting, outcome.clash = found, str(error)

    def settle(replace: bool) -> None:
        kept = {} if replace else _own().all()
        new = {name: each for name, each in outcome.waiting.items() if name not in kept}
        _own().add(new, replace=replace)
        outcome.added, outcome.waiting = len(new), {}

    uploader.show(
        "bearings",
        "A table of bearings",
        take,
        type=["csv", "txt"],
        max_upload_size=5,
        label_visibility="collapsed",
    )
    if outcome.waiting:
        st.warning(f"{plain(outcome.clash)} Nothing has been added yet.")
        with st.container(horizontal=True):
            st.button("Keep mine, and add the rest", on_click=settle, args=(False,))
            st.button("Replace mine", on_click=settle, args=(True,))
    elif outcome.added is not None:
        st.success(f"Added {counted(outcome.added, 'bearing')} to your list.")


def _by_geometry(prefix: str) -> FaultOrders | None:
    with st.container(horizontal=True):
        sizes = [_number(prefix, label) for label in ("Balls", "Ball diameter", "Pitch diameter")]
        angle = _number(prefix, "Contact angle (°)", placeholder="0")
    given = _all_of(sizes, "Give all three, with both diameters in one unit.")
    return Geometry(*given, angle or 0.0).orders if given else None  # type: ignore[arg-type,call-arg]


def _by_rates(prefix: str) -> FaultOrders | None:
    with st.container(horizontal=True, gap="large"):
        unit = _switch(prefix, "Unit", ("Orders", "Hertz"))
        spin = _switch(prefix, "The ball's rate", ("BSF", "2 × BSF"))
    with st.container(horizontal=True):
        rates = [_number(prefix, "BPFO (outer)"), _number(prefix, "BPFI (inner)")]
        rates.append(_number(prefix, f"{spin} (ball)", key="ball"))
        rates += [_number(prefix, "At rpm")] if unit == "Hertz" else []
    if not (given := _all_of(rates, "Give all of these, as the maker's table names them.")):
        return None
    outer, inner, ball, *rpm = given
    ball *= 2 if spin == "BSF" else 1
    return (
        FaultOrders.from_hertz(inner, outer, ball, *rpm) if rpm else FaultOrders(inner, outer, ball)
    )


def _switch(prefix: str, label: str, options: tuple[str, str]) -> str | None:
    return st.radio(label, options, horizontal=True, key=f"{prefix}-{label}")


def _number(prefix: str, label: str, key: str = "", placeholder: str = "") -> float | None:
    return st.number_input(
        label,
        value=None,
        format="%g",
        placeholder=placeholder,
        key=f"{prefix}-{key or label}",
        width=112,
    )


def _all_of(numbers: list[float | None], hint: str) -> list[float]:
    given = [number for number in numbers if number is not None]
    if 0 < len(given) < len(numbers):
        raise _IncompleteError(hint)
    return given
