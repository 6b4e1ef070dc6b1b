"""A validated config with its files found, and the look-up of names in wildcards."""

import hashlib
import json
import os
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import yaml

from conceptbag.corpora.raw.sources import Source, find_file, locate
from conceptbag.errors import ConfigError, InputError
from conceptbag.plan.class_limit import ClassLimit
from conceptbag.plan.locations import EXAMPLE_CONFIG
from conceptbag.plan.own_learners import check_own_learner, locate_estimator
from conceptbag.plan.pretrained_models import find_model
from conceptbag.settings.config import Config, parse_config, read_config_file
from conceptbag.settings.learner import Learner
from conceptbag.settings.representation import Representation
from conceptbag.settings.study import Auto, Study

_BEST_WORDS = 3
_NAME_OF_WILDCARD = {
    "representation": "name",
    "ranking": "ranking_name",
    "concepts": "concepts_name",
    "bag": "bag_name",
}


class WordSource(NamedTuple):
    model: str  # a path, or a name on the hub
    prebuild: bool  # whether the unlabelled texts' words are needed too

    @property
    def file(self) -> Path | None:
        """None for an encoder."""
        return Path(self.model) if os.path.isfile(self.model) else None  # noqa: PTH113


class Plan:
    def __init__(self, raw: Mapping[str, Any], config_files: Sequence[Path | str] = ()) -> None:
        if not {"corpora", "studies"} & set(raw):
            raw, config_files = read_config_file(EXAMPLE_CONFIG) | dict(raw), [EXAMPLE_CONFIG]
        self.raw = raw
        self.config = parse_config(raw)
        self.studies = self.config.studies
        # A relative path is looked for beside the config, and then in the working folder.
        self._bases = [*(_short(Path(file).parent) for file in reversed(config_files)), Path()]
        used = (c for s in self.studies.values() for c in (s.corpus, s.prebuild_from) if c)
        self.corpora_dir = Path(self.config.corpora_dir).expanduser()
        self.sources: dict[str, Source] = {
            name: locate(name, self.config.corpora[name], self.corpora_dir, self._bases)
            for name in dict.fromkeys(used)
        }
        if has_braces(self.corpora_dir) and any(s.needs_fetch for s in self.sources.values()):
            raise ConfigError(
                f"corpora_dir is {self.corpora_dir}, but nothing can be downloaded into a folder "
                "with a brace in its name. Choose another."
            )
        self.own_stop_words = {name: self._read_stop_list(name) for name in self.studies}
        self._representations = {name: _with_helpers(study) for name, study in self.studies.items()}
        self._pretrained_models = {
            r.model: find_model(
                r, [*self._bases, self.corpora_dir], f"model in studies.{name}.representations"
            )
            for name, study in self.studies.items()
            for r in study.representations
            if r.is_pretrained
        }
        self.own_vectors = {
            r.path: find_file(r.path, self._bases, f"path in studies.{name}.representations")
            for name, study in self.studies.items()
            for r in study.representations
            if r.path
        }

    @property
    def has_shared_candidates(self) -> bool:
        """Whether there are several studies, and something that all of them score."""
        own = [set(study.candidates) for study in self.studies.values()]
        return len(own) > 1 and bool(set.intersection(*own))

    @property
    def download_folder(self) -> Path:
        """`corpora_dir`, if Snakemake can make files there: it takes a brace for a wildcard."""
        return Path(Config.corpora_dir) if has_braces(self.corpora_dir) else self.corpora_dir

    def _read_stop_list(self, study: str) -> list[str] | None:
        setting = self.studies[study].preprocessing.stop_list
        if isinstance(setting, bool) or setting == "none":
            return None
        key = f"studies.{study}.preprocessing.stop_list"
        path = find_file(setting, self._bases, key)
        try:
            lines = path.read_text(encoding="utf-8-sig").splitlines()
        except (OSError, UnicodeDecodeError):
            raise InputError(f"{path} is not a text file in UTF-8. Check {key}.") from None
        return sorted(
            {word for line in lines for word in re.findall(r"[^\s,;]+", line.split("#")[0])}
        )

    def source_of(self, study: str) -> Source:
        return self.sources[self.studies[study].corpus]

    def class_limit(self, name: str) -> ClassLimit:
        study = self.studies[name]
        return ClassLimit.of(study.representations, study.learners, name)

    def representations(self, study: str | None = None) -> list[Representation]:
        """Those of one study, or of all."""
        return [
            r for name in ([study] if study else self.studies) for r in self._representations[name]
        ]

    def representation(self, study: str, name: str) -> Representation:
        return _named(self.representations(study), name, "name", study)

    def representation_in(self, wildcards: Any) -> Representation:
        """The one that the wildcards name, or the first with their ranking, concepts or bag."""
        key = next(key for key in _NAME_OF_WILDCARD if wildcards.get(key))
        fitting = (
            r
            for r in self.representations(wildcards.study)
            if {"ranking": r.selects, "concepts": r.kind == "boc"}.get(key, True)
        )
        return _named(fitting, wildcards.get(key), _NAME_OF_WILDCARD[key], wildcards.study)

    def learner(self, study: str, name: str) -> Learner:
        """A scikit-learn learner of the user's own comes with its folder."""
        found = _named(self.studies[study].learners, name, "name", study)
        if not found.estimator:
            return found
        return replace(found, estimator=locate_estimator(found.estimator, self._bases))

    def own_learners(self, study: str) -> list[Learner]:
        own = (each for each in self.studies[study].learners if each.estimator)
        return [self.learner(study, each.name) for each in own]

    def check_own_learners(self) -> None:
        for study in self.studies:
            for learner in self.own_learners(study):
                check_own_learner(learner, f"studies.{study}.learners")

    def auto_encoder(self, study: str) -> str | None:
        auto = self.studies[study].auto
        return auto.encoder if isinstance(auto, Auto) else None

    def best_words_representation(self, study: str) -> Representation | None:
        return _best_words_representation(self.studies[study])

    def encoder_model(self, model: str) -> str:
        """A folder's path, if there is one of that name; else the model's name on the hub."""
        folders = (base / os.path.expanduser(model) for base in self._bases)  # noqa: PTH111
        return str(next(filter(os.path.isdir, folders), model))

    def word_vectors(self, study: str) -> dict[str, WordSource]:
        """What each of a study's pretrained contexts reads, by the name of its word vectors."""
        pretrained = [r for r in self.studies[study].representations if r.is_pretrained]
        prebuilt = {r.vectors_name for r in pretrained if r.prebuild}
        return {
            r.vectors_name: WordSource(self._pretrained_models[r.model], r.vectors_name in prebuilt)
            for r in pretrained
        }

    def embeddings_name(self, model: str) -> str:
        """The hash tells apart encoders whose names end alike."""
        digest = hashlib.sha256(self.encoder_model(model).encode()).hexdigest()[:8]
        return f"{Representation('encoder', model=model).name}-{digest}"

    def encoders(self, study: str | None = None) -> dict[str, str]:
        """Each encoder that one study or any uses, by the name of its embeddings."""
        swept = [r.model for r in self.representations(study) if r.kind == "encoder"]
        members = filter(None, map(self.auto_encoder, [study] if study else self.studies))
        return {self.embeddings_name(m): self.encoder_model(m) for m in (*swept, *members)}

    def config_text(self, name: str) -> str:
        """A config with one study alone, as the user wrote it."""
        study = self.studies[name]
        raw = json.loads(json.dumps(self.raw, default=str))  # plain types, and text for keys
        corpora = {c: raw["corpora"][c] for c in (study.corpus, study.prebuild_from) if c}
        config = {"corpora": corpora, "studies": {name: raw["studies"][name]}}
        return yaml.safe_dump(config, sort_keys=False, allow_unicode=True, default_flow_style=None)

    def names(self, wanted: Callable[[Representation], bool] = bool, by: str = "name") -> str:
        """A wildcard constraint that lets a rule make only its own kind of representation."""
        return one_of(getattr(r, by) for r in self.representations() if wanted(r))


def has_braces(path: Path) -> bool:
    return bool({"{", "}"} & set(str(path)))


def one_of(names: Iterable[str]) -> str:
    return "|".join(map(re.escape, sorted(set(names)))) or "(?!)"


def _short(folder: Path) -> Path:
    """Relative where it can be, so that moving the project reruns nothing."""
    return folder.relative_to(Path.cwd()) if folder.is_relative_to(Path.cwd()) else folder


def _named(items: Iterable[Any], name: str, by: str, study: str) -> Any:
    for item in items:
        if getattr(item, by) == name:
            return item
    raise ConfigError(f'The study {study} has nothing called "{name}".')


def _best_words_representation(study: Study) -> Representation | None:
    for r in study.representations:
        if (r.kind, r.reduce, r.scope) == ("bow", "mutual-information", "local") and study.learners:
            return replace(r, k=_BEST_WORDS, xi=None)
    return None


def _with_helpers(study: Study) -> list[Representation]:
    """The study's representations, and those that only its other results need."""
    helpers = (
        Representation("bow").resolved(),
        _best_words_representation(study),
    )
    return [*study.representations, *filter(None, helpers)]
