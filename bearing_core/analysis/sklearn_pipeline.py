"""An analysis's fitted steps as a scikit-learn pipeline."""

from copy import deepcopy
from typing import Any

import numpy as np
import pandas as pd
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import FunctionTransformer

from bearing_core.analysis.fitted import FittedAnalysis
from bearing_core.analysis.names import state_names
from bearing_core.analysis.space import Space
from bearing_core.arrays import Floats
from bearing_core.bearings import FaultOrders
from bearing_core.clustering.estimators.classifier import ClusterClassifier
from bearing_core.errors import SettingError
from bearing_core.features import FeatureExtractor
from bearing_core.features.families.catalogue import families_of
from bearing_core.features.selection.compensation import steady_rpm


def pipeline_of(
    analysis: FittedAnalysis,
    rpm: float | None,
    load: float | str | None,
    orders: FaultOrders | None,
) -> Pipeline:
    """The steps from raw windows to states. `rpm`, `load` and `orders` hold for all windows."""
    space, selection = analysis.space, analysis.space.selection
    rpm = rpm or steady_rpm(space.table)
    compensation = selection.compensation
    if compensation and "speed" in compensation.conditions and not rpm:
        raise SettingError("This analysis spans several speeds. Give the windows' own as rpm.")
    steps: list[tuple[str, Any]] = [("features", _first_step(space, rpm, orders))]
    if selection.scaler:
        steps.append(("scale", deepcopy(selection.scaler)))
    if compensation:
        effect = compensation.effect(pd.DataFrame({"speed": [rpm], "load": [load]}))
        steps.append(("compensate", FunctionTransformer(_less, kw_args={"effect": effect})))
    if selection.loadings is not None:
        mix = {"loadings": selection.loadings, "offset": selection.offset}
        steps.append(("components", FunctionTransformer(_mixed, kw_args=mix)))
    classifier = ClusterClassifier.from_fitted(deepcopy(analysis.model), state_names(analysis))
    return Pipeline([*steps, ("classify", classifier)])


def _first_step(space: Space, rpm: float | None, orders: FaultOrders | None) -> Any:
    table, sources = space.table, space.selection.sources
    names = [source.name for source in sources]
    if (plan := table.plan) is None:
        return FunctionTransformer(_columns, kw_args={"columns": table.columns_of(names)})
    if len(bearings := {origin.orders for origin in table.origins.values()}) == 1:
        orders = orders or bearings.pop()
    extractor = FeatureExtractor(
        plan.fs, families=families_of(sources), rpm=rpm, orders=orders, features=names, plan=plan
    )
    channels = [len(plan.channels)] * (len(plan.channels) > 1)
    return extractor.fit(np.zeros((1, *channels, plan.length)))


def _columns(X: Floats, columns: list[int]) -> Floats:
    return np.asarray(X)[:, columns]


def _less(X: Floats, effect: Floats) -> Floats:
    return X - effect


def _mixed(X: Floats, loadings: Floats, offset: Floats) -> Floats:
    return X @ loadings + offset
