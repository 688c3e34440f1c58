"""Settings, and the pipeline that pages and commands both run."""

from bearing_core.analysis.pipeline import Pipeline, analyze, data_of
from bearing_core.analysis.result import Analysis
from bearing_core.analysis.settings import Settings
from bearing_core.analysis.space import Space

__all__ = ["Analysis", "Pipeline", "Settings", "Space", "analyze", "data_of"]
