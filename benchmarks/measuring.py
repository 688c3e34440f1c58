"""What benchmarks share: timing, and the table that they print."""

import time
from collections.abc import Callable


def best_seconds(work: Callable[[], object], runs: int = 3) -> float:
    times = []
    for _ in range(runs):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def report(work: str, measured: str, target: str = "", met: bool | None = None) -> None:
    verdict = {True: "met", False: "MISSED", None: ""}[met]
    print(f"{work:<52} {measured:<62} {target:<14} {verdict}".rstrip(), flush=True)
