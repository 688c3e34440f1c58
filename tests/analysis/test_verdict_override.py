from types import SimpleNamespace

import numpy as np
import pytest

from bearing_core.analysis.apply.new_recordings import Placement
from bearing_core.analysis.apply.verdict_override import overridden
from bearing_core.diagnosis import Verdict
from bearing_core.signal.quality import Quality

VERDICTS = {
    "none": Verdict(),
    "outer": Verdict(("outer",), damaged=True),
    "bearing": Verdict(damaged=True),
    "dead": Verdict(obstacle="Dead.", quality=Quality((("dead",),))),
}


@pytest.mark.parametrize(
    ("state", "fault", "for_this_machine", "for_any_machine"),
    [
        ("good", "outer", "outer", "outer"),
        ("good", "bearing", "bearing", "bearing"),
        ("good", "none", "good", "good"),
        ("good", "dead", "undecided", "undecided"),
        ("ball", "none", "ball", "undecided"),
        ("ball", "bearing", "ball", "bearing"),
        ("IR007", "outer", "outer", "outer"),
        ("outer 0.007", "outer", "outer 0.007", "outer 0.007"),
        ("inner or outer", "outer", "inner or outer", "outer"),
        ("worn", "outer", "worn", "worn"),
        ("novel", "outer", "novel", "novel"),
    ],
)
def test_a_state_never_contradicts_the_signal(state, fault, for_this_machine, for_any_machine):
    placement = Placement("a", state, 0.96, state == "novel", 0, np.ones(1), (0, 0), 0.5)
    for any_machine, expected in ((False, for_this_machine), (True, for_any_machine)):
        table = SimpleNamespace(healthy="good", plan=SimpleNamespace(any_machine=any_machine))
        answer = overridden(placement, VERDICTS[fault], table)
        assert answer.state == expected
        assert answer.overruled == np.isnan(answer.membership) == (expected != state)
