"""A thread-safe cache whose entries are freed together with the object that owns them."""

from collections.abc import Callable
from threading import Lock
from typing import Any, TypeVar
from weakref import WeakKeyDictionary, WeakValueDictionary

T = TypeVar("T")

_results: WeakKeyDictionary[object, dict[str, dict[str, Any]]] = WeakKeyDictionary()
_key_locks: WeakValueDictionary[tuple[int, str, str], Lock] = WeakValueDictionary()
_lock = Lock()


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
