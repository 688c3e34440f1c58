"""Plugins pickled for worker processes. These pickles are never written to disk."""

import pickle
from functools import lru_cache

import cloudpickle

from bearing_core.errors import PluginError
from bearing_core.plugins.error_locations import place
from bearing_core.plugins.registry import Plugin, registered

# Where each plugin was registered, and the plugin.
Packed = tuple[tuple[str, bytes], ...]


class NotSentError(PluginError):
    """A plugin cannot reach a worker. This process can still do the work."""


def packed() -> Packed:
    return tuple(map(_packed, registered()))


def _packed(plugin: Plugin) -> tuple[str, bytes]:
    where = place(plugin.filename, plugin.line)
    try:
        return where, cloudpickle.dumps(plugin)
    except Exception as error:
        raise NotSentError(
            f"{where}: “{plugin.declared.name}” cannot be sent to the workers ({error}). "
            "Open its files and locks within its functions, or work without the cluster."
        ) from error


def unpacked(plugins: Packed) -> tuple[Plugin, ...]:
    return tuple(_unpacked(*each) for each in plugins)


@lru_cache(maxsize=64)
def _unpacked(where: str, content: bytes) -> Plugin:
    try:
        return pickle.loads(content)
    except Exception as error:
        raise NotSentError(
            f"{where}: A worker cannot load this plugin ({error}). Install what it imports on all."
        ) from error
