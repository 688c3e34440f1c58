import pytest

from bearing_core.diagnosis import name_fault
from bearing_core.figures.diagnosis import envelope_figure
from harness.impacts import DRIVE_END, FS, RPM, SHAFT, knocking


@pytest.mark.parametrize(("orders", "first"), [(DRIVE_END, "BPFO · 104.0 Hz"), (None, "104.0 Hz")])
def test_no_envelope_line_is_marked_like_an_order_of_the_shaft(orders, first):
    verdict = name_fault(knocking(DRIVE_END.outer) + SHAFT, FS, RPM, orders)
    marks = [each.text for each in envelope_figure(verdict.evidence[0]).layout.annotations]
    assert marks == [first, "208 Hz", "312 Hz", "416 Hz"]
