"""The table of what was read, with its metadata open to editing, one by one or in bulk."""

import weakref
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from bearing_core.bearings import PRESETS, FaultOrders
from bearing_core.export.spreadsheets import csv_bytes
from bearing_core.projects.edits import Edits
from bearing_core.projects.own_bearings import OwnBearings
from bearing_core.projects.proposals import proposed_edits
from bearing_core.projects.recording_set import RecordingSet
from bearing_core.recordings import Recording
from bearing_core.recordings.metadata.fields import FIELDS, GROUPING_FIELDS, MetadataField
from bearing_core.recordings.metadata.names import names_a_state
from bearing_core.recordings.metadata.orders import (
    in_cell,
    orders_in,
    orders_of_bearing,
    presets_called,
)
from bearing_core.words import counted, listed
from pages.views import current, signal_link
from pages.views.notices import noticed
from pages.views.text import plain

ROW_HEIGHT, MOST_ROWS = 28, 13
DECLINED = "declined proposals"
EDITABLE = tuple(each.name for each in FIELDS if each.editable)
LABELS_HINT = " Or drop a CSV above, with the columns `file` and any of `label`, `fs`, `rpm`."
_SAME = "Leave as it is"
_BASIC = [each for each in FIELDS if each.basic]
_OPTIONAL = [each for each in FIELDS if not each.basic]
_PRESET_NAMES = {geometry.orders: name.partition(" (")[0] for name, geometry in PRESETS.items()}


def _column(field: MetadataField) -> Any:
    title, fixed = field.title, not field.editable
    if field.kind == "number":
        return st.column_config.NumberColumn(
            title, help=field.help, disabled=fixed, format="localized", min_value=0
        )
    return st.column_config.TextColumn(title, help=field.help, disabled=fixed, max_chars=100)


_COLUMNS = {
    "ticked": st.column_config.CheckboxColumn(
        "", width=40, pinned=True, help="Tick to edit or remove several"
    ),
    "file": st.column_config.TextColumn("File", disabled=True),
    **{each.name: _column(each) for each in _BASIC},
    "signal": signal_link.column(),
    "held_out": st.column_config.CheckboxColumn(
        "Held out", help="Left out of the fit, and compared with it on Diagnose"
    ),
    **{each.name: _column(each) for each in _OPTIONAL},
    "seconds": st.column_config.NumberColumn("Length", format="%.3g s", disabled=True),
    "channels": st.column_config.TextColumn("Channels", disabled=True),
}


def show_proposals() -> None:
    project = current.project()
    declined = set(project.preferences.get(DECLINED, ()))
    proposed = proposed_edits(current.files())
    changes = {name: values for name, values in proposed.items() if name not in declined}
    if not changes:
        return
    labels = sorted({values["label"] for values in changes.values() if "label" in values})
    speeds = sorted({values["rpm"] for values in changes.values() if "rpm" in values})
    found = [f"the labels **{plain(listed(labels, 8))}**"] * bool(labels)
    found += [f"**{plain(listed([f'{rpm:g}' for rpm in speeds], 6))} rpm**"] * bool(speeds)
    with st.container(border=True, horizontal=True, vertical_alignment="center"):
        st.markdown(
            f":blue[:material/lightbulb:] The names of {counted(len(changes), 'file')} suggest "
            f"{', and '.join(found)}. You can edit them afterwards.",
            width="stretch",
        )
        st.button("Accept", type="primary", on_click=_apply, args=(changes,))
        st.button(
            "No thanks",
            on_click=project.prefer,
            args=(DECLINED, sorted({*declined, *changes}), "declining the names"),
        )


