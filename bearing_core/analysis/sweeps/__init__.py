"""Parameter sweeps: clusters and their stability at other settings than those on show."""

from bearing_core.analysis.sweeps.stability import Sweeps

__all__ = ["Sweeps"]
