"""The files and params of the rule that writes a study's report."""

import hashlib
import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import yaml

from conceptbag.plan.files import Files, Wildcards, fold_file
from conceptbag.plan.fingerprints import fingerprint
from conceptbag.plan.locations import WORKFLOW
from conceptbag.plan.plan import Plan
from conceptbag.plan.resources import memory
from conceptbag.settings.study import Study

_TEMPLATES = Path(__file__).parents[1] / "report" / "templates"


@dataclass(frozen=True)
class ReportInputs:
    plan: Plan

    def files(self, wildcards: Wildcards) -> dict[str, str | list[str]]:
        name, files = wildcards.study, Files(self.plan)
        study = self.plan.studies[name]
        optional = {"upper_bounds.csv": study.upper_bound_candidates, "model": study.auto}
        tree = self.plan.sources[study.corpus].mesh_tree
        return {
            "corpora": [files.corpus(wildcards), *files.prebuild_corpus(wildcards)],
            "models": files.models(wildcards),
            "splits": files.splits(wildcards),
            "terms": [fold_file(name, 0, artifact) for artifact in _term_artifacts(study)],
            "optional": [f"results/{name}/{file}" for file, wanted in optional.items() if wanted],
            "mesh_tree": [str(tree)] if tree else [],
        }

    @staticmethod
    def memory(wildcards: Wildcards, input: Any, attempt: int) -> int:
        """The job holds a few of its many inputs at a time."""
        largest_terms = sorted(input.terms, key=lambda path: Path(path).stat().st_size)[-1:]
        return memory(4, 400)(wildcards, [input.tokens, *input.splits, *largest_terms], attempt)

    def settings(self, wildcards: Wildcards) -> str:
        templates = b"".join(file.read_bytes() for file in sorted(_TEMPLATES.iterdir()))
        settings = {
            "study": asdict(self.plan.studies[wildcards.study]),
            "config": self._config_text(wildcards.study),
            "source": fingerprint(WORKFLOW / "scripts" / "write_report.py"),
            "templates": hashlib.sha256(templates).hexdigest()[:16],
        }
        return json.dumps(settings, sort_keys=True)

    def _config_text(self, name: str) -> str:
        """A config with this study alone, as the user wrote it."""
        study = self.plan.studies[name]
        raw = json.loads(json.dumps(self.plan.raw, default=str))  # plain types, and text for keys
        corpora = {c: raw["corpora"][c] for c in (study.corpus, study.prebuild_from) if c}
        config = {"corpora": corpora, "studies": {name: raw["studies"][name]}}
        return yaml.safe_dump(config, sort_keys=False, allow_unicode=True, default_flow_style=None)


def _term_artifacts(study: Study) -> list[str]:
    """Where the telling words, their nearest concepts and their clusters may come from."""
    swept = study.representations if study.learners else ()
    names = {r.bag_name for r in swept if r.kind != "encoder"}
    names |= {f"concepts/{r.concepts_name}" for r in swept if r.kind == "boc"}
    names |= {f"features/{r.name}" for r in swept if r.kind == "ib"}
    return sorted(names)
