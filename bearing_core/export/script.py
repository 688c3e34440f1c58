"""A short script that repeats an analysis through the public API.

Users' text enters it only as a `repr`, and never in a comment or a docstring.
"""

import textwrap
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import MISSING, fields, is_dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from bearing_core.analysis import Analysis, Settings
from bearing_core.analysis.pipeline import Data
from bearing_core.clustering.indices import sizes_of
from bearing_core.datasets.simulator import simulate_rig
from bearing_core.export.listed_files import outer_name
from bearing_core.features import FeatureTable
from bearing_core.plugins import registry
from bearing_core.recordings import Layout, ReadOptions, Recording, Source, read_sources
from bearing_core.recordings.metadata.fields import FIELDS
from bearing_core.version import VERSION

_WIDTH = 96
_EDITABLE = (*(each.name for each in FIELDS if each.kind != "time"), "tags")
_REPLACE = "from dataclasses import replace\n\n"


def script_for_files(
    analysis: Analysis,
    data: Data,
    sources: Sequence[Source],
    options: ReadOptions,
    *,
    with_paths: bool,
    tables_in_use: Sequence[str] = (),
) -> str:
    """The script for `data` that was read from `sources`, and may have been edited since.

    Without `with_paths` the script does not say where the files are on this machine.
    """
    # The user's list of bearings stays private: the orders that it gave become edits.
    options = replace(options, bearings={}, other_frequencies=())
    loaded = read_sources(sources, options)  # as the script will, to see what it must change
    recordings = [] if isinstance(data, FeatureTable) else data
    in_use = {*tables_in_use, *_names(recordings)}
    given = [*_names(loaded.recordings), *(table.name for table in loaded.tables)]
    given += [error.file for error in loaded.skipped]
    folder, elsewhere = _places(sources if with_paths else ())
    keywords = _changed(options) | {
        "answers": {shape: each for shape, each in options.answers.items() if each != Layout()},
        "without": [name for name in given if name not in in_use],
        "elsewhere": elsewhere,
        "most_values": None,
    }
    arguments = ["FOLDER", "FILES", *(_pair(*pair) for pair in keywords.items() if pair[1])]
    loading = [
        f"FOLDER = {str(folder)!r}  # where the files are",
        _enclosed("FILES = [", [repr(source.name) for source in sources], "]"),
        _enclosed("data = bc.read_listed(", arguments, ")"),
    ]
    loading = [*_plugins(analysis, with_paths), *loading]
    return _script(analysis, loading, _edits(loaded.recordings, recordings))


def script_for_rig(
    analysis: Analysis, recordings: Sequence[Recording], *, with_paths: bool = False
) -> str:
    """The script for the simulated rig, with any removals and edits."""
    rig, loading = simulate_rig(), ["data = bc.simulate_rig()  # No real machine was measured."]
    if gone := sorted({*_names(rig)} - {*_names(recordings)}):
        loading.append(_enclosed("REMOVED = {", list(map(repr, gone)), "}"))
        loading.append("data = [each for each in data if each.name not in REMOVED]")
    return _script(analysis, [*_plugins(analysis, with_paths), *loading], _edits(rig, recordings))


def script_for_saved(analysis: Analysis, file: str, *, with_paths: bool = False) -> str:
    """The script for an analysis that was opened from a file, and may have been tuned since."""
    loading = [f"data = bc.load({file!r}).source_table  # the features that were saved"]
    return _script(analysis, [*_plugins(analysis, with_paths, measures=False), *loading], [])


def settings_source(settings: Settings) -> str:
    """The Python statement that makes these settings."""
    given = {"algorithm": settings.algorithm} | _changed(settings)
    given.pop("plugin", None)
    return _enclosed("settings = bc.Settings(", [_pair(*pair) for pair in given.items()], ")")


def _plugins(analysis: Analysis, with_paths: bool, *, measures: bool = True) -> list[str]:
    """The lines that load its plugins. A feature that was passed over still had a say.

    One that is not loaded is known only from a file, so the script leaves running it to the user.
    """
    features = analysis.space.table.features if measures else ()
    lines = []
    for declared in filter(None, [analysis.settings.plugin, *(each.plugin for each in features)]):
        plugin = registry.find(declared.kind, declared.name)
        if plugin and plugin.declared.file:
            path = plugin.filename if with_paths else plugin.declared.file
            lines.append(f"bc.load_plugin({path!r})")
        else:
            wanted = f"Replace this line with bc.load_plugin(PATH), for {declared.in_words}."
            lines.append(f"raise SystemExit({wanted!r})")
    return list(dict.fromkeys(lines))


