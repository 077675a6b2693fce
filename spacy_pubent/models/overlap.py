"""Keeping every core busy: other threads run the encoder while this one does the Python."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Executor
from functools import partial
from typing import NoReturn, TypeVar

T = TypeVar("T")
R = TypeVar("R")


def shared_map(pool: Executor, function: Callable[[T], R], items: Sequence[T]) -> Iterator[R]:
    """Like `pool.map`, but a caller who would wait takes over the calls that have not begun."""
    futures = [pool.submit(function, item) for item in items]

    def results() -> Iterator[R]:
        from_the_end = reversed(range(len(items)))
        taken = {n: function(items[n]) for n in from_the_end if futures[n].cancel()}
        for number, future in enumerate(futures):
            yield taken[number] if number in taken else future.result()

    return results()


def one_ahead(
    items: Iterable[T], start: Callable[[T], Callable[[], R]]
) -> Iterator[tuple[T, Callable[[], R]]]:
    """Yield each item with the function that finishes it, once the next item has been started.

    That function also raises any error of `start`, so that the caller can go on with the rest.
    """
    waiting: list[tuple[T, Callable[[], R]]] = []
    for item in items:
        try:
            finish = start(item)
        except Exception as error:
            finish = partial(_fail, error)
        yield from waiting
        waiting = [(item, finish)]
    yield from waiting


def _fail(error: Exception) -> NoReturn:
    raise error
