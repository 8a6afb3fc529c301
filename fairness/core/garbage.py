"""Keeping Python's garbage collector away from the libraries, which never become garbage.

Searching their objects takes a third of a short command, and a tenth of a second after every run
of a page, when Streamlit asks for a full collection.
"""

import gc
import sys

_NEW_OBJECTS = 100_000
# Fewer new modules than this are not worth setting aside.
_MANY_MODULES = 100
_modules_set_aside = 0


def collect_seldom() -> None:
    gc.set_threshold(_NEW_OBJECTS)


def set_libraries_aside() -> None:
    """After many imports, exempt all that is alive from collection."""
    global _modules_set_aside
    if len(sys.modules) > _modules_set_aside + _MANY_MODULES:
        _modules_set_aside = len(sys.modules)
        gc.freeze()


def collect_everything() -> None:
    """For when a visitor has gone, since their session may have been set aside too."""
    global _modules_set_aside
    _modules_set_aside = 0
    gc.unfreeze()
    gc.collect()
