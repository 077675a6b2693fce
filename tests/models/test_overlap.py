from concurrent.futures import ThreadPoolExecutor
from threading import Event, get_ident

import pytest

from spacy_pubent.models.overlap import one_ahead, shared_map


def test_an_item_is_yielded_once_the_next_has_started():
    started = []
    stream = one_ahead("abc", lambda item: started.append(item) or item.upper)
    assert [(finish(), len(started)) for _, finish in stream] == [("A", 2), ("B", 3), ("C", 3)]


def test_an_error_at_the_start_stays_with_its_item():
    first, second = (finish for _, finish in one_ahead([0, 2], lambda n: (1 / n).__abs__))
    with pytest.raises(ZeroDivisionError):
        first()
    assert second() == 0.5


def test_the_caller_takes_over_what_a_busy_pool_has_not_begun():
    free = Event()
    with ThreadPoolExecutor(1) as pool:
        pool.submit(free.wait)
        results = list(shared_map(pool, lambda n: (n, get_ident()), [1, 2, 3]))
        free.set()
    assert results == [(n, get_ident()) for n in (1, 2, 3)]
