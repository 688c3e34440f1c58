"""The possible causes of unexplained impacts, in sentences that each assume one speed."""

from collections.abc import Sequence

from bearing_core.bearings import ABBREVIATIONS, FAULTS, PART_NAMES
from bearing_core.diagnosis.faults.hypotheses import Hypothesis
from bearing_core.diagnosis.faults.speeds import SAME_SHAFT


def may_be(hypotheses: Sequence[Hypothesis], rpm: float | None) -> list[str]:
    """One sentence for all that holds at the verdict's `rpm`, and one for each other speed."""
    here: list[str] = []
    elsewhere: dict[float, list[str]] = {}
    for each in hypotheses:
        speed = 60 * each.shaft_hz
        holds = rpm is not None and abs(speed / rpm - 1) < SAME_SHAFT
        if holds or each.cause not in (*FAULTS, "shaft"):
            here.append(_in_words(each, with_order=holds))
        else:
            speed = next(
                (known for known in elsewhere if abs(speed / known - 1) < SAME_SHAFT), speed
            )
            elsewhere.setdefault(speed, []).append(_in_words(each, with_order=False))
    return [f"It may be {', or '.join(here)}."] * bool(here) + [
        f"If the shaft turns at {speed:,.0f} rpm, it may be {', or '.join(causes)}."
        for speed, causes in elsewhere.items()
    ]


def _in_words(hypothesis: Hypothesis, *, with_order: bool) -> str:
    for part in FAULTS:
        if part == hypothesis.cause:
            return f"the {PART_NAMES[part]} ({ABBREVIATIONS[part]})"
    count = round(hypothesis.order)
    times = {1: "once", 2: "twice"}.get(count, f"{count} times")
    example = "a loose or rubbing part" if count < 3 else "vanes, teeth or a motor's poles"
    order = f", at {hypothesis.order:.2f} times the shaft speed" if with_order else ""
    return {
        "bearing": f"a bearing whose fault orders are not known{order}",
        "shaft": f"something that strikes {times} a turn, such as {example}",
        "mains": "electrical, at a multiple of the mains frequency",
        "belt": f"a belt or another shaft{order}",
        "listed": f"{hypothesis.name}, which is among the machine's other frequencies",
    }[hypothesis.cause]
