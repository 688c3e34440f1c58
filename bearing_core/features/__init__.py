"""Windows, their features, and scaling and choosing among them."""

from bearing_core.features.extract import extract_features
from bearing_core.features.feature import Feature
from bearing_core.features.plan import WindowPlan
from bearing_core.features.planning import plan_windows
from bearing_core.features.scaling import LogScaler
from bearing_core.features.selection import InformationGainSelector, PCAReducer, SeparationSelector
from bearing_core.features.table import FeatureTable

__all__ = [
    "Feature",
    "FeatureTable",
    "InformationGainSelector",
    "LogScaler",
    "PCAReducer",
    "SeparationSelector",
    "WindowPlan",
    "extract_features",
    "plan_windows",
]
