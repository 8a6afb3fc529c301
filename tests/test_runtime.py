import gc
import time
import weakref
from concurrent.futures import ThreadPoolExecutor

import pytest

from fairness.runtime import cached


class Thing:
    pass


def test_the_results_used_last_are_kept_apart_by_owner_and_kind():
    owner = Thing()
    first, second = (cached(owner, "kind", key, Thing, keep=2) for key in (1, 2))
    assert cached(Thing(), "kind", 1, Thing, keep=2) is not first
    assert cached(owner, "other", 1, Thing, keep=1) is not first
    assert cached(owner, "kind", 1, Thing, keep=2) is first
    cached(owner, "kind", 3, Thing, keep=2)
    assert cached(owner, "kind", 1, Thing, keep=2) is first
    assert cached(owner, "kind", 2, Thing, keep=2) is not second


def test_a_result_goes_with_its_owner():
    owner = Thing()
    result = weakref.ref(cached(owner, "kind", 1, Thing, keep=1))
    assert result() is not None
    del owner
    gc.collect()
    assert result() is None


def test_an_error_is_not_kept_and_pushes_nothing_out():
    owner = Thing()
    first = cached(owner, "kind", 1, Thing, keep=1)
    with pytest.raises(ZeroDivisionError):
        cached(owner, "kind", 2, lambda: 1 / 0, keep=1)
    assert cached(owner, "kind", 1, Thing, keep=1) is first
    assert cached(owner, "kind", 2, lambda: "mended", keep=1) == "mended"


def test_threads_that_ask_together_share_one_result():
    owner = Thing()

    def ask(_):
        return cached(owner, "kind", 1, lambda: time.sleep(0.02) or Thing(), keep=1)

    with ThreadPoolExecutor(4) as pool:
        assert len(set(pool.map(ask, range(4)))) == 1
