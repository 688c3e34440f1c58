"""`python -m benchmarks [NAME...]`: the speed targets of tuning, or the benchmarks named."""

import subprocess
import sys

SPEED = ("fitting", "sammon", "features", "drafts", "parameter_map", "slow_pages", "large")

# A process for each, so that none inherits another's caches or memory.
codes = [
    subprocess.call([sys.executable, "-m", f"benchmarks.{name}"]) for name in sys.argv[1:] or SPEED
]
sys.exit(any(codes))
