"""Novelty and unseen loads, on the public recordings."""

from bearing_core.analysis import Settings
from benchmarks.measuring import report
from harness.generalising import held_out


def main() -> None:
    for use_labels, how in ((True, "labelled"), (False, "no labels")):
        unseen = held_out(Settings(use_labels=use_labels))
        novel = {what: (frame["novel"].sum(), len(frame)) for what, frame in unseen.items()}
        _share(f"Unseen race class novel, {how}", *novel["race class"], least=0.9)
        _share(f"Unseen ball class novel, {how}", *novel["ball class"])
        _share(f"Unseen load novel, {how}", *novel["load"], most=0.1)
        if use_labels:
            loads = unseen["load"]
            _share(
                "Unseen load in its own state", sum(loads["state"] == loads["label"]), len(loads)
            )


def _share(
    work: str, count: int, total: int, least: float | None = None, most: float | None = None
) -> None:
    measured = f"{count} of {total} ({count / total:.0%})"
    if least is not None:
        report(work, measured, f"≥ {least:.0%}", bool(count >= least * total))
    elif most is not None:
        report(work, measured, f"≤ {most:.0%}", bool(count <= most * total))
    else:
        report(work, measured)


if __name__ == "__main__":
    main()
