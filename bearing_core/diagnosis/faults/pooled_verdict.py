"""The verdict on a group of recordings, such as a cluster."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from bearing_core.bearings import FAULTS, Fault
from bearing_core.diagnosis.faults.verdict import (
    NOT_HEALTHY,
    TITLES,
    Verdict,
    fault_code,
    grade,
    named,
)
from bearing_core.diagnosis.rotor import ROTOR_FAULTS, RotorFault

# A part with this share of a group is not hidden behind a commoner one.
_MINORITY = 0.25


@dataclass(frozen=True, eq=False)
class PooledVerdict:
    """The faults of a group of recordings.

    `shares` gives the part of the group with each cause: a part, `bearing`, or a rotor fault. It is
    `mixed` if its `faults` are those of different recordings. `example` is the index, among the
    pooled verdicts, of a typical one to show.
    """

    faults: tuple[Fault, ...]
    damaged: bool
    shares: dict[str, float]
    strength: float
    example: int | None
    known: bool
    rotor_faults: tuple[RotorFault, ...] = ()
    mixed: bool = False
    searched: bool = True

    @property
    def fault(self) -> str:
        return fault_code(self.faults, self.damaged, self.searched)

    @property
    def name(self) -> str | None:
        """A name to propose for the cluster."""
        if not self.mixed:
            return named(self.faults, self.damaged, self.rotor_faults) or None
        shown = [each for each in self.shares if each in (*self.faults, *self.rotor_faults)]
        return ", ".join(f"{_title(each)} {self.shares[each]:.0%}" for each in shown).capitalize()

    @property
    def confidence(self) -> str | None:
        return grade(self.strength) if self.damaged else None

    @property
    def found(self) -> str:
        """A sentence with each cause and its share."""
        if self.example is None:
            return "None of its recordings could be searched."
        seen = ", ".join(f"{_title(each)} in {share:.0%}" for each, share in self.shares.items())
        return (
            f"Found: {seen} of this group." if seen else "No fault signature found in this group."
        )

    @property
    def reading(self) -> str:
        if self.mixed:
            return f"This group mixes faults. {self.found}"
        if self.damaged:
            return f"{self.name}: {self.confidence} confidence. {self.found}"
        if self.rotor_faults:
            return f"{self.name} is the likely cause. {self.found}"
        if self.shares:
            return f"No fault is common to most of this group. {self.found}"
        return self.found if self.example is None else f"{self.found} {NOT_HEALTHY}"


def pool_verdicts(
    verdicts: Sequence[Verdict], weights: Sequence[float] | None = None
) -> PooledVerdict:
    """Name the faults of a group, such as a cluster, if more than half of it has a fault.

    `weights` may count each recording's windows in the cluster. Recordings of which nothing is
    known have no vote. Where different recordings have different faults, each that holds a quarter
    of the group is named, with its share.
    """
    weighed = zip(verdicts, [1.0] * len(verdicts) if weights is None else weights, strict=True)
    members = {place: weight for place, (_, weight) in enumerate(weighed) if weight > 0}
    voters = {place: weight for place, weight in members.items() if _has_vote(verdicts[place])}
    found = {at: (*verdicts[at].damage, *verdicts[at].rotor_faults) for at in voters}
    total = sum(voters.values())
    votes: Counter[str] = Counter()
    for place, weight in voters.items():
        votes.update(dict.fromkeys(found[place], weight))
    shares = {cause: float(vote / total) for cause, vote in votes.most_common()}

    def share_of(places: Sequence[int]) -> float:
        return sum(voters[place] for place in places) / total if total else 0.0

    causes = [each for each in (*FAULTS, *ROTOR_FAULTS) if shares.get(each, 0) > 0.5]
    # Those of the recordings that the majority's causes do not describe.
    others = [at for at in voters if set(causes).isdisjoint(found[at])]
    apart = [
        each
        for each in (*FAULTS, *ROTOR_FAULTS)
        if share_of([at for at in others if each in found[at]]) >= _MINORITY
    ]
    most_are_faulty = share_of([at for at in voters if found[at]]) > 0.5
    mixed = bool(most_are_faulty and apart and len(causes + apart) > 1)
    causes += apart * mixed
    faults = tuple(each for each in FAULTS if each in causes)
    rotor_faults = tuple(each for each in ROTOR_FAULTS if each in causes)
    damaged = bool(faults) or share_of([at for at in voters if verdicts[at].damaged]) > 0.5

    alike = [at for at in voters if verdicts[at].damaged == damaged]
    agreeing = [at for at in alike if set(found[at]) == set(causes)]
    leading = next((each for each in shares if each in causes), None)
    agreeing = agreeing or [at for at in alike if leading in found[at]] or alike
    heaviest = max((voters[at] for at in agreeing), default=0)
    agreeing = [at for at in agreeing if 2 * voters[at] >= heaviest]
    agreeing.sort(key=lambda at: verdicts[at].strength)
    example = agreeing[len(agreeing) // 2] if agreeing else None
    return PooledVerdict(
        faults,
        damaged,
        shares,
        strength=0.0 if example is None else verdicts[example].strength,
        example=example,
        known=any(verdicts[at].known for at in members),
        rotor_faults=rotor_faults,
        mixed=mixed,
        searched=any(not verdicts[at].obstacle for at in voters),
    )


def _has_vote(verdict: Verdict) -> bool:
    """Whether it was searched, or has a rate too slow for the bearing but shows the rotor."""
    return not verdict.obstacle or (bool(verdict.needed_fs) and verdict.rotor != "unknown")


def _title(cause: str) -> str:
    return TITLES.get(cause, cause)
