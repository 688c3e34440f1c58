"""How the app is served. The command chooses this before it starts `app.py`."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from bearing_core.errors import SettingError
from bearing_core.lab.blind import BlindLab
from bearing_core.projects.given_files import Given
from bearing_core.server import hosts
from bearing_core.server.hosts import EVERY_ADDRESS, LOOPBACK
from bearing_core.server.memory import available_bytes
from bearing_core.storage import home_folder

# Features, maps and clusterings take room too, and so does a file while it is being read.
SHARE_OF_MEMORY = 1 / 3
SHARE_OF_A_VISITOR = 1 / 10


def _number(variable: str, default: float) -> float:
    text = os.environ.get(variable)
    try:
        if not 0 < (number := float(text or default)) < 1e9:
            raise ValueError
    except ValueError:
        raise SettingError(f"{variable} must be a number above 0, not {text}.") from None
    return number


def _memory_bytes() -> int:
    default = available_bytes() * SHARE_OF_MEMORY / 1e9
    return int(1e9 * _number("BEARING_LENS_MEMORY_GB", default))


@dataclass(frozen=True)
class Config:
    """The server's address, data and limits.

    `listed_hosts` are accepted besides this machine's own names, such as a proxy's.

    `base_path` is empty, or like `/lens`. `quota_bytes` and `visitor_days` hold for each visitor to
    a shared server. `lessons` is the folder of the lecturer's own. In a `blind` lab, visitors get
    its copies in place of what is given.
    """

    address: str = LOOPBACK[0]
    port: int = 8501
    listed_hosts: tuple[str, ...] = ()
    given: Given | None = None
    base_path: str = ""
    opens_browser: bool = False
    lessons: Path | None = None
    blind: BlindLab | None = None
    upload_bytes: int = 10**9
    home: Path = field(default_factory=home_folder)
    memory_bytes: int = field(default_factory=_memory_bytes)
    quota_bytes: int = field(
        default_factory=lambda: int(1e9 * _number("BEARING_LENS_QUOTA_GB", 0.5))
    )
    visitor_days: float = field(default_factory=lambda: _number("BEARING_LENS_VISITOR_DAYS", 7))

    def under_streamlit(self, allowed_hosts: Sequence[str], base_url_path: str) -> "Config":
        """The configuration with Streamlit's options of these names, whose hosts come first."""
        path = f"/{base_url_path.strip('/')}".rstrip("/")
        return replace(self, listed_hosts=(*allowed_hosts, *self.listed_hosts), base_path=path)

    @property
    def shared(self) -> bool:
        """Whether other computers reach it, directly or through a proxy."""
        return not {self.address, *self.listed_hosts} <= {*LOOPBACK}

    @property
    def has_class(self) -> bool:
        """Whether the owner is shown what visitors do in lessons."""
        return self.shared or bool(self.blind or self.lessons)

    def accepts(self, host: str) -> bool:
        host = host.lower().rstrip(".")
        if hosts.is_listed(host, (*LOOPBACK, self.address, *self.listed_hosts)):
            return True
        return self.address not in LOOPBACK and hosts.is_this_machine(host)

    @property
    def local_host(self) -> str:
        return hosts.local_address(self.address)

    def owner_address(self, key: str) -> str:
        return f"{self._address_at(self.local_host)}?key={key}"

    @property
    def visitor_addresses(self) -> list[str]:
        """Where other computers find the app, the likeliest first. A proxy is taken to use TLS."""
        names = [name for name in self.listed_hosts if "*" not in name and name not in LOOPBACK]
        if self.address in LOOPBACK:
            return [f"https://{name}{self.base_path}/" for name in names]
        own = hosts.network_addresses() if self.address in EVERY_ADDRESS else [self.address]
        return [self._address_at(host) for host in (*names, *own)]

    def _address_at(self, host: str) -> str:
        return f"http://{f'[{host}]' if ':' in host else host}:{self.port}{self.base_path}/"


chosen: Config | None = None
