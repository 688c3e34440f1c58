"""Fetching the two CWRU sets that the published experiments use."""

from pathlib import Path

from bearing_core.errors import DataError, FileError, SettingError
from bearing_core.progress import Progress
from bearing_core.recordings.metadata.cwru import catalogue
from bearing_core.storage import cache_folder

CWRU_URL = "https://engineering.case.edu/sites/default/files/"
_TIMEOUT_S = 20


def _at_four_loads(*first_records: int) -> tuple[int, ...]:
    return tuple(first + load for first in first_records for load in range(4))


CWRU_SETS = {
    "fan-end": (97, *_at_four_loads(278, 282, 294)),
    "drive-end": (97, *_at_four_loads(105, 169, 209, 118, 185, 222, 130, 197, 234)),
}


def download_cwru(
    set_name: str,
    progress: Progress | None = None,
    base_url: str = CWRU_URL,
) -> list[Path]:
    """The files of one of `CWRU_SETS`, checked by SHA-256. Only what the cache lacks is fetched."""
    if set_name not in CWRU_SETS:
        raise SettingError(f"The CWRU set must be {' or '.join(CWRU_SETS)}, not {set_name!r}.")
    records = CWRU_SETS[set_name]
    paths: list[Path] = []
    for record in records:
        if progress:
            progress(len(paths), len(records))
        paths.append(_fetch(record, base_url))
    if progress:
        progress(len(paths), len(records))
    return paths


def _fetch(record: int, base_url: str) -> Path:
    import pooch
    import requests

    name, folder = f"{record}.mat", cache_folder() / "cwru"
    cache = pooch.create(
        path=folder,
        base_url=base_url,
        registry={name: f"sha256:{catalogue()[record].sha256}"},
        retry_if_failed=1,
    )
    pooch.get_logger().setLevel("WARNING")
    try:
        return Path(cache.fetch(name, downloader=pooch.HTTPDownloader(timeout=_TIMEOUT_S)))
    except requests.HTTPError as error:
        status = getattr(error.response, "status_code", "unknown")
        raise FileError(
            name, f"The CWRU site refused it (status {status}).", "Try again later."
        ) from error
    except requests.exceptions.ChunkedEncodingError as error:
        raise FileError(
            name, "The download was cut off.", "Try again: the files already fetched are kept."
        ) from error
    except requests.RequestException as error:
        raise DataError(
            "The CWRU site cannot be reached. Check the connection and try again: the files "
            "already fetched are kept. The simulated rig needs no network."
        ) from error
    except ValueError as error:
        raise FileError(
            name, "The download does not match its SHA-256, and was discarded.", "Try again later."
        ) from error
    except OSError as error:
        raise FileError(
            str(folder),
            f"The download cannot be saved here ({error.strerror}).",
            "Free some space, or set BEARING_LENS_CACHE to another folder.",
        ) from error
