"""Stop Snakemake with one message. It would wrap an exception of ours in a traceback."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

from conceptbag.errors import ConceptbagError
from conceptbag.io.jobs import ERROR_PREFIX

# Snakemake's scheduler swallows an exit, so the end of the run says these again.
REFUSALS: list[str] = []


@contextmanager
def exit_on_error() -> Iterator[None]:
    try:
        yield
    except ConceptbagError as error:
        REFUSALS.append(f"{ERROR_PREFIX}{error}")
        sys.exit(REFUSALS[-1])
