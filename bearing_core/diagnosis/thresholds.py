"""The thresholds by which faults are found and named, each with its reason.

`python -m benchmarks.rules` removes each in turn. One whose removal changes no case goes.
"""

from dataclasses import dataclass

from bearing_core.signal.lines import CONFIRMED

# The strengths from which confidence is medium and high. Damage is reported from 1.
MEDIUM, HIGH = 1.5, 3.0


@dataclass(frozen=True)
class Thresholds:
    """Thresholds for the bearing and the rotor.

    Those marked "fitted" are chosen by `benchmarks.naming`, with one rig left out in turn.
    """

    # --- Which series of lines are looked at ---
    # Knocks slower than this many to a turn lie too close in a spectrum, and are timed instead.
    slow_order: float = 0.75
    # Beats between tones show only in raw envelopes. Impacts stand so high in a whitened one too.
    raw_witness: float = 4.0

    # --- What damage takes: strength is the least of a series' measures over these ---
    # Three lines of noise reach this peak-to-noise ratio once in 10¹¹ trials. A stretch has 10⁵.
    height: float = 4.0
    # A long recording makes any line significant, so it needs a modulation depth as well.
    depth: float = 0.17
    # Beats make raw envelopes the busier.
    raw_depth: float = 0.3
    # Fitted. Impacts modulate a wide band, and a sound bearing's waviness only a narrow one.
    loudness: float = 2.7
    # A loose part's every third line is no fault: a series must stand above any that contains it.
    contrast: float = 1.5
    # The harmonics of slow knocks are uneven enough to pass that.
    contrast_among_knocks: float = 1.8
    # Loudness is by the turn, and a shaft of unknown speed may be twice as fast as assumed.
    unknown_speed_factor: float = 2.0

    # --- Impacts without clear lines ---
    # Regular knocks repeat this share of the envelope's excess, and modulate it this deeply.
    knock_echo: float = 0.45
    knock_depth: float = 0.3
    # Fitted. The envelope's noise over a Gaussian signal's, for irregular impacts.
    excess: float = 3.6
    # A damaged ball strikes in bursts as it rolls through its track. Stray clicks do not bunch.
    bunching: float = 1.8
    # So many turns must peak so far above the envelope's mean. A bump or two does not.
    struck_turns: int = 8
    struck_peak: float = 3.5

    # --- The speed. Scores work like log-likelihoods ---
    # Support from the shaft's lines that noise does not give.
    confirming_support: float = CONFIRMED
    # Fitted. With no speed stated, the strongest line in velocity is the shaft's if its harmonics
    # have this much support, and this much more than those of any unrelated speed.
    own_support: float = 3.0
    own_lead: float = 1.0
    # A slower line of this share of its size might be the shaft itself.
    own_slower: float = 0.5
    # A stated speed is mostly within this share, and now and then far off.
    stated_spread: float = 0.025
    far_off_cost: float = 3.5
    # A tachometer, or the shaft's own line, outweighs all other lines.
    measured_worth: float = 4.0

    # --- The cause ---
    # Slip and rounded geometry move a fault order by about this share.
    slip: float = 0.018
    # Hypotheses within this much of the best also fit, and then no part is named.
    margin: float = 1.5
    # Damage is reported unless a harmless cause leads by this much.
    harmless_lead: float = 1.0
    # A part that moves through the load zone has sidebands: the cost of none, and their worth.
    inner_sidebands: tuple[float, float] = (1.3, 3.3)
    ball_sidebands: tuple[float, float] = (2.0, 4.0)
    # With this share of its sidebands, one turn apart, an inner race measures the speed.
    spacing_sidebands: float = 0.7
    # Another bearing than the given one is rare. One that was never given is not.
    unlisted_cost: float = 2.6
    unknown_bearing_cost: float = 1.0
    # Belts and other shafts are mostly slower than the shaft, and seldom faster.
    belt_costs: tuple[float, float] = (0.3, 2.5)
    # Any rate is a whole order of some speed. That says much only at a speed that is known, and
    # less at 3 to 5, where the commonest bearings' orders are.
    unlocked_cost: float = 2.7
    locked_gains: tuple[float, float] = (-0.5, 0.3)
    # A rate that fits the mains, or a listed frequency, is seldom chance.
    mains_gain: float = 1.2
    listed_gain: float = 1.6
    # A series that is this much deeper than another is not among its sidebands.
    sideband_limit: float = 1.3
    # One fault throws lines that pass for another, so a second needs this strength.
    second_strength: float = 1.3

    # --- A whole recording ---
    # Among many stretches, chance gives weak damage in one. It counts from this strength, in this
    # share of them, or in so many in a row.
    beyond_doubt: float = 2.0
    lasting_share: float = 1 / 3
    lasting_run: int = 3
    # Impacts ring a housing at some kilohertz. Below this rate, most known faults do not show.
    least_fs: float = 5000.0

    # --- Beside peers ---
    # The quiet ones among peers, many of which may be faulty.
    quiet_share: float = 0.2
    # One or two healthy recordings may be quiet by chance. From so many, their median counts.
    healthy_peers: int = 3
    # Fitted. Weak evidence is damage if the high band is this much louder than theirs, or has this
    # excess kurtosis.
    louder: float = 1.5
    impulsive: float = 3.0
    # Lines this strong stand, though their cause is in doubt.
    standing_strength: float = 2.5

    # --- The rotor ---
    # Fitted. Its orders are raised at this many times those of its quiet peers.
    rotor_rise: float = 4.0
    # A sound machine's median is no low estimate, so less will do beside it.
    rotor_rise_over_sound: float = 3.0
    # The end of zone B for most classes of machine, in mm/s. Above it, no peers are needed.
    rough_mm_s: float = 4.5
    # The shaft's orders are the cause if they hold this share of the power in velocity.
    rotor_share: float = 0.5
    # "2× near or above 1×" is misalignment.
    twice_over_once: float = 0.7
    # Looseness is a run of so many further whole or half orders, of this share of the highest.
    run_length: int = 4
    run_height: float = 0.15
    # 1× or 2× is a cause of its own if it stands this far above such a run.
    above_run: float = 4.0


THRESHOLDS = Thresholds()
