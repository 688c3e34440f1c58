"""Which algorithm is best here, is the difference real, and does it hold on other recordings?"""

from bearing_core.comparison.folds import ways_to_hold_out
from bearing_core.comparison.holding_out import HeldOut, held_out, held_out_each, in_sample

__all__ = ["HeldOut", "held_out", "held_out_each", "in_sample", "ways_to_hold_out"]
