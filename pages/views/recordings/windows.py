"""How recordings are cut into windows, and which label means healthy."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from bearing_core.analysis.recipe_choice import plan_of
from bearing_core.errors import BearingLensError
from bearing_core.features import FeatureTable
from bearing_core.features.windows.plan import SHORTEST_WINDOW, Planned
from bearing_core.projects.settings_transfer import labels_in
from bearing_core.recordings import Recording, guess_healthy
from bearing_core.words import counted
from bearing_core.workflows.feature_choices import change_windows
from pages.views import current, frame
from pages.views.bound import key_showing
from pages.views.notices import noticed
from pages.views.recordings import problems
from pages.views.text import plain


def present_plan(recordings: list[Recording]) -> Planned | BearingLensError:
    try:
        return plan_of(recordings, current.project().tuning.settings)
    except BearingLensError as error:
        return error


def show_controls(recordings: list[Recording], outcome: Planned | BearingLensError) -> None:
    settings = current.project().tuning.settings
    plan = outcome.plan if isinstance(outcome, Planned) else None
    st.subheader("Windows and channels")
    with st.container(horizontal=True):
        st.number_input(
            "Window length (samples)",
            SHORTEST_WINDOW,
            value=None,
            step=100,
            placeholder="Automatic",
            help="Each window becomes one point. By default it spans a few turns of the shaft.",
            width=210,
            **_bound("window_length", settings.window_length, _change),
        )
        st.number_input(
            "Analysis rate (Hz)",
            1.0,
            value=None,
            step=1000.0,
            format="%g",
            placeholder=f"{plan.fs:,.0f}, automatic" if plan else "Automatic",
            help="Faster recordings are resampled to it, and far slower ones are excluded.",
            width=210,
            **_bound("rate", settings.rate, _change),
        )
        names = [name for recording in recordings for name in recording.channel_names]
        used = ", ".join(channel.name for channel in plan.channels) if plan else "Any"
        st.multiselect(
            "Channels",
            list(dict.fromkeys([*names, *settings.channels])),
            placeholder=f"{used}, automatic",
            help="By default, every channel that the recordings have in common.",
            **_bound("channels", list(settings.channels), _change),
        )


def show_excluded(recordings: list[Recording], outcome: Planned) -> None:
    if not outcome.excluded:
        return
    title = f"{counted(len(outcome.excluded), 'recording')} excluded"
    with st.expander(title, expanded=True, icon=":material/do_not_disturb_on:"):
        problems.show_causes(outcome.excluded)
        if override := _including_more(recordings, outcome):
            changes, words = override
            st.button(f"Include anyway, {words}", on_click=_change, kwargs=changes)


def show_outcome(planned: Planned, attention: DeltaGenerator, caption: DeltaGenerator) -> None:
    """Show the final window length, and unusable recordings, which only the features reveal."""
    project = current.project()
    plan, notes = planned.plan, planned.notes
    # The rig has no such windows, and a newcomer's upload should not wait for its features.
    if project.kind != "rig":
        try:
            with caption, frame.progress() as report:
                table = project.tuning.pipeline.table(project.tuning.settings, report)
        except BearingLensError as error:
            attention.error(plain(error), icon=":material/error:")
            return
        plan, notes = table.plan or plan, table.notes
        known = {error.file for error in planned.excluded}
        if unusable := [error for error in table.excluded if error.file not in known]:
            title = f"{counted(len(unusable), 'recording')} with no usable window"
            with attention.expander(title, expanded=True, icon=":material/do_not_disturb_on:"):
                problems.show_causes(unusable)
    seconds = plan.length / plan.fs
    speeds = [recording.rpm for recording in planned.recordings if recording.rpm]
    turns = f", or {seconds * min(speeds) / 60:.1f} turns of the slowest shaft" if speeds else ""
    words = f"A window of {plan.length:,} samples lasts {seconds:.3g} s{turns}."
    caption.caption(plain(" ".join([words, *notes])))


def show_healthy() -> None:
    tuning = current.project().tuning
    data = tuning.pipeline.data
    if not (labels := labels_in(data)) or (isinstance(data, FeatureTable) and not data.of_machines):
        return
    stated = tuning.settings.healthy
    healthy = (guess_healthy(labels) if stated is None else stated) or ""
    st.markdown(":small[Healthy is]", width="content")
    st.selectbox(
        "Label that means healthy",
        [*labels, ""],
        format_func=lambda label: label or "None of these",
        label_visibility="collapsed",
        width=190,
        **_bound(
            "healthy",
            healthy if healthy in labels else "",
            lambda **chosen: tuning.change(replace(tuning.settings, **chosen)),
        ),
    )


def _including_more(
    recordings: list[Recording], outcome: Planned
) -> tuple[dict[str, Any], str] | None:
    """The rate, window or channels with which the excluded recordings would take part."""
    plan, settings = outcome.plan, current.project().tuning.settings
    rated = [(recording, recording.fs) for recording in recordings if recording.fs]
    slowest = min(fs for _, fs in rated)
    shortest = min(int(recording.n_samples * plan.fs / fs) for recording, fs in rated) // 16 * 16
    common = set.intersection(*(set(recording.channel_names) for recording, _ in rated))
    for changes, words in (
        ({"rate": slowest}, f"by analysing all at {slowest:,.0f} Hz"),
        ({"window_length": shortest}, f"with windows of {shortest:,} samples"),
        ({"channels": tuple(sorted(common))}, "with the channels that all have"),
    ):
        try:
            still_excluded = plan_of(recordings, replace(settings, **changes)).excluded
        except BearingLensError:
            continue
        if len(still_excluded) < len(outcome.excluded):
            return changes, words
    return None


def _bound(name: str, value: object, change: Callable[..., None]) -> dict[str, Any]:
    """A widget's arguments that make it show one setting, and change it."""
    key = key_showing(f"setting_{name}", value)
    return {"key": key, "on_change": lambda: change(**{name: st.session_state[key]})}


def _change(**changes: Any) -> None:
    with noticed():
        change_windows(current.project().tuning, **changes)
