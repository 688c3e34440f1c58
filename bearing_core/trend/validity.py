"""Whether a reading is valid: of the running machine, and able to show what the others showed."""

from bearing_core.diagnosis.faults.verdict import Verdict
from bearing_core.errors import FileError
from bearing_core.trend.assessment import Assessment
from bearing_core.trend.baseline import Rise
from bearing_core.trend.limits import Limits
from bearing_core.trend.reading import Reading
from bearing_core.words import counted

_CHECK_SENSOR = "Check the sensor and its cable, and measure again."


def stopped(reason: str) -> Assessment:
    return Assessment("stopped", reason, "Not running", "Measure it when it runs.")


def unmeasured(error: FileError, verdict: Verdict) -> Assessment:
    """`check` for a reading that could not be measured, with all the remedies that it needs."""
    faster = f" Record at {verdict.needed_fs:,.0f} Hz or more." if verdict.needed_fs else ""
    return Assessment.check(f"{error.cause} {error.remedy}", "Not measured", error.remedy + faster)


def faulty(*reasons: str) -> Assessment:
    return Assessment.check(" ".join(reasons), "Faulty measurement", _CHECK_SENSOR)


def implausible(
    reading: Reading, rises: list[Rise], limits: Limits, *, ready: bool, alarmed: bool
) -> Assessment | None:
    """`stopped` or `check` for a reading too quiet or too loud to be the running machine's.

    `ready` says that it has a baseline, and `alarmed` that an alarm stands.
    """
    if reading.verdict.damaged and not (reading.verdict.weak or alarmed):
        return None  # Only a turning shaft strikes, and new damage may be of any loudness.
    most = max((rise.overall_grown for rise in rises), default=0.0)
    if alarmed and ready and rises and all(_fallen(each, limits, alarmed) for each in rises):
        return faulty(
            "It is far quieter than its baseline. Check that the sensor has not come off; "
            "if the machine was repaired, mark the repair."
        )
    if most < -(limits.silent_db if ready else limits.surely_silent_db):
        if alarmed or (not reading.dead and (reading.unusable or reading.missing)):
            return faulty("It is silent. Check that the sensor has not come off.")
        return stopped("It is silent: at rest, unless the sensor has come off.")
    if rises and min(rise.overall_grown for rise in rises) > limits.other_unit_db:
        return Assessment.check(
            f"It is {10 ** (most / 20):,.0f} times its baseline, as when the unit or the gain has "
            "changed.",
            "Another unit or gain",
            "Correct the unit or the gain, or move the baseline.",
        )
    return faulty(*reading.unusable) if reading.dead else None


def quiet_channels(
    reading: Reading, rises: list[Rise], limits: Limits, *, alarmed: bool
) -> list[str]:
    return [
        f"Channel {reading.channels[rise.channel].name} has gone quiet. Check its sensor."
        for rise in rises
        if _fallen(rise, limits, alarmed)
    ]


def too_slow(reading: Reading) -> Assessment | None:
    """`check` if a reading's sampling rate cannot show a bearing's impacts."""
    if not (needed := reading.verdict.needed_fs):
        return None
    return Assessment.check(
        reading.verdict.obstacle or "",
        "Sampling rate too slow",
        f"Record at {needed:,.0f} Hz or more.",
    )


def unsearched(reading: Reading) -> Assessment | None:
    if not (obstacle := reading.verdict.obstacle):
        return None
    return too_slow(reading) or Assessment.check(obstacle, "Not searched", "Record for longer.")


def narrower(reading: Reading, top_hz: float) -> Assessment | None:
    """`check` if a reading's spectrum ends below that of the readings that raised an alarm."""
    if reading.top_hz >= top_hz:
        return None
    return too_slow(reading) or Assessment.check(
        f"Its sampling rate shows nothing above {reading.top_hz:,.0f} Hz, and the alarm came from "
        f"readings that reach {top_hz:,.0f} Hz.",
        "Sampling rate too slow",
        "Record at the earlier sampling rate.",
    )


def too_few(count: int, least: int, new_duty: str | None) -> Assessment:
    so_far = f"{count} of the {least} that a baseline needs"
    more = f"Take {counted(least - count, 'more reading')}"
    if new_duty:
        reason = f"A new duty, {new_duty}, with too few readings to judge: {so_far}."
        return Assessment.check(reason, "New duty", f"{more} at this duty.")
    return Assessment.check(f"Too few readings to judge: {so_far}.", "Too few readings", f"{more}.")


def _fallen(rise: Rise, limits: Limits, alarmed: bool) -> bool:
    if alarmed:
        return min(rise.overall_grown, rise.broadband_grown) < -limits.suspect_db
    return rise.overall_grown < -limits.silent_db
