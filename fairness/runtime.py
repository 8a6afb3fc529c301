"""Making large inputs fast: a cache, threads, and pausing the garbage collector.

Their objects never become garbage, yet scanning them takes a third of a short command's time, and
0.1 s after each run of a page, when Streamlit forces a full collection.
"""

import gc
import sys
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from importlib import import_module
from threading import Lock
from typing import Any, TypeVar
from weakref import WeakKeyDictionary, WeakValueDictionary

T = TypeVar("T")

_results: WeakKeyDictionary[object, dict[str, dict[str, Any]]] = WeakKeyDictionary()
_key_locks: WeakValueDictionary[tuple[int, str, str], Lock] = WeakValueDictionary()
_lock = Lock()

A = TypeVar("A")

_LARGE, _THREADS = 100_000, 2

_NEW_OBJECTS = 100_000
# Freeze again only after this many more modules have been imported.
_MANY_MODULES = 100
_modules_at_last_freeze = 0


def cached(owner: object, kind: str, key: object, compute: Callable[[], T], *, keep: int) -> T:
    """Memoise ``compute()`` under ``repr(key)``, keeping the ``keep`` latest of this ``kind``.

    The ``owner``, such as a ``Curves`` or a visitor's session, is held weakly. So a result must not
    refer to its owner, or neither is ever freed. Exceptions are not cached.
    """
    name = repr(key)
    with _lock:
        kept = _results.setdefault(owner, {}).setdefault(kind, {})
        key_lock = _key_locks.setdefault((id(owner), kind, name), Lock())
    with key_lock:  # a second thread waits for the first one's result
        with _lock:
            found = [kept[name]] if name in kept else []
        result: T = found[0] if found else compute()
        with _lock:
            kept.pop(name, None)
            kept[name] = result
            for oldest in list(kept)[:-keep]:
                del kept[oldest]
    return result


def each_of(items: Iterable[A], work: Callable[[A], T], rows: int) -> Iterator[T]:
    """``map(work, items)``, threaded for many ``rows``. NumPy and Arrow release the GIL."""
    if rows < _LARGE:
        yield from map(work, items)
    else:
        with ThreadPoolExecutor(_THREADS) as pool:
            yield from pool.map(work, items)


def ahead(items: Iterator[T]) -> Iterator[T]:
    """Yield the items, computing the next one on another thread while the current one is used."""
    pool = ThreadPoolExecutor(1)  # its thread exits when the pool is garbage-collected
    coming = pool.submit(next, items, None)
    while (item := coming.result()) is not None:
        coming = pool.submit(next, items, None)
        yield item


@contextmanager
def importing(module: str) -> Iterator[None]:
    """Import a module on another thread during a block, which must not use it."""
    with ThreadPoolExecutor(1) as pool:
        pool.submit(import_module, module)  # an error is raised again where the module is used
        yield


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
