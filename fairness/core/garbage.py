"""Tune Python's garbage collector so that it does not scan imported libraries.

Their objects never become garbage, yet scanning them takes a third of a short command's time, and
0.1 s after each run of a page, when Streamlit forces a full collection.
"""

import gc
import sys

_NEW_OBJECTS = 100_000
# Freeze again only after this many more modules have been imported.
_MANY_MODULES = 100
_modules_at_last_freeze = 0


def collect_seldom() -> None:
    """Raise the number of allocations that triggers a collection."""
    gc.set_threshold(_NEW_OBJECTS)


def set_libraries_aside() -> None:
    """After a burst of imports, exempt every live object from collection (``gc.freeze``)."""
    global _modules_at_last_freeze
    if len(sys.modules) > _modules_at_last_freeze + _MANY_MODULES:
        _modules_at_last_freeze = len(sys.modules)
        gc.freeze()


def collect_everything() -> None:
    """Unfreeze and collect. Call it when a session ends, as its objects may have been frozen."""
    global _modules_at_last_freeze
    _modules_at_last_freeze = 0
    gc.unfreeze()
    gc.collect()
