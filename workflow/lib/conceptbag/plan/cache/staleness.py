"""Have Snakemake rerun a job whose result does not follow the recipe that it would get now.

Snakemake remembers params in .snakemake/ alone, and trusts results that it has no record of. So
every rule has one more input, a folder that is newer than any result. It counts as ancient, and
so as no reason to run, unless the result's recipe is missing or another.
"""

import os
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from snakemake.io import ancient

from conceptbag.io.layout import fill
from conceptbag.io.recipes import follows_recipe
from conceptbag.plan.files import Wildcards
from conceptbag.plan.params import Params

_MARKER = Path(".snakemake", "settings-or-source-changed")


@dataclass
class Staleness:
    params: Params
    is_main_process: bool  # a job on a cluster has been judged already
    is_module: bool

    def __call__(self, script: str, output: str) -> Callable[[Wildcards], Any]:
        """An input function, for the rule that makes `output` with `script`."""
        settings = self.params(script)

        def marker(wildcards: Wildcards) -> Any:
            path = fill(output, **wildcards)
            if self.is_main_process and not follows_recipe(path, settings(wildcards)):
                return self._touched_marker
            return ancient(self._marker)

        return marker

    @cached_property
    def _marker(self) -> str:
        _MARKER.mkdir(parents=True, exist_ok=True)
        # The workflow that uses this one may put a prefix before relative paths.
        return str(_MARKER.absolute() if self.is_module else _MARKER)

    @cached_property
    def _touched_marker(self) -> str:
        os.utime(self._marker)
        return self._marker
