"""The names by which the server may be reached.

Any web page can point a name of its own at this machine, and so read what is served under it.
"""

import socket
from collections.abc import Iterable
from fnmatch import fnmatchcase
from functools import cache
from ipaddress import ip_address

import psutil

LOOPBACK = ("127.0.0.1", "localhost", "::1")
EVERY_ADDRESS = ("0.0.0.0", "::")


def local_address(bound: str) -> str:
    """Where this computer reaches a server. `localhost` might be another program, on `::1`."""
    return {"localhost": "127.0.0.1", "0.0.0.0": "127.0.0.1", "::": "::1"}.get(bound, bound)


def is_listed(host: str, patterns: Iterable[str]) -> bool:
    """Whether the host fits one of the patterns, such as `*.example.org` or `*`."""
    return any(fnmatchcase(host, pattern.lower().rstrip(".")) for pattern in patterns)


def is_this_machine(host: str) -> bool:
    if host in own_addresses():
        return True
    name = socket.gethostname().lower()
    short = name.partition(".")[0]
    # Looking up the full name can take seconds, so it waits until somebody uses one.
    return host in (name, short, f"{short}.local") or (
        host.startswith(f"{short}.") and host == _full_name()
    )


def own_addresses() -> list[str]:
    """This machine's IP addresses. They are not cached, since a laptop changes networks."""
    return [
        each.address.partition("%")[0].lower()
        for addresses in psutil.net_if_addrs().values()
        for each in addresses
        if each.family in (socket.AF_INET, socket.AF_INET6)
    ]


def network_addresses() -> list[str]:
    """The addresses at which other computers are likely to reach this one."""
    found = [ip_address(each) for each in own_addresses() if ":" not in each]
    return [str(each) for each in found if not (each.is_loopback or each.is_link_local)]


@cache
def _full_name() -> str:
    return socket.getfqdn().lower()
