"""Stop Snakemake with one message. It would wrap an exception of ours in a traceback."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from conceptbag.errors import ConceptbagError, InputError
from conceptbag.io.jobs import ERROR_PREFIX
from conceptbag.io.layout import RESULTS, fill
from conceptbag.io.recipes import was_edited
from conceptbag.io.storage import foreign_files

# Snakemake's scheduler swallows an exit, so the end of the run says these again.
REFUSALS: list[str] = []


@contextmanager
def exit_on_error() -> Iterator[None]:
    try:
        yield
    except ConceptbagError as error:
        REFUSALS.append(f"{ERROR_PREFIX}{error}")
        sys.exit(REFUSALS[-1])


def replaceable(workflow: Any, folder: str, is_own: Callable[[str], bool]) -> Callable[[Any], int]:
    """For a rule whose output is a folder: a resource of zero, or a stop if files would be lost.

    Snakemake deletes the folder before the job. Resources are the last thing that it asks for.
    """

    def check(wildcards: Any) -> int:
        path = fill(folder, **wildcards)
        with exit_on_error():
            names = foreign_files(path, is_own)
            if names and _will_be_made(workflow, path):
                raise InputError(
                    f'{path} is about to be made anew, but holds "{names[0]}", which would be '
                    "lost. Move your own and edited files out of it, and run again."
                )
        return 0

    return check


def keeping_edits(workflow: Any, *texts: str) -> Callable[[Any], int]:
    """Likewise, for results that are written to be edited, such as a paper's."""

    def check(wildcards: Any) -> int:
        with exit_on_error():
            for path in (fill(text, **wildcards) for text in texts):
                if was_edited(path) and _will_be_made(workflow, path):
                    raise InputError(
                        f"{path} has been edited, and is about to be made anew. Move it out of "
                        f"{RESULTS}/, and run again."
                    )
        return 0

    return check


def _will_be_made(workflow: Any, path: str) -> bool:
    return any(path in job.output for job in workflow.dag.needrun_jobs())
