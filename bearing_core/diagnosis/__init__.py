"""What is wrong, whether it has been seen before, and since when."""

from bearing_core.diagnosis.naming import name_fault
from bearing_core.diagnosis.novelty import NoveltyReference, fit_novelty
from bearing_core.diagnosis.trend import Trend, follow_trend
from bearing_core.diagnosis.verdict import Evidence, PooledVerdict, Verdict, grade, pool_verdicts

__all__ = [
    "Evidence",
    "NoveltyReference",
    "PooledVerdict",
    "Trend",
    "Verdict",
    "fit_novelty",
    "follow_trend",
    "grade",
    "name_fault",
    "pool_verdicts",
]
