"""Workarounds for Snakemake 9.27's scheduler."""

import heapq
import random
from typing import Any

_DEFAULT_LIMIT = (100, 1)  # jobs, in so many seconds


def lift_default_rate_limit(workflow: Any) -> None:
    """Under a rate limit each finished job starts a timer that wakes the scheduler for ever after.

    A run of a thousand jobs then spends most of a core on them. No flag turns the limit off, and
    we never come near the default one. A limit that the user or a profile sets is left alone.
    """
    limit = workflow.scheduling_settings.max_jobs_per_timespan
    if limit and (limit.max_jobs, limit.timespan) == _DEFAULT_LIMIT:
        workflow.scheduler.job_rate_limiter = None


def sample_by_priority(scheduler: Any) -> None:
    """Snakemake samples the waiting jobs blindly, so a study's check could wait behind its fits."""
    size, select = scheduler.subsample, scheduler.job_selector
    if not size:
        return

    def select_from_sample(jobs: set[Any]) -> Any:
        # Ties go by chance, or jobs that are too large for now could fill every sample.
        return select(set(heapq.nlargest(size, jobs, lambda job: (job.priority, random.random()))))

    scheduler.subsample, scheduler.job_selector = None, select_from_sample
