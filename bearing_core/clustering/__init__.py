"""The clustering algorithms, their validity indices, and automatic tuning."""

from bearing_core.clustering.algorithm import (
    Algorithm,
    Parameter,
    Problem,
    Suggestion,
)
from bearing_core.clustering.base import Clusterer
from bearing_core.clustering.catalogue import ALGORITHMS, BUILT_IN, register_algorithm
from bearing_core.clustering.estimators.clara import CLARA
from bearing_core.clustering.estimators.classifier import ClusterClassifier
from bearing_core.clustering.estimators.dbscan import DBSCAN
from bearing_core.clustering.estimators.fcm import FCM
from bearing_core.clustering.estimators.fcmfp import FCMFP
from bearing_core.clustering.estimators.fn_dbscan import FNDBSCAN
from bearing_core.clustering.estimators.gk import GustafsonKessel
from bearing_core.clustering.estimators.gkfp import GKFP
from bearing_core.clustering.estimators.kmeans import KMeans

__all__ = [
    "ALGORITHMS",
    "BUILT_IN",
    "CLARA",
    "DBSCAN",
    "FCM",
    "FCMFP",
    "FNDBSCAN",
    "GKFP",
    "Algorithm",
    "ClusterClassifier",
    "Clusterer",
    "GustafsonKessel",
    "KMeans",
    "Parameter",
    "Problem",
    "Suggestion",
    "register_algorithm",
]
