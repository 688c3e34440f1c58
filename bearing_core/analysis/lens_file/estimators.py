"""What `fit` left on a scaler or a clusterer, to its saved form and back."""

from typing import Any

from msgspec.structs import asdict

from bearing_core.analysis.lens_file import version_2 as saved
from bearing_core.analysis.lens_file.version_2 import restored_as, saved_as
from bearing_core.clustering import FCMFP, Clusterer
from bearing_core.clustering.base import CrispClusterer, FuzzyClusterer
from bearing_core.clustering.estimators.density import DensityClusterer
from bearing_core.clustering.optimiser.alternation import Prototypes
from bearing_core.clustering.optimiser.annealing import Stage
from bearing_core.features import LogScaler

# Each kind of clusterer with its struct. A subclass stands before its base.
_KINDS: dict[type[Clusterer], type[saved.Model]] = {
    FCMFP: saved.FocalModel,
    FuzzyClusterer: saved.FuzzyModel,
    CrispClusterer: saved.CrispModel,
    DensityClusterer: saved.DensityModel,
}
# A field is kept in the attribute of its name with an underscore after it, apart from these.
_ATTRIBUTES = {
    "centres": "cluster_centers_",
    "rows": "_fitted_rows",
    "core_rows": "core_sample_indices_",
    "core_points": "components_",
    "positive": "positive",
}


def saved_scaler(scaler: LogScaler) -> saved.Scaler:
    return saved.Scaler(**_fitted(scaler, saved.Scaler))


def restored_scaler(scaler: saved.Scaler) -> LogScaler:
    return _filled(LogScaler(), scaler, len(scaler.varies))


def saved_model(model: Clusterer) -> Any:
    kind = _kind_of(model)
    values = _fitted(model, kind)
    if "prototypes" in values:
        values["prototypes"] = saved_as(saved.Prototypes, values["prototypes"])
    if "path" in values:
        values["path"] = [(zeta, saved_as(saved.Prototypes, at)) for zeta, at in values["path"]]
    return kind(**values)


def restored_model(model: saved.Model, unfitted: Clusterer) -> Clusterer:
    """The `unfitted` clusterer, which has the parameters, with the saved fit put on it."""
    saved.require(type(model) is _kind_of(unfitted), "The model is not of its algorithm's kind")
    converted: dict[str, Any] = {}
    if isinstance(model, saved.FuzzyModel):
        converted["prototypes"] = restored_as(Prototypes, model.prototypes)
    if isinstance(model, saved.FocalModel):
        converted["path"] = [Stage(zeta, restored_as(Prototypes, at)) for zeta, at in model.path]
    return _filled(unfitted, model, model.centres.shape[1], **converted)


def _kind_of(model: Clusterer) -> type[saved.Model]:
    return next(struct for kind, struct in _KINDS.items() if isinstance(model, kind))


def _attribute(field: str) -> str:
    return _ATTRIBUTES.get(field, f"{field}_")


def _fitted(estimator: object, kind: type[saved.Part]) -> dict[str, Any]:
    return {field: getattr(estimator, _attribute(field)) for field in kind.__struct_fields__}


def _filled(estimator: Any, part: saved.Part, n_features: int, **converted: Any) -> Any:
    for field, value in (asdict(part) | converted).items():
        setattr(estimator, _attribute(field), value)
    estimator.n_features_in_ = n_features
    return estimator
