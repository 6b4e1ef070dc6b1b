"""A workaround for Snakemake 9.27's scheduler."""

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