def _script(analysis: Analysis, loading: list[str], edits: list[str]) -> str:
    simulated = " of simulated data" if analysis.space.table.simulated else ""
    sizes = sizes_of(analysis.labels, analysis.n_clusters).tolist()
    naming = f".named({dict(analysis.names)!r})" if analysis.names else ""
    lines = [
        f'"""Repeats an analysis{simulated} that was made in Bearing Lens {VERSION}."""\n',
        f"{_REPLACE if edits else ''}import bearing_core as bc\n",
        *loading,
        *edits,
        f"\n{settings_source(analysis.settings)}",
        f"analysis = bc.analyze(data, settings){naming}\n",
        "windows = analysis.to_frame()  # each window's cluster and memberships",
        'bc.write_table(windows, "memberships.csv")',
        f"# In the app, the clusters' sizes were {textwrap.shorten(str(sizes), 54)}.",
        'print(windows["cluster"].value_counts().sort_index())',
        "# bc.plot_contours(analysis).show()",
    ]
    return "\n".join(lines) + "\n"


def _edits(read: Sequence[Recording], used: Sequence[Recording]) -> list[str]:
    """The lines that give recordings the metadata that was set in the app."""
    before = {each.name: each for each in read}
    changes = {
        each.name: {
            attribute: getattr(each, attribute)
            for attribute in _EDITABLE
            if getattr(each, attribute) != getattr(before.get(each.name), attribute, None)
        }
        for each in used
    }
    changed = {attribute for metadata in changes.values() for attribute in metadata}
    shared = {
        attribute: getattr(used[0], attribute)
        for attribute in _EDITABLE
        if attribute in changed and len({repr(getattr(each, attribute)) for each in used}) == 1
    }
    own = [
        f"    {name!r}: {_source(rest)},"
        for name, metadata in changes.items()
        if (
            rest := {
                attribute: value for attribute, value in metadata.items() if attribute not in shared
            }
        )
    ]
    lines = []
    if shared:
        lines.append(f"METADATA = {_source(shared)}")
        lines.append("data = [replace(each, **METADATA) for each in data]")
    if own:
        lines += ["EDITS = {", *own, "}"]
        lines.append("data = [replace(each, **EDITS.get(each.name, {})) for each in data]")
    return lines


def _places(sources: Sequence[Source]) -> tuple[Path, dict[str, str]]:
    """The folder that most of the files are in, and the paths of those that are not."""
    paths = {outer_name(each.name): each.path.absolute() for each in sources if each.path}
    folders = Counter(path.parents[name.count("/")] for name, path in paths.items())
    folder = max(folders, key=folders.__getitem__, default=Path())
    return folder, {name: str(path) for name, path in paths.items() if path != folder / name}


def _names(recordings: Sequence[Recording]) -> list[str]:
    return [each.name for each in recordings]


def _changed(value: Any) -> dict[str, Any]:
    """The fields of a dataclass that differ from their defaults."""
    return {
        each.name: getattr(value, each.name)
        for each in fields(value)
        if getattr(value, each.name)
        != (each.default if each.default_factory is MISSING else each.default_factory())
    }


def _source(value: Any) -> str:
    if is_dataclass(value):
        arguments = ", ".join(_pair(*pair) for pair in _changed(value).items())
        return f"bc.{type(value).__name__}({arguments})"
    if isinstance(value, Mapping):
        return "{" + ", ".join(f"{key!r}: {_source(each)}" for key, each in value.items()) + "}"
    if isinstance(value, np.generic):
        return repr(value.item())
    return repr(str(value) if isinstance(value, Path) else value)


def _pair(name: str, value: Any) -> str:
    return f"{name}={_source(value)}"


def _enclosed(start: str, items: Sequence[str], end: str) -> str:
    """Items between brackets: on one line if they fit, and otherwise on as few as they can."""
    if len(line := f"{start}{', '.join(items)}{end}") <= _WIDTH:
        return line
    lines: list[str] = []
    for item in items:
        if not lines or len(lines[-1]) + len(item) + 2 > _WIDTH:
            lines.append("   ")
        lines[-1] += f" {item},"
    return "\n".join([start, *lines, end])
