"""The table of what was read, with its metadata open to editing, one by one or in bulk."""

import weakref
from collections.abc import Callable, Sequence
from functools import partial

import pandas as pd
import streamlit as st

from bearing_core.bearings import PRESETS, FaultOrders
from bearing_core.export.spreadsheets import csv_bytes
from bearing_core.projects.edits import Edits
from bearing_core.projects.own_bearings import OwnBearings
from bearing_core.projects.proposals import proposed_edits
from bearing_core.projects.recording_set import RecordingSet
from bearing_core.recordings import Recording
from bearing_core.recordings.metadata.names import names_a_state
from bearing_core.recordings.metadata.orders import (
    in_cell,
    orders_in,
    orders_of_bearing,
    presets_called,
)
from bearing_core.recordings.sheet import listed
from pages.views import current, signal_link
from pages.views.notices import noticed
from pages.views.text import counted, plain

ROW_HEIGHT, MOST_ROWS = 28, 13
DECLINED = "declined proposals"
EDITABLE = ("label", "fs", "rpm", "machine", "point")
LABELS_HINT = " Or drop a CSV above, with the columns `file` and any of `label`, `fs`, `rpm`."
_IF_KNOWN = ("bearing", "machine", "point", "time", "run", "held_out")
_PRESET_NAMES = {geometry.orders: name.partition(" (")[0] for name, geometry in PRESETS.items()}
_COLUMNS = {
    "ticked": st.column_config.CheckboxColumn(
        "", width=40, pinned=True, help="Tick to edit or remove several"
    ),
    "file": st.column_config.TextColumn("File", disabled=True),
    "label": st.column_config.TextColumn("Label", max_chars=100),
    "fs": st.column_config.NumberColumn("Rate (Hz)", format="localized", min_value=0),
    "rpm": st.column_config.NumberColumn(
        "Speed (rpm)", format="localized", min_value=0, help="0 if the machine stood still"
    ),
    "signal": signal_link.column(),
    "held_out": st.column_config.CheckboxColumn(
        "Held out", help="Left out of the fit, and compared with it on Diagnose"
    ),
    "bearing": st.column_config.TextColumn("Bearing", disabled=True),
    "machine": st.column_config.TextColumn("Machine", max_chars=100),
    "point": st.column_config.TextColumn("Point", max_chars=100, help="Where on the machine"),
    "time": st.column_config.TextColumn("Time", disabled=True),
    "run": st.column_config.TextColumn("Run", disabled=True),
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
    """They outlast a search and an edit, and belong to this tab."""
    return st.session_state.setdefault(f"ticks_{current.project().id}", set())


def _not_shown(rows: pd.DataFrame) -> list[str]:
    """Folders of classes count as machines too, but their column would only repeat the labels."""
    hidden = [name for name in _IF_KNOWN if not any(rows[name].dropna())]
    leaves = (str(name).rpartition("/")[2] for name in rows["machine"])
    repeats = list(leaves) == list(map(str, rows["label"]))
    return hidden + ["machine"] * (repeats and any(map(names_a_state, map(str, rows["label"]))))


def _rows(recordings: Sequence[Recording], held_out: Callable[[str], bool]) -> pd.DataFrame:
    rows = [
        (
            False,
            each.name,
            each.label,
            each.fs,
            each.rpm,
            signal_link.address(each),
            held_out(each.name),
            each.orders and bearing_name(each.orders),
            each.machine,
            each.point,
            each.recorded_at and f"{each.recorded_at:%Y-%m-%d %H:%M}",
            each.run,
            each.n_samples / each.fs if each.fs else None,
            ", ".join(f"{c.name} ({c.unit})" if c.unit else c.name for c in each.channels[:20]),
        )
        for each in recordings
    ]
    types = {"ticked": bool, "held_out": bool, "fs": float, "rpm": float, "seconds": float}
    texts = dict.fromkeys(("label", "machine", "point"), "string")
    return pd.DataFrame(rows, columns=list(_COLUMNS)).astype({**types, **texts})


def bearing_name(orders: FaultOrders) -> str:
    if orders.estimated_for:
        return in_cell(orders)
    return _PRESET_NAMES.get(orders) or f"{orders.inner:.5g}, {orders.outer:.5g}, {orders.ball:.5g}"


def _take_edits(key: str, recordings: Sequence[Recording]) -> None:
    for row, cells in st.session_state[key]["edited_rows"].items():
        if "ticked" in cells:
            (_ticks().add if cells["ticked"] else _ticks().discard)(recordings[int(row)].name)
        name = recordings[int(row)].name
        if cells.get("held_out", held := current.files().is_held_out(name)) != held:
            _hold_out([name], held_out=not held)
    changes = {
        recording.name: values
        for row, cells in st.session_state[key]["edited_rows"].items()
        for recording in [recordings[int(row)]]
        if (
            values := {
                f: cells[f] for f in EDITABLE if f in cells and cells[f] != vars(recording)[f]
            }
        )
    }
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
        same = "Leave as it is"
        st.text_input("Label", key=f"bulk_label_{turn}", max_chars=100, placeholder=same)
        st.number_input(
            "Rate (Hz)", value=None, format="%g", key=f"bulk_fs_{turn}", placeholder=same
        )
        st.number_input(
            "Speed (rpm)", value=None, format="%g", key=f"bulk_rpm_{turn}", placeholder=same
        )
        st.selectbox(
            "Bearing",
            dict.fromkeys([*bearings, *PRESETS]),
            None,
            key=f"bulk_bearing_{turn}",
            placeholder=same,
            accept_new_options=True,
            help="Choose one, or type its number, or its BPFI, BPFO and 2 × BSF in orders: "
            "5.415, 3.585, 4.714.",
        )
        if own := current.holder().kind == "files":
            with st.container(horizontal=True):
                st.selectbox(
                    "Machine",
                    current.files().machine_ids,
                    None,
                    key=f"bulk_machine_{turn}",
                    placeholder=same,
                    accept_new_options=True,
                    help="Choose one, or type a new name.",
                )
                st.text_input("Point", key=f"bulk_point_{turn}", max_chars=100, placeholder=same)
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


def _orders_of(bearing: str, own: dict[str, FaultOrders]) -> FaultOrders:
    """The user's own list comes first, as on Diagnose."""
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
    """The editor keeps typed cells over its data, so any other change needs a new editor."""
    files, state = current.files(), st.session_state
    if "metadata_shown" not in state or state["metadata_shown"]() is not files:
        state["metadata_shown"] = weakref.ref(files)
        state["metadata_round"] = state.get("metadata_round", 0) + 1
    return f"metadata_{state['metadata_round']}_{hash(tuple(names))}"


def _as_labels_file(recordings: Sequence[Recording]) -> bytes:
    rows = _rows(recordings, lambda _: False)[["file", *EDITABLE]]
    rows = rows.drop(columns=[name for name in ("machine", "point") if rows[name].isna().all()])
    orders = [each.orders and in_cell(each.orders) for each in recordings]
    return csv_bytes(rows.assign(orders=orders) if any(orders) else rows)
