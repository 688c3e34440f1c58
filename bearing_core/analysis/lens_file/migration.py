"""Older files, brought to the present version and through its checks."""

from typing import Any

import msgspec
from msgspec.structs import asdict

from bearing_core.analysis.lens_file import version_1, version_2


def from_version_1(old: version_1.Contents) -> version_2.Contents:
    """Version 1's contents as version 2's. It had no named spans, and no filtered-out windows."""
    scaler = old.selection.scaler
    new = asdict(old) | {
        "window_names": {},
        "table": _table(old.table),
        "whole_table": None,
        "selection": asdict(old.selection) | {"scaler": scaler and _scaler(scaler)},
        "model": _model(old.model),
    }
    return msgspec.convert(new, version_2.Contents, from_attributes=True)


def _table(old: version_1.Table) -> dict[str, Any]:
    fields = asdict(old)
    metadata, excluded = asdict(fields.pop("facts")), fields.pop("set_aside")
    _, metadata["files"] = metadata.pop("index")
    return fields | {"windows": old.windows.columns, "metadata": metadata, "excluded": excluded}


def _scaler(old: version_1.Scaler) -> dict[str, Any]:
    learned = old.learned
    return {
        "positive": old.positive,
        "logged": learned.logged_,
        "floor": learned.floor_,
        "varies": learned.varies_,
        "low": learned.low_,
        "span": learned.span_,
    }


def _model(old: version_1.Model) -> dict[str, Any]:
    arrays = old.arrays
    model: dict[str, Any] = {"centres": arrays["cluster_centers_"], "labels": arrays["labels_"]}
    if "components_" in arrays:
        return model | {
            "kind": "density",
            "rows": arrays["_fitted_rows"],
            "core_rows": arrays["core_sample_indices_"],
            "core_points": arrays["components_"],
            "core_labels": arrays["core_labels_"],
        }
    model |= {"kind": "crisp", "membership": arrays["membership_"]}
    if old.prototypes:
        model |= {
            "kind": "fuzzy",
            "prototypes": old.prototypes["prototypes_"],
            "objective": old.numbers["objective_"],
            "n_iter": old.numbers["n_iter_"],
        }
    if old.paths:
        model |= {"kind": "focal", "focal_point": arrays["focal_point_"]}
        model |= {"path": old.paths["path_"]}
    return model