def show(recordings: Sequence[Recording]) -> None:
    tools = st.container(horizontal=True, vertical_alignment="center", gap="xsmall")
    # The buttons come first, since the table's own toolbar covers the far end of this row.
    buttons = tools.container(horizontal=True, gap="xsmall", width="content")
    wanted = tools.text_input(
        "Find",
        placeholder="Find by name, label or machine",
        icon=":material/search:",
        label_visibility="collapsed",
    ).casefold()
    found = [
        each
        for each in recordings
        if wanted in f"{each.name} {each.label or ''} {each.machine or ''}".casefold()
    ]
    names = [recording.name for recording in found]
    ticks = _ticks()
    rows = _rows(found, current.files().is_held_out).assign(
        ticked=lambda rows: rows["file"].isin(ticks)
    )
    key = _editor_key(names)
    st.data_editor(
        rows,
        key=key,
        on_change=_take_edits,
        args=(key, found),
        column_config=_COLUMNS | dict.fromkeys(_not_shown(rows)),
        hide_index=True,
        placeholder="–",
        row_height=ROW_HEIGHT,
        height=38 + ROW_HEIGHT * min(max(len(rows), 2), MOST_ROWS),
    )
    ticked = [name for name in names if name in ticks]
    which = "ticked" if ticked else "found" if wanted else "in all"
    chosen = ticked or names
    with buttons:
        scope = f"all {len(chosen):,}" if which == "in all" else f"{len(chosen):,} {which}"
        # New keys close the forms, so that none stays open on other recordings than it was for.
        turn = f"{st.session_state['metadata_round']}_{hash(tuple(chosen))}"
        with st.popover(
            f"Edit {scope}", icon=":material/edit:", disabled=not chosen, key=f"edit_{turn}"
        ):
            _bulk_form(chosen, turn)
        if (kind := current.holder().kind) != "rig":
            with st.popover(
                f"Remove {scope}",
                icon=":material/delete:",
                disabled=not chosen,
                key=f"remove_{turn}",
            ):
                st.caption("Undo brings them back. Your files on disk are not touched.")
                label = f"Remove {counted(len(chosen), 'recording')}"
                st.button(label, f"confirm_{turn}", type="primary", on_click=remove, args=(chosen,))
    st.caption("Double-click a cell to change it." + LABELS_HINT * (kind != "rig"))
    with st.container(horizontal=True, gap="medium"):
        st.download_button(
            "Save as a labels file",
            partial(_as_labels_file, recordings),
            "labels.csv",
            "text/csv",
            on_click="ignore",
            icon=":material/download:",
            type="tertiary",
        )
        if current.files().is_edited:
            st.button(
                "Discard edits",
                icon=":material/ink_eraser:",
                type="tertiary",
                on_click=current.holder().update,
                args=(RecordingSet.without_edits, "discarding the edits"),
            )


def remove(names: list[str]) -> None:
    about = f"removing {counted(len(names), 'recording')}"
    with noticed():
        current.holder().update(lambda files: files.without(names), about)
    _ticks().difference_update(names)


def _ticks() -> set[str]:
    """The names of the ticked rows, which outlast a search and an edit, and belong to this tab."""
    return st.session_state.setdefault(f"ticks_{current.project().id}", set())


def _not_shown(rows: pd.DataFrame) -> list[str]:
    """The empty columns, and the machines where they are only the folders of the classes."""
    optional = ["held_out", *(each.name for each in _OPTIONAL)]
    hidden = [name for name in optional if not any(rows[name].dropna())]
    leaves = (str(name).rpartition("/")[2] for name in rows["machine"])
    repeats = list(leaves) == list(map(str, rows["label"]))
    return hidden + ["machine"] * (repeats and any(map(names_a_state, map(str, rows["label"]))))


def _rows(recordings: Sequence[Recording], held_out: Callable[[str], bool]) -> pd.DataFrame:
    rows = [
        {
            "ticked": False,
            "file": each.name,
            "signal": signal_link.address(each),
            "held_out": held_out(each.name),
            **{field.name: _cell(field, each) for field in FIELDS},
            "seconds": each.n_samples / each.fs if each.fs else None,
            "channels": ", ".join(
                f"{c.name} ({c.unit})" if c.unit else c.name for c in each.channels[:20]
            ),
        }
        for each in recordings
    ]
    types = {each.name: "float" if each.kind == "number" else "string" for each in FIELDS}
    types |= {"ticked": "bool", "held_out": "bool", "seconds": "float"}
    return pd.DataFrame(rows, columns=list(_COLUMNS)).astype(types)


def _cell(field: MetadataField, recording: Recording) -> str | float | None:
    if (value := getattr(recording, field.name)) is None:
        return None
    if field.kind == "time":
        return f"{value:%Y-%m-%d %H:%M}"
    return bearing_name(value) if field.kind == "orders" else value


def bearing_name(orders: FaultOrders) -> str:
    if orders.estimated_for:
        return in_cell(orders)
    return _PRESET_NAMES.get(orders) or f"{orders.inner:.5g}, {orders.outer:.5g}, {orders.ball:.5g}"


