"""Every number on which a status depends, with its reason.

`python -m benchmarks.trend_rules` removes each rule in turn. One that changes no case goes.
"""

from dataclasses import dataclass

# --- How a reading is measured ---
# Fewer samples fill no band.
LEAST_SAMPLES = 256
# Frames so long resolve the lowest band, and the median of so many passes over a knock.
FRAME_SECONDS, MOST_FRAMES = 0.5, 64
# Lines half a hertz wide tell 1× from its neighbours, given so many turns.
SPECTRUM_SECONDS, LEAST_TURNS = 2.0, 8
# A longer envelope costs time and shows no more lines.
ENVELOPE_SAMPLES = 2**17
# A long reading is measured in pieces of at least so many values, and is never held whole.
PIECE_VALUES = 2**21

# --- Words only ---
# A line or a band is named as what grew once it has outgrown the spectrum by this much.
OWN_GROWTH_DB = 4.0


@dataclass(frozen=True)
class Limits:
    """The limits of validity and severity. Levels are in dB: 6 is twofold, and 20 tenfold."""

    # --- Whether a reading is valid: its rms against the baseline's median ---
    # A machine at rest shows only its neighbours: under a fifth.
    silent_db: float = 14.0
    # Beside a reading or two, only a twentieth is surely a stop, and not a collapse after it.
    surely_silent_db: float = 26.0
    # Under an alarm, half is already too good to be true.
    suspect_db: float = 6.0
    # Between the most that real damage gave, 51 dB, and the 60 dB from g to mg.
    other_unit_db: float = 55.0
    # A last reading is out of date after so long, and so many of the machine's own intervals.
    overdue_days: float = 30.0
    overdue_intervals: float = 3.0

    # --- What is usual ---
    # Fewer readings give no range, and more would take in early wear.
    least_baseline: int = 5
    full_baseline: int = 20
    # While its halves differ by more, the machine is running in, and the baseline moves on.
    run_in_db: float = 0.5
    # A reading this far beyond the first five does not join them, or a slow climb would be hidden.
    creep_db: float = 4.0
    # The top of the usual range: above a second way of running, and below a lone knock.
    top: float = 0.8
    # Among two dozen bands, one always lies above its range by chance; seldom by so many spreads.
    sigmas: float = 3.0
    # Twice the top of the range is no chance, however wide a climb has made the range.
    sure_db: float = 6.0
    # Temperature alone moves levels this much, however steady the baseline happened to be.
    least_spread_db: float = 0.5
    # A band that gained what its neighbour lost, within this factor, holds a tone that drifted.
    moved: float = 2.0
    # "Most of the spectrum" is the median of the highest six octaves, where damage shows.
    broad_bands: int = 12
    # At a new duty a sound machine may be twice as loud, and grow with the cube of its speed.
    duty_db: float = 6.0
    db_a_decade: float = 60.0

    # --- How severe it is: its rise over the top of the range ---
    # Wear first raises a high band. Many sound machines do too, so that is never more than `watch`.
    band_watch: float = 3.0
    # Then it strikes: new impacts have this peak-to-noise ratio, so many times the baseline's.
    line: float = 8.0
    new_line: float = 2.0
    # Whitening silences the beats of tones. A line that stands this high after it is of impacts.
    whitened_line: float = 5.5
    # At the end it lifts most of the spectrum, which is graver once damage is known.
    broadband_alert: float = 6.0
    broadband_danger: float = 10.0
    damaged_danger: float = 6.0
    # A collapse shows soonest as a jump over the recent readings.
    jump_danger: float = 8.0
    recent: int = 10
    # The rotor raises only 1× or its harmonics, which a change of load may double.
    shaft_alert: float = 12.0
    # One resonance or one tone raises the rms, and leaves most of the spectrum alone.
    overall_alert: float = 12.0
    overall_danger: float = 17.0

    # --- When a status changes ---
    # One knock is no fault: two of so many readings raise a status, and it stands for so many.
    memory: int = 3


LIMITS = Limits()
