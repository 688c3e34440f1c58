"""EFDSE, which scores whether the same clusters would come from other windows, and its pictures."""

from bearing_core.stability.pictures import Pictures, pictures_of, repeat_outlines
from bearing_core.stability.result import Stability, StabilityVerdict
from bearing_core.stability.scoring import efdse, redrawn

__all__ = [
    "Pictures",
    "Stability",
    "StabilityVerdict",
    "efdse",
    "pictures_of",
    "redrawn",
    "repeat_outlines",
]
