"""Who annotates the shards: this process, one process for each core, or a Dask cluster."""

import gc
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, ProcessPoolExecutor, wait
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import pyarrow as pa

from spacy_pubent.cores import usable_cores
from spacy_pubent.errors import PubentError
from spacy_pubent.garbage import collector_paused
from spacy_pubent.runs.settings import Settings
from spacy_pubent.runs.shards import CHARACTERS, Shard

_MOST_PROCESSES = 4
_THREADS_OF_A_LARGE_MODEL = 8
_SHARDS_WORTH_A_PROCESS = 6
_ONE_AT_A_TIME = threading.Lock()

Done = Iterator[tuple[Shard, pa.Table]]


@dataclass(frozen=True)
class Job:
    settings: Settings
    hashes: tuple[tuple[str, str | None], ...]
    version: str
    schema: pa.Schema


@lru_cache(1)
def _annotator(job: Job, threads: int) -> Callable[[Shard, pa.Schema], pa.Table]:
    from spacy_pubent import __version__

    if (tuple(job.settings.hashes().items()), __version__) != (job.hashes, job.version):
        raise PubentError(
            "A worker has another spacy-pubent, model, knowledge base or file of names than the "
            "run. Give all machines the same environment and paths."
        )
    gc.unfreeze()  # A cluster's worker may have served another run before.
    gc.collect()
    with collector_paused():
        from spacy_pubent.runs.annotator import Annotator

        annotator = Annotator(job.settings, threads)
        gc.freeze()  # The libraries and the knowledge base live to the end.
    return annotator


def annotate_shard(job: Job, threads: int, shard: Shard) -> pa.Table:
    with _ONE_AT_A_TIME:
        return _annotator(job, threads)(shard, job.schema)


def run_locally(job: Job, shards: Iterable[Shard], characters: int, workers: int) -> Done:
    """With `workers` at 0, processes and their threads together use every core."""
    cores = usable_cores()
    if not workers:
        # Each process holds a model. A large one spends its time outside Python, where threads do.
        most = cores // _THREADS_OF_A_LARGE_MODEL if job.settings.is_large else cores
        workers = min(most, _MOST_PROCESSES, characters // (_SHARDS_WORTH_A_PROCESS * CHARACTERS))
    if workers <= 1:
        yield from ((shard, annotate_shard(job, cores, shard)) for shard in shards)
        return
    pool = ProcessPoolExecutor(workers, multiprocessing.get_context("spawn"), _end_with_parent)
    try:
        yield from _in_flight(pool, job, max(cores // workers, 1), shards, lambda: 2 * workers)
    except BrokenExecutor:
        raise PubentError(
            "A worker was killed, perhaps for lack of memory. Run the same command with "
            "--workers 1 to go on."
        ) from None
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


def _end_with_parent() -> None:
    def watch() -> None:
        parent = multiprocessing.parent_process()
        assert parent is not None
        parent.join()
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()


def run_on_cluster(job: Job, shards: Iterable[Shard], address: str) -> Done:
    """The scheduler gives a lost worker's shards to another. Only this process writes files."""
    from distributed import Client, KilledWorker

    with Client(address, set_as_default=False) as client:

        def room() -> int:
            return 2 * sum(client.nthreads().values()) + 2

        try:
            yield from _in_flight(client.get_executor(pure=False), job, 1, shards, room)
        except KilledWorker:
            raise PubentError(
                "Several workers died on one shard, perhaps for lack of memory. Give them more, "
                "and run the same command to go on."
            ) from None


def _in_flight(
    pool: Any, job: Job, threads: int, shards: Iterable[Shard], room: Callable[[], int]
) -> Done:
    """Read no further ahead than the workers need."""
    running: dict[Any, Shard] = {}

    def finished(left: int) -> Done:
        while len(running) > left:
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                yield running.pop(future), future.result()

    for shard in shards:
        running[pool.submit(annotate_shard, job, threads, shard)] = shard
        yield from finished(room())
    yield from finished(0)
