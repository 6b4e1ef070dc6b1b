"""`--scheduler conceptbag`: start the most urgent jobs that fit, and look no further.

Snakemake's own schedulers weigh every waiting job whenever one ends, which takes longer than most
jobs of a sweep. Snakemake finds this package by its name and imports it for any workflow, so it
imports nothing of conceptbag.
"""

from collections.abc import Mapping, Sequence
from typing import Any

from snakemake_interface_scheduler_plugins.base import SchedulerBase


class Scheduler(SchedulerBase):
    def select_jobs(
        self,
        selectable_jobs: Sequence[Any],
        remaining_jobs: Sequence[Any],
        available_resources: Mapping[str, Any],
        input_sizes: dict[Any, int],
    ) -> list[Any]:
        def urgency(job: Any) -> tuple[int, int]:
            """Large inputs go first, so that a run does not end on one long job."""
            return job.priority, sum(input_sizes.get(path) or 0 for path in job.input)

        free, selected = dict(available_resources), []
        for job in sorted(selectable_jobs, key=urgency, reverse=True):
            needs = {name: need for name, need in job.scheduler_resources.items() if name in free}
            if all(need <= free[name] for name, need in needs.items()):
                free |= {name: free[name] - need for name, need in needs.items()}
                selected.append(job)
            if not free["_cores"]:
                break
        return selected
