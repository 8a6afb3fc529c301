"""Steps that do not depend on each other, side by side where the table is large enough to gain."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

A = TypeVar("A")
T = TypeVar("T")

_LARGE, _THREADS = 100_000, 2


def each_of(items: Iterable[A], work: Callable[[A], T], rows: int) -> Iterator[T]:
    """The results in order. NumPy and Arrow let go of Python's lock while they count."""
    if rows < _LARGE:
        yield from map(work, items)
    else:
        with ThreadPoolExecutor(_THREADS) as pool:
            yield from pool.map(work, items)


def ahead(items: Iterator[T]) -> Iterator[T]:
    """The items, with each made on another thread while the one before it is in use."""
    pool = ThreadPoolExecutor(1)  # Its thread ends with it.
    coming = pool.submit(next, items, None)
    while (item := coming.result()) is not None:
        coming = pool.submit(next, items, None)
        yield item
