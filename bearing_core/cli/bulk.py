"""What the commands for many files share: their workers, their cache and their progress bars."""

import signal
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, closing, contextmanager
from dataclasses import dataclass, field
from functools import partial, wraps
from pathlib import Path
from typing import Any, Protocol, TypeVar

import click

from bearing_core.cli.inputs import Command, Inputs, add_options, tell
from bearing_core.cli.progress import Bars
from bearing_core.errors import DataError, FileError, SettingError
from bearing_core.jobs.cache import DiskCache, code_digest, trim
from bearing_core.jobs.pool import in_parallel
from bearing_core.progress import Progress
from bearing_core.recordings import Recording
from bearing_core.recordings.loading.file_scan import Outline
from bearing_core.storage import cache_folder
from bearing_core.words import counted, listed

T = TypeVar("T")

CACHE_GB = 5
CONNECT_SECONDS = 10
_OPTIONS = (
    click.option(
        "--jobs",
        type=click.IntRange(1),
        metavar="N",
        help="The most processes to work in. Default: one for each core. Small jobs use one.",
    ),
    click.option(
        "--scheduler",
        metavar="ADDRESS",
        help="Work on a Dask cluster, such as tcp://host:8786. Its workers need this version of "
        "Bearing Lens with its dask extra, and the files at the same paths.",
    ),
    click.option(
        "--no-cache",
        is_flag=True,
        help="Use no earlier results, and keep none. Otherwise a repeated or interrupted run goes "
        f"on from where it was. Beyond {CACHE_GB} GB the longest unused are deleted; the variable "
        "BEARING_LENS_CACHE names another folder for them.",
    ),
)


@dataclass(frozen=True)
class Bulk:
    """A command's progress bars, and the `folder` of its cache unless that is turned off."""

    folder: Path | None
    report: Bars = field(default_factory=Bars)

    def cache(self, kind: type[T]) -> DiskCache[T] | None:
        return DiskCache(self.folder, kind) if self.folder else None

    @property
    def outlines(self) -> DiskCache[Outline] | None:
        return self.cache(Outline)

    def progress(self, stage: str) -> Progress:
        return partial(self.report, stage)


def bulk_options(command: Command) -> Command:
    """Add the options above, and hand the command a `bulk`. It goes below `reading_options`."""

    @wraps(command)
    def in_bulk(
        inputs: Inputs, jobs: int | None, scheduler: str | None, no_cache: bool, **given: Any
    ) -> None:
        bulk = Bulk(None if no_cache else (cache_folder() / "results").absolute())
        started = time.time()
        with _tidy_on_termination(), _workers(jobs, scheduler, inputs.paths), closing(bulk.report):
            command(inputs=inputs, bulk=bulk, **given)
        if bulk.folder:
            # File times are coarse, by up to two seconds.
            trim(bulk.folder, CACHE_GB * 10**9, used_before=started - 2)

    return add_options(in_bulk, _OPTIONS)


def recordings_of(inputs: Inputs, bulk: Bulk) -> list[Recording]:
    """The recordings among the inputs. Tables of features are skipped, or refused if alone."""
    loaded = inputs.read(bulk.outlines)
    if loaded.tables:
        tables = listed(table.name for table in loaded.tables)
        problem = f"{tables}: This command needs signals, and not a table of features."
        if not loaded.recordings:
            raise DataError(f"{problem} If the columns are signals, say --columns channels.")
        tell(f"Skipped {problem}")
    return loaded.recordings


class _Measured(Protocol):
    """What came of measuring many recordings, such as a feature table or a history."""

    @property
    def excluded(self) -> Sequence[FileError]: ...

    @property
    def notes(self) -> Sequence[str]: ...


def tell_about(measured: _Measured) -> None:
    """Print which recordings were excluded, and any notes."""
    for error in measured.excluded:
        tell(f"Excluded {error}")
    if count := len(measured.excluded):
        tell(f"Excluded {counted(count, 'recording')}.")
    for note in measured.notes:
        tell(f"Note: {note}")


@contextmanager
def _tidy_on_termination() -> Iterator[None]:
    """Exit in order on a job scheduler's SIGTERM, which would leave partial files behind."""
    before = signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, before)


def _workers(
    jobs: int | None, scheduler: str | None, paths: Sequence[Path]
) -> AbstractContextManager[object]:
    if scheduler and jobs:
        raise SettingError("A cluster decides how many workers there are. Leave out --jobs.")
    if scheduler:
        return _cluster(scheduler, paths)
    return in_parallel(jobs)


@contextmanager
def _cluster(address: str, paths: Sequence[Path]) -> Iterator[None]:
    try:
        from distributed import Client
    except ImportError:
        raise SettingError(
            "--scheduler needs Dask. Install it with: pip install distributed"
        ) from None
    try:
        client = Client(address, timeout=CONNECT_SECONDS)
    except (OSError, ValueError) as error:
        raise SettingError(
            f"No Dask scheduler answers at {address}. Give the address that `dask scheduler` "
            "prints, such as tcp://host:8786."
        ) from error
    with client:
        _check_workers(client, [path.expanduser().absolute() for path in paths])
        with in_parallel(client=client):
            yield


def _check_workers(client: Any, paths: Sequence[Path]) -> None:
    """Refuse a cluster whose workers have other code, or cannot see the files.

    Other code would give other results, and a missing share would look like bad files.
    """
    try:
        client.wait_for_workers(1, timeout=CONNECT_SECONDS)
    except TimeoutError as error:
        raise SettingError("The cluster has no workers. Start some with `dask worker`.") from error
    try:
        alike = set(client.run(code_digest).values()) == {code_digest()}
    except ImportError:
        alike = False
    if not alike:
        raise SettingError("Not every worker has this version of bearing-lens. Install it on all.")
    for worker, unseen in client.run(_missing, [path for path in paths if path.exists()]).items():
        if unseen:
            raise SettingError(
                f"The worker at {worker} cannot see {unseen[0]}. Share the files at that path."
            )


def _missing(paths: Sequence[Path]) -> list[Path]:
    return [path for path in paths if not path.exists()]
