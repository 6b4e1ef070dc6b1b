"""Work through a stream of batches on several cores, in order and in bounded memory."""

import gc
import multiprocessing
import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from itertools import chain, islice, takewhile
from typing import Any

from threadpoolctl import threadpool_limits

from conceptbag.errors import LimitError
from conceptbag.io.garbage import collect_garbage_rarely, keep_freed_memory

_work: Callable[[Any], Any]  # in a worker


def usable_cores() -> int:
    """The cores that this process may use, within its affinity and any container's quota."""
    from joblib import cpu_count  # slow to import, and not needed if the user gives a number

    return cpu_count()


def map_in_order(work: Callable[[Any], Any], batches: Iterable[Any], cores: int) -> Iterator[Any]:
    """`map(work, batches)` on processes, since half of labelling holds Python's lock.

    An empty batch is a pause in the input: all before it are answered before more is read. A
    single batch is worked on in this process. joblib's `Parallel` would not do: it reads ahead
    however slowly the results are taken, and it copies the model where a fork can share it.
    """
    batches = iter(batches)
    for batch in batches:
        first = list(takewhile(len, islice(chain([batch], batches), cores)))
        if len(first) < 2:
            with threadpool_limits(1):  # as in a worker, so that the cores change no sum
                results = list(map(work, first))
            yield from results
        else:
            # With fewer, the input has paused or ended. A pause may be followed by much more.
            rest = batches if len(first) == cores else ()
            yield from _map_in_processes(work, chain(first, rest), len(first))


def _map_in_processes(
    work: Callable[[Any], Any], batches: Iterable[Any], cores: int
) -> Iterator[Any]:
    # A fork shares the model's memory. macOS cannot fork safely, so it copies the model.
    context = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")
    pool = ProcessPoolExecutor(cores, context, _start_worker, (work,))
    waiting: deque[Future[Any]] = deque()
    try:
        for batch in chain(batches, [None]):
            if batch:
                waiting.append(pool.submit(_do, batch))
            while waiting and (not batch or len(waiting) > 2 * cores or waiting[0].done()):
                yield waiting.popleft().result()
    except BrokenProcessPool:
        raise LimitError("A process was killed. If memory ran out, give fewer --cores.") from None
    finally:
        pool.shutdown(cancel_futures=True)


def _start_worker(work: Callable[[Any], Any]) -> None:
    global _work
    _work = work
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent hears it too, and ends the pool
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    threadpool_limits(1)
    gc.freeze()  # a collection would go through the model's vocabularies, and copy their pages
    collect_garbage_rarely()
    keep_freed_memory()
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _do(batch: Any) -> Any:
    return _work(batch)
