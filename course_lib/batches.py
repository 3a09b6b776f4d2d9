"""Run a job in short batches: on every core, with a progress bar, and open to Ctrl-C."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from threading import Lock, local
from typing import Any, TypeVar

import numpy as np

from course_lib.display import Progress

Result = TypeVar("Result")

MAX_THREADS = 8  # More would only queue for Python's global lock.
VECTOR = 8  # The processor takes this many numbers at once.

# glibc hands a batch's memory back to the system, which is slow to supply it for the next batch,
# until it has seen one larger block freed. This block is never touched, so it costs nothing.
LARGER_THAN_A_BATCH = 30_000_000
np.empty(LARGER_THAN_A_BATCH, dtype=np.uint8)

_thread = local()


def in_batches(
    task: Callable[[slice], Result], count: int, size: int, *, threads: bool = True
) -> list[Result]:
    """Return the task's result for each slice of `size` out of `count` items, in order."""
    return in_parallel(task, slices(count, size), threads)


def slices(count: int, size: int) -> list[slice]:
    return [slice(start, min(start + size, count)) for start in range(0, count, size)]


def ceil_divide(total: int, size: int) -> int:
    return -(-total // size)


def even_size(count: int, most: int) -> int:
    """A size of about `most` or less that shares the items evenly among the threads."""
    batches = ceil_divide(count, most)
    batches += -batches % _blas().cores if batches > 1 else 0
    return ceil_divide(count, batches * VECTOR) * VECTOR


def in_parallel(
    task: Callable[[Any], Result], jobs: Sequence[Any], threads: bool = True
) -> list[Result]:
    """Return the task's result for each job, in order."""
    if len(jobs) < 2 or getattr(_thread, "is_worker", False):
        return list(map(task, jobs))
    results = []
    with Progress("Working", len(jobs), unit="") as progress, _mapper(threads) as mapped:
        for result in mapped(task, jobs):
            results.append(result)
            progress.advance(1)
    return results


@contextmanager
def _mapper(threads: bool) -> Iterator[Callable[[Callable, Sequence], Iterator]]:
    if not threads or _blas().cores == 1:
        yield map
        return
    from concurrent.futures import ThreadPoolExecutor

    def start_worker(on_error: dict[str, Any]) -> None:
        _thread.is_worker = True
        np.seterr(**on_error)  # Each thread has its own settings.

    pool = ThreadPoolExecutor(
        _blas().cores, initializer=start_worker, initargs=(dict(np.geterr()),)
    )
    try:
        yield pool.map
    finally:
        pool.shutdown(cancel_futures=True)  # After Ctrl-C, wait only for the batches under way.


class _Blas:
    """The threads of numpy's matrix product, which would fight with ours for the same cores."""

    def __init__(self) -> None:
        from threadpoolctl import ThreadpoolController

        self._libraries = ThreadpoolController().select(user_api="blas")
        # Whoever has limited those threads, as with OMP_NUM_THREADS, means ours too.
        allowed = [library["num_threads"] for library in self._libraries.info()]
        self.cores = min(MAX_THREADS, *allowed or [os.cpu_count() or 1])
        self._lock, self._users = Lock(), 0

    def __enter__(self) -> None:
        with self._lock:  # The setting is global, and a user's own threads may search at once.
            if not self._users:
                self._limit = self._libraries.limit(limits=1)
            self._users += 1

    def __exit__(self, *error: object) -> None:
        with self._lock:
            self._users -= 1
            if not self._users:
                self._limit.restore_original_limits()


_blas = cache(_Blas)


def single_threaded_products() -> _Blas:
    """Within this context, each matrix product stays on the thread that asked for it."""
    return _blas()
