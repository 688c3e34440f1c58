"""What a signal shows, worked out once. Every cache of verdicts goes by `verdict_key`."""

from bearing_core.diagnosis.faults.search import verdict_key, verdict_on
from bearing_core.diagnosis.faults.verdict import Verdict
from bearing_core.jobs.cache import Store, once
from bearing_core.recordings import Recording


def examined(recording: Recording, cache: Store[Verdict] | None = None) -> Verdict:
    """Its verdict as it stands alone, without the spectra."""
    return once(cache, verdict_key(recording), lambda: verdict_on(recording).without_spectra())
