"""The Features page's controls: how features are chosen, and the list to edit by hand."""

from collections.abc import Callable, Sequence
from typing import Any

import streamlit as st

from bearing_core.analysis import Space
from bearing_core.analysis.explain.plugin_features import parts_played
from bearing_core.analysis.recipe_choice import families_for
from bearing_core.analysis.settings import PURPOSES, SCALINGS, SELECTIONS
from bearing_core.features import Feature, FeatureTable
from bearing_core.features.families.catalogue import family_title
from bearing_core.features.selection.picks import picked, pinned
from bearing_core.features.windows.plan import SHORTEST_WINDOW
from bearing_core.figures.features import MOST_FEATURES, leading_features
from bearing_core.session.tuning import TuningSession
from bearing_core.words import counted
from bearing_core.workflows.feature_choices import change_windows, switch_purpose
from pages.views import current, signal_link
from pages.views.bound import key_showing
from pages.views.notices import noticed
from pages.views.text import plain

EXPLANATIONS = {
    "separation": "Added one at a time, each parting the classes anew, with no repeats.",
    "information-gain": "Those on which an entropy decision tree splits the classes.",
    "pca": "The directions in which the points differ most. No label is used.",
    "all": "Every feature that varies.",
    "by-hand": "Your own choice.",
    "comparison-pair": "The two features of Li et al. (2018).",
    "efdse-pair": "The two features of the EFDSE study.",
}


def controls(tuning: TuningSession) -> None:
    """The row of settings that decide the windows and the features."""
    settings, data = tuning.settings, tuning.pipeline.data
    # By hand is reached by editing the list, which gives it something to start from.
    methods = [key for key in SELECTIONS if key != "by-hand" or key == settings.selection]
    with st.container(horizontal=True, vertical_alignment="bottom"):
        if not isinstance(data, FeatureTable):
            _bound(tuning, "purpose", st.segmented_control)(
                "What for",
                PURPOSES,
                format_func=PURPOSES.get,
                required=True,
                help="Features that best part these recordings often mark one bearing or one "
                "speed. Those that generalise to other machines describe the fault alone.",
            )
            _bound(tuning, "window_length", st.number_input)(
                "Window (samples)",
                min_value=SHORTEST_WINDOW,
                value=None,
                step=1000,
                placeholder="Automatic",
                width=160,
                help="Each window becomes one point. Longer ones are steadier, and fewer.",
            )
            offered = families_for(data, settings.purpose)
            _bound(tuning, "families", st.multiselect)(
                "Families",
                list(dict.fromkeys([*offered, *settings.families])),
                format_func=family_title,
                placeholder="Automatic",
                width=230,
                help="The kinds of feature to choose from. Some need the speed or the bearing.",
            )
        _bound(tuning, "selection", st.selectbox)(
            "Selection",
            methods,
            format_func=SELECTIONS.get,
            width=190,
            help="Automatic uses the labels if most points have one, and otherwise none.",
        )
        with st.popover("More", icon=":material/settings:"):
            _bound(tuning, "n_features", st.number_input)(
                "Most features to choose", min_value=1, max_value=max(40, settings.n_features)
            )
            _bound(tuning, "scaling", st.selectbox)(
                "Scaling",
                SCALINGS,
                format_func=SCALINGS.get,
                help="The logarithm keeps loud faults from crowding quiet states together.",
            )
            _bound(tuning, "compensate", st.toggle)(
                "Take out speed and load",
                help="Where they differ, each feature's trend with them is subtracted.",
            )
            _bound(tuning, "use_labels", st.toggle)(
                "Use the labels", help="Switch off to see what would be found without them."
            )


def _bound(tuning: TuningSession, name: str, widget: Callable[..., Any]) -> Callable[..., Any]:
    """A widget that shows one setting and changes it. The tuning session holds the truth."""
    value = getattr(tuning.settings, name)
    key = key_showing(f"features-{name}", list(value) if isinstance(value, tuple) else value)

    def apply() -> None:
        chosen = st.session_state[key]
        with noticed():
            if name == "purpose":
                switch_purpose(current.project(), chosen)
            elif name == "window_length":
                change_windows(tuning, window_length=chosen)
            elif name == "selection":
                tuning.change_features(selection=chosen, features=())
            else:
                tuning.change_features(**{name: chosen})

    return lambda *args, **options: widget(*args, key=key, on_change=apply, **options)


def chosen(tuning: TuningSession, space: Space) -> None:
    """The list of the features in use, with controls to remove and add one."""
    selection, table = space.selection, space.table
    mixed, leaders = selection.loadings is not None, leading_features(space)
    picks = _picks(tuning, space, leaders)
    noun = "component" if mixed else "feature"
    st.subheader(f"{counted(len(leaders), noun)} of {len(table.features):,}", anchor=False)
    yours = [f"Your {name} {part}." for name, part in parts_played(space).items()]
    st.caption(plain(" ".join([EXPLANATIONS.get(selection.method, ""), *yours])))
    with st.container(gap=None, key="chosen"):
        pairs = zip(selection.axes[:MOST_FEATURES], leaders, strict=False)
        for number, (axis, leader) in enumerate(pairs, start=1):
            with st.container(horizontal=True, wrap=False, vertical_alignment="center"):
                led = f"  \n:small[:gray[most like {_linked(leader)}]]" if mixed else ""
                st.markdown(f"**{number}.** &nbsp;{_linked(axis)}{led}", width="stretch")
                if not mixed:
                    st.button(
                        ":material/close:",
                        key=f"remove-{number}",
                        type="tertiary",
                        help="Remove this feature",
                        disabled=len(leaders) == 1,
                        on_click=_by_hand,
                        args=(tuning, [text for text, own in picks.items() if own != axis]),
                    )
        # A longer list's last rows would otherwise stay until the held-out scores are done.
        for _ in range(len(leaders), MOST_FEATURES):
            st.empty()
    if len(leaders) > MOST_FEATURES:
        st.caption(f"And {len(leaders) - MOST_FEATURES:,} more.")
    taken, families = set(leaders), tuning.settings.families
    titles = {
        pinned(each): each.title
        for each in table.features
        if each not in taken and (not families or each.family in families)
    }
    if titles:
        st.session_state["features-add"] = None
        hint = "Type a channel, a frequency or a statistic" if table.plan else "Type its name"
        st.selectbox(
            "Add a feature",
            titles,
            format_func=titles.__getitem__,
            placeholder=hint,
            help="This starts a choice by hand" + mixed * ", from each component's strongest",
            key="features-add",
            on_change=lambda: _by_hand(tuning, [*picks, st.session_state["features-add"]]),
        )
    if tuning.settings.pair:
        st.caption("Tune is set to cluster only two of these.")


def _linked(feature: Feature) -> str:
    """The feature's title, as a link that opens its band on Signal."""
    if not feature.band_hz:
        return plain(feature.title)
    address = signal_link.address(None, channel=feature.channel, band_hz=feature.band_hz)
    return f'[{plain(feature.title)}]({address} "See and hear this band on Signal")'


def _picks(
    tuning: TuningSession, space: Space, leaders: Sequence[Feature]
) -> dict[str, Feature | None]:
    """What a choice by hand starts from. Earlier picks stay as they were made."""
    if space.selection.method != "by-hand":
        return {pinned(each): each for each in leaders}
    found = picked(space.table, tuning.settings.features)[0]
    return {text: found.get(text) for text in tuning.settings.features}


def _by_hand(tuning: TuningSession, names: Sequence[str]) -> None:
    tuning.change_features(selection="by-hand", features=names)
