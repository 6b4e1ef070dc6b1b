"""Threads for numerical work, whose results do not depend on how many there are."""

from collections.abc import Iterator
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import contextmanager

from threadpoolctl import threadpool_limits


@contextmanager
def worker_threads(count: int) -> Iterator[Executor]:
    """BLAS gets one thread meanwhile, so that it makes its sums in the same order on any cores."""
    with threadpool_limits(1), ThreadPoolExecutor(count) as workers:
        yield workers
