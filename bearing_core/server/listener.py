"""Options of the socket that the app listens on."""

import socket
from contextlib import suppress
from functools import cache

import psutil


@cache
def send_without_delay(port: int) -> None:
    """Turn off Nagle's algorithm on Streamlit's listener: it holds each live frame back by 40 ms.

    Later connections inherit the option, so call this once the first have been accepted. On
    Windows, psutil gives no descriptor to set it on.
    """
    with suppress(psutil.Error, OSError):  # It costs only speed.
        for each in psutil.Process().net_connections("tcp"):
            if each.laddr[1:] == (port,) and each.fd != -1:
                with socket.fromfd(each.fd, each.family, each.type) as duplicate:
                    duplicate.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
