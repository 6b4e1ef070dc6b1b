"""From the settings that a rule declares to its recipe, and so to whether its jobs must run.

Snakemake remembers params in .snakemake/ alone, and trusts results that it has no record of. So
every rule has one more input, the marker: an empty folder that is newer than any result. While a
result's recipe is current, the marker is declared `ancient`, which is no reason to run.
"""

import os
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import partial
from operator import attrgetter
from pathlib import Path
from typing import Any

from snakemake.io import ancient, local

from conceptbag.io.layout import Wildcards, fill
from conceptbag.io.recipes import Recipe
from conceptbag.plan.cache.causes import causes_of_rerun
from conceptbag.plan.cache.content_hashes import content_hash
from conceptbag.plan.cache.fingerprints import fingerprint
from conceptbag.plan.locations import WORKFLOW
from conceptbag.plan.plan import Plan, has_braces
from conceptbag.plan.refusals import exit_on_error
from conceptbag.plan.stages.files import InputFunction
from conceptbag.plan.stages.ingredients import Ingredient, Ingredients

_MARKER = Path(".snakemake", "out-of-date")
_MOST_CAUSES, _LONGEST_CAUSE = 5, 200  # bytes, as it becomes a folder's name


class _Wildcards(dict[str, str]):
    """Wildcards like Snakemake's, for a job that it has not planned."""

    __getattr__ = dict.__getitem__


@dataclass(frozen=True)
class RecipeOf:
    """A rule's `params.recipe`: a function of a job's wildcards."""

    plan: Plan
    script: str
    declared: tuple[str | Ingredient, ...]

    def ingredients(self, wildcards: Wildcards) -> Ingredients:
        def of(own: str | Ingredient) -> Ingredients:
            if callable(own):
                return own(self.plan, wildcards)
            return Ingredients({own: attrgetter(own)(self.plan.studies[wildcards.study])})

        with exit_on_error():
            return sum(map(of, self.declared), Ingredients())

    def __call__(self, wildcards: Wildcards) -> Recipe:
        own = self.ingredients(wildcards)
        script = WORKFLOW / "scripts" / f"{self.script}.py"
        code, libraries = fingerprint(script, tuple(sorted(set(own.modules))))
        files = [(file.name, partial(content_hash, file)) for file in own.files]
        return Recipe(own.settings, files, libraries | dict(own.libraries), code)


@dataclass
class Recipes:
    plan: Plan
    rules: Any  # Snakemake's, by name
    is_main_process: bool  # a job on a cluster has been judged already
    is_module: bool
    is_dry_run: Callable[[], bool]
    _touched: set[Path] = field(default_factory=set)

    def declare(self, script: str, *settings: str | Ingredient) -> RecipeOf:
        """Each setting is a key of the study, or a function of `ingredients`.

        The script gets these and no others, and its job reruns when one of them changes.
        """
        return RecipeOf(self.plan, script, settings)

    def inputs(self, rule: str) -> InputFunction:
        """The inputs that follow from a rule's recipe: the user's own files, and the marker."""

        def of_job(wildcards: Wildcards) -> dict[str, Any]:
            files = getattr(self.rules, rule).params.recipe.ingredients(wildcards).files
            causes = self.causes(rule, wildcards) if self.is_main_process else []
            return {"own_files": self._own_files(files), "marker": self.markers(causes)}

        return InputFunction("Any files of your own, and a mark if the recipe has changed.", of_job)

    def causes(self, rule: str, wildcards: Mapping[str, str]) -> list[str]:
        """Why the results of one of a rule's jobs are out of date, if they are."""
        declared, names = getattr(self.rules, rule), _Wildcards(wildcards.items())
        recipe = declared.params.recipe(names)
        results = (fill(str(output), **names) for output in declared.output)
        if "study" in names:
            names.setdefault("corpus", self.plan.studies[names["study"]].corpus)
        found = (cause for result in results for cause in causes_of_rerun(result, recipe, names))
        with exit_on_error():
            return list(dict.fromkeys(found))

    def _own_files(self, paths: Iterable[Path]) -> list[Any]:
        """The user's files. Their hashes are in the recipe, so their times do not count.

        They do in a module, where a rule of the host may be about to make one anew.
        """
        # Snakemake would take a brace for a wildcard. `local` keeps a module's prefix off a path.
        names = [local(str(path)) for path in paths if not has_braces(path)]
        return names if self.is_module else list(map(ancient, names))

    def markers(self, causes: list[str]) -> list[Any]:
        """A dry run names a marker for each cause, so that Snakemake's `reason` gives those."""
        if not causes:
            return [ancient(self._touch(_MARKER))]
        if not self.is_dry_run():
            return [self._touch(_MARKER)]
        return [self._touch(_MARKER / _as_name(cause)) for cause in causes[:_MOST_CAUSES]]

    def _touch(self, marker: Path) -> str:
        if marker not in self._touched:
            marker.mkdir(parents=True, exist_ok=True)
            os.utime(marker)
            self._touched.add(marker)
        return local(str(marker))


def _as_name(cause: str) -> str:
    """One folder's name, whatever the user's values hold."""
    plain = re.sub(r"[{}\x00-\x1f]", "?", cause).replace("/", "\N{DIVISION SLASH}")
    return plain.encode(errors="replace")[:_LONGEST_CAUSE].decode(errors="ignore").strip()
