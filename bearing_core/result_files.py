"""The files that commands write, and how one of them is told from a user's own."""

import csv
import json
import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

FEATURES = "features.csv"
_RUNS = {"algorithm", "case", "seed", "rand", "ari"}
# The columns that each table has in every release. Later releases may have more.
COLUMNS: dict[str, set[str]] = {
    FEATURES: {"file", "start_s", "label"},
    "windows.csv": {"file", "start_s", "label", "cluster"},
    "recordings.csv": {"file", "state", "membership", "novel", "fault"},
    "evidence.csv": {"file", "fault", "band_low_hz", "band_high_hz", "reading"},
    "memberships.csv": {"file", "state", "membership", "novel", "cluster", "map_x", "map_y"},
    "sweep.csv": {"n_clusters", "silhouette", "stability", "agreement"},
    "trend.csv": {"file", "deviation", "alarm", "stopped"},
    "machines.csv": {"machine", "status", "since", "reason"},
    **dict.fromkeys(("runs.csv", "runs_retuned.csv", "runs_defaults.csv"), _RUNS),
    "findings.csv": {"question", "published", "ours", "verdict"},
    "cluster_counts.csv": {"n_clusters", "seed", "FCMFP", "FCM"},
}
SUMMARY = "summary.json"
# Two commands write a summary. In a folder that they share, the earlier one's takes this name.
KEPT_SUMMARY = {"analyze": "summary_analyze.json", "compare": "summary_compare.json"}
_OF_A_STUDY = ("runs_retuned.csv", "runs_defaults.csv", "findings.csv", "cluster_counts.csv")
# Each command's files, each with the option without which it is not written.
RESULTS: dict[str, dict[str, str | None]] = {
    "analyze": dict.fromkeys(("windows.csv", SUMMARY, "report.html", "live.html", "analysis.lens")),
    "sweep": dict.fromkeys(("sweep.csv", "sweep.html")),
    "compare": dict.fromkeys(("runs.csv", SUMMARY)) | dict.fromkeys(_OF_A_STUDY, "study"),
    "diagnose": {"recordings.csv": None, "evidence.csv": None, "memberships.csv": "model"},
    "trend": dict.fromkeys(("trend.csv", "machines.csv", "machines.html")),
}
NAMES = {FEATURES, *KEPT_SUMMARY.values()}.union(*RESULTS.values())
# The folders of figures and LaTeX tables, and the endings of what is written to them.
PAPER_FOLDERS = {"figures": (".pdf", ".svg", ".png"), "tables": (".tex",)}
_HEAD_BYTES = 2**16


def paper_mark(command: str, stem: str) -> str:
    """The signature in a command's figure or table.

    It has the file's name in it, so that a copy which the user has renamed is the user's.
    """
    return f"Written by bearing-lens {command} as {stem}, which the next run replaces"


def command_of_paper_file(path: Path) -> str | None:
    """The command that wrote this figure or LaTeX table, if one did."""
    if path.suffix in PAPER_FOLDERS.get(path.parent.name, ()) and path.is_file():
        mark = paper_mark(r"(\w+)", re.escape(path.stem)).encode(errors="replace")
        with suppress(OSError), path.open("rb") as stream:
            head = stream.read(_HEAD_BYTES)
            stream.seek(max(0, path.stat().st_size - 4 * _HEAD_BYTES))  # a PDF has it near its end
            found = re.search(mark, head + stream.read())
            return found[1].decode() if found else None
    return None


def is_result(path: Path, kind: str) -> bool:
    """Whether the file holds what a command writes under the name `kind`."""
    if any(kind.endswith(endings) for endings in PAPER_FOLDERS.values()):
        return command_of_paper_file(path) is not None
    if kind in COLUMNS:
        return _has_columns(columns_in(path), kind)
    with suppress(OSError, ValueError), path.open("rb") as stream:
        if kind.endswith(".json"):
            summary = json.load(stream)
            return isinstance(summary, dict) and {"version", "simulated"} <= summary.keys()
        head = stream.read(_HEAD_BYTES)
        if kind.endswith(".html"):
            return b"Bearing Lens</title>" in head
        return head.startswith(b"PK") and b"analysis.json" in head
    return False


def columns_in(path: Path) -> list[str]:
    """The leading columns of a CSV or Parquet table, or none if it cannot be read."""
    # Arrow's errors are ValueErrors too.
    with suppress(OSError, ValueError, csv.Error), path.open("rb") as stream:
        if path.suffix.lower() == ".parquet":
            from pyarrow.parquet import read_schema

            return list(read_schema(stream).names)
        lines = stream.read(_HEAD_BYTES).decode("utf-8-sig", "replace").splitlines()
        return next(csv.reader(lines[:1]), [])
    return []


def command_of_summary(path: Path) -> str | None:
    """The command that wrote this summary, if one did."""
    if not is_result(path, SUMMARY):
        return None
    return "analyze" if "n_windows" in json.loads(path.read_bytes()) else "compare"


def results_with(columns: Iterable[str]) -> set[str]:
    """The results that a table with these columns may be, whatever it is called now."""
    found = set(columns)
    return {kind for kind in COLUMNS if _has_columns(found, kind)}


def _has_columns(columns: Iterable[str], kind: str) -> bool:
    """Whether these are the columns of a result. One with labels added is the user's."""
    found = set(columns)
    return COLUMNS[kind] <= found and ("label" in found) == ("label" in COLUMNS[kind])
