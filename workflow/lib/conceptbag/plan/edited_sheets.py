"""The results that a person fills in. A run makes them anew, so edits must be kept elsewhere."""

import filecmp
from collections.abc import Callable
from pathlib import Path
from typing import Any

from conceptbag.errors import ConfigError, InputError
from conceptbag.io import layout
from conceptbag.io.layout import fill
from conceptbag.io.recipes import was_edited
from conceptbag.plan.plan import Plan
from conceptbag.plan.refusals import exit_on_error

Wildcards = Any


def check_corrections_are_no_results(plan: Plan) -> None:
    sheets = (fill(sheet, study=study) for study in plan.studies for sheet in layout.SHEETS)
    results = {Path(sheet).resolve() for sheet in sheets}
    for name, source in plan.sources.items():
        for path in source.corrections:
            if path.resolve() in results:
                raise ConfigError(
                    f"corpora.{name}.corrections names {path}, which a run makes anew. Move it out "
                    f"of {layout.RESULTS}/, and name it there."
                )


def unedited(plan: Plan, *sheets: str) -> Callable[[Wildcards], list[Any]]:
    """An input function that gives no file, or stops the run if edits would be lost."""

    def check(wildcards: Wildcards) -> list[Any]:
        corrections = plan.source_of(wildcards.study).corrections
        for path in filter(was_edited, (fill(sheet, **wildcards) for sheet in sheets)):
            if not any(filecmp.cmp(path, copy, shallow=False) for copy in corrections):
                with exit_on_error():
                    raise InputError(
                        f"{path} has been edited, and a run would make it anew. Move it out of "
                        f"{layout.RESULTS}/, and to use its labels name it in "
                        f"corpora.{plan.studies[wildcards.study].corpus}.corrections."
                    )
        return []

    return check


def still_unedited(plan: Plan, *sheets: str) -> Callable[[Wildcards], int]:
    """The same as a resource of zero, which is asked for just before the job begins."""
    check = unedited(plan, *sheets)
    return lambda wildcards: len(check(wildcards))
