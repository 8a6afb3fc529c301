"""Run independent steps on threads, where the table is large enough to benefit."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

A = TypeVar("A")
T = TypeVar("T")

_LARGE, _THREADS = 100_000, 2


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
