import pytest

from bearing_core.diagnosis import verdict_key
from bearing_core.jobs.cache import once
from bearing_core.trend import history

_MEASURED = {"verdict_on": {}, "measure_indicators": {}}


def _shared(measure, store):
    return lambda recording: once(store, verdict_key(recording), lambda: measure(recording))


@pytest.fixture(autouse=True)
def measured_once(monkeypatch):
    """Most histories begin with the same sound readings, which need measuring only once."""
    search = history.verdict_on
    monkeypatch.setattr(history, "verdict_on", lambda each: search(each).without_spectra())
    for name, store in _MEASURED.items():
        monkeypatch.setattr(history, name, _shared(getattr(history, name), store))
