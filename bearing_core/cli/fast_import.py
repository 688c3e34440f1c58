"""Importing a command or the app without the garbage collector's passes."""

import gc
import sys
from importlib import import_module
from types import ModuleType


def fast_import(name: str) -> ModuleType:
    """Import a module, and keep all that it brings out of later collections too.

    The libraries make many lasting objects and little garbage, so walking them only costs time.
    """
    if name in sys.modules or not gc.isenabled():
        return import_module(name)
    gc.disable()
    try:
        return import_module(name)
    finally:
        gc.freeze()
        gc.enable()