def _take_edits(key: str, recordings: Sequence[Recording]) -> None:
    changes = {}
    for row, cells in st.session_state[key]["edited_rows"].items():
        recording = recordings[int(row)]
        name = recording.name
        if "ticked" in cells:
            (_ticks().add if cells["ticked"] else _ticks().discard)(name)
        if cells.get("held_out", held := current.files().is_held_out(name)) != held:
            _hold_out([name], held_out=not held)
        typed = (field for field in EDITABLE if field in cells)
        if values := {f: cells[f] for f in typed if cells[f] != getattr(recording, f)}:
            changes[name] = values
    if changes:
        del st.session_state["metadata_shown"]  # A refused value must not stay in its cell.
        before = current.files()
        with noticed():
            current.holder().edit_metadata(changes)
        if current.files() is not before:
            st.session_state["metadata_shown"] = weakref.ref(current.files())


def _bulk_form(names: list[str], turn: str) -> None:
    bearings = OwnBearings(current.session().store.folder).all()

    def submit() -> None:
        given = {field: st.session_state.get(f"bulk_{field}_{turn}") for field in EDITABLE}
        values = {field: value for field, value in given.items() if value not in (None, "")}
        with noticed():
            if bearing := st.session_state[f"bulk_bearing_{turn}"]:
                values["orders"] = _orders_of(bearing, bearings)
            if values:
                current.holder().edit_metadata(dict.fromkeys(names, values))

    with st.form(f"bulk_{turn}", clear_on_submit=True, border=False, width=340):
        for field in _BASIC:
            _bulk_input(field, turn)
        st.selectbox(
            "Bearing",
            dict.fromkeys([*bearings, *PRESETS]),
            None,
            key=f"bulk_bearing_{turn}",
            placeholder=_SAME,
            accept_new_options=True,
            help="Choose one, or type its number, or its BPFI, BPFO and 2 × BSF in orders: "
            "5.415, 3.585, 4.714.",
        )
        if own := current.holder().kind == "files":
            with st.container(horizontal=True):
                for field in _OPTIONAL:
                    if field.editable:
                        _bulk_input(field, turn)
        with st.container(horizontal=True):
            st.form_submit_button("Apply", type="primary", on_click=submit)
            unlabelled = {name: {"label": None} for name in names}
            st.form_submit_button("Clear labels", on_click=_apply, args=(unlabelled,))
            if own:
                held = all(map(current.files().is_held_out, names))
                st.form_submit_button(
                    "Add to the fit" if held else "Hold out",
                    help="What is held out is compared with the fit, on Diagnose.",
                    on_click=partial(_hold_out, names, held_out=not held),
                )


def _bulk_input(field: MetadataField, turn: str) -> None:
    key = f"bulk_{field.name}_{turn}"
    if field.name == "machine":
        st.selectbox(
            field.title,
            current.files().machine_ids,
            None,
            key=key,
            placeholder=_SAME,
            accept_new_options=True,
            help="Choose one, or type a new name.",
        )
    elif field.kind == "number":
        st.number_input(field.title, value=None, format="%g", key=key, placeholder=_SAME)
    else:
        st.text_input(field.title, key=key, max_chars=100, placeholder=_SAME)


def _orders_of(bearing: str, own: dict[str, FaultOrders]) -> FaultOrders:
    """The fault orders of a chosen or typed bearing. The user's own list comes first."""
    if own.keys() & presets_called(bearing, own):
        return orders_of_bearing(bearing, own)
    return PRESETS[bearing].orders if bearing in PRESETS else orders_in(bearing)


def _apply(changes: Edits) -> None:
    with noticed():
        current.holder().edit_metadata(changes)


def _hold_out(names: list[str], *, held_out: bool) -> None:
    about = f"{'holding out' if held_out else 'adding'} {counted(len(names), 'recording')}"
    with noticed():
        current.holder().update(lambda files: files.holding_out(names, held_out=held_out), about)


def _editor_key(names: list[str]) -> str:
    """The editor's key. It keeps typed cells over its data, so any other change renews it."""
    files, state = current.files(), st.session_state
    if "metadata_shown" not in state or state["metadata_shown"]() is not files:
        state["metadata_shown"] = weakref.ref(files)
        state["metadata_round"] = state.get("metadata_round", 0) + 1
    return f"metadata_{state['metadata_round']}_{hash(tuple(names))}"


def _as_labels_file(recordings: Sequence[Recording]) -> bytes:
    rows = _rows(recordings, lambda _: False)[["file", *EDITABLE]]
    rows = rows.drop(columns=[name for name in GROUPING_FIELDS if rows[name].isna().all()])
    orders = [each.orders and in_cell(each.orders) for each in recordings]
    return csv_bytes(rows.assign(orders=orders) if any(orders) else rows)
