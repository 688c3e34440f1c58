"""Comparing algorithms: paired runs, tests of their differences, and held-out scores."""

from bearing_core.comparison.cases import entries_for
from bearing_core.comparison.folds import ways_to_hold_out
from bearing_core.comparison.held_out_scores import HeldOut, held_out, held_out_each, in_sample
from bearing_core.comparison.result import Comparison, compare
from bearing_core.comparison.wording import quotation

__all__ = [
    "Comparison",
    "HeldOut",
    "compare",
    "entries_for",
    "held_out",
    "held_out_each",
    "in_sample",
    "quotation",
    "ways_to_hold_out",
]
