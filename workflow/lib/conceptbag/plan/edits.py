"""Stop a run before it replaces a result that a person has edited, or has put files into.

Snakemake deletes a job's outputs before the job begins, and resources are the last thing that it
asks for. So a rule declares each check as a resource, which is zero unless it stops the run.
"""

import filecmp
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

from conceptbag.errors import ConfigError, InputError
from conceptbag.io import layout
from conceptbag.io.layout import Wildcards, fill
from conceptbag.io.recipes import was_edited
from conceptbag.io.storage import foreign_files
from conceptbag.plan.plan import Plan
from conceptbag.plan.refusals import exit_on_error
from conceptbag.plan.stages.files import InputFunction

Resource = Callable[[Wildcards], int]


@dataclass(frozen=True)
class Edits:
    plan: Plan
    will_be_made: Callable[[str], bool] = lambda path: True  # by a job of this run
    prefix: str = ""  # that a host workflow puts before every result

    def check_corrections(self) -> None:
        """Refuse corrections that are read from where a run writes its sheets."""
        studies = ({"study": study} for study in self.plan.studies)
        sheets = {Path(own).resolve() for s in studies for own in self._paths(layout.SHEETS, s)}
        for name, source in self.plan.sources.items():
            for path in source.corrections:
                if path.resolve() in sheets:
                    raise ConfigError(
                        f"corpora.{name}.corrections names {path}, which a run makes anew. Move it "
                        f"out of {layout.RESULTS}/, and name it there."
                    )

    def in_sheets(self, *sheets: str) -> Resource:
        """For sheets that a person fills in. One that is copied into `corrections` may go."""

        @exit_on_error()
        def check(wildcards: Wildcards) -> int:
            copies = list(filter(Path.exists, self.plan.source_of(wildcards.study).corrections))
            for path in filter(was_edited, self._paths(sheets, wildcards)):
                if not any(filecmp.cmp(path, copy, shallow=False) for copy in copies):
                    raise InputError(
                        f"{path} has been edited, and a run would make it anew. Move it out of "
                        f"{layout.RESULTS}/, and to use its labels name it in "
                        f"corpora.{self.plan.studies[wildcards.study].corpus}.corrections."
                    )
            return 0

        return check

    def in_sheets_at_once(self, *sheets: str) -> list[InputFunction]:
        """The same check as an input that gives no file, so that it comes before any job."""

        def no_files(wildcards: Wildcards) -> list[str]:
            self.in_sheets(*sheets)(wildcards)
            return []

        return [InputFunction("A check that no sheet has been edited.", no_files)] * bool(sheets)

    def in_texts(self, *texts: str) -> Resource:
        """For texts that are written to be edited, such as a paper's."""

        @exit_on_error()
        def check(wildcards: Wildcards) -> int:
            for path in self._paths(texts, wildcards):
                if was_edited(path) and self.will_be_made(path):
                    raise InputError(
                        f"{path} has been edited, and is about to be made anew. Move it out of "
                        f"{layout.RESULTS}/, and run again."
                    )
            return 0

        return check

    def in_folder(self, folder: str, is_own: Callable[[str], bool]) -> Resource:
        """For a folder, of which `is_own` tells the names that its job writes."""

        @exit_on_error()
        def check(wildcards: Wildcards) -> int:
            (path,) = self._paths([folder], wildcards)
            if (names := foreign_files(path, is_own)) and self.will_be_made(path):
                raise InputError(
                    f'{path} is about to be made anew, but holds "{names[0]}", which would be '
                    "lost. Move your own and edited files out of it, and run again."
                )
            return 0

        return check

    def _paths(self, patterns: Iterable[str], wildcards: Wildcards) -> list[str]:
        return [self.prefix + fill(pattern, **wildcards) for pattern in patterns]
