"""A validated config with its files found, and the look-up of names in wildcards."""

import hashlib
import json
import os
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property, partial
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import yaml

from conceptbag.corpora.raw.sources import Source, find_file, locate
from conceptbag.errors import ConfigError, InputError
from conceptbag.io.layout import Wildcards, last_wildcard
from conceptbag.plan.class_limit import ClassLimit
from conceptbag.plan.locations import EXAMPLE_CONFIG
from conceptbag.plan.own_learners import check_own_learner, locate_estimator
from conceptbag.plan.pretrained_models import find_model
from conceptbag.plan.stages.tables import TABLES
from conceptbag.plan.without_labels import as_labels_allow
from conceptbag.represent.kinds.concepts import SummedConcepts
from conceptbag.represent.kinds.embedded import Encoded
from conceptbag.represent.kinds.union import Union
from conceptbag.represent.representation import Representation
from conceptbag.represent.steps import Need, Step, with_their_needs
from conceptbag.represent.stored import Embeddings, OwnVectors, TrainingVectors, short_name
from conceptbag.settings.config import Config, parse_config, read_config_file
from conceptbag.settings.learner import Learner
from conceptbag.settings.study import Auto

Kind = TypeVar("Kind")


class WordSource(NamedTuple):
    model: str  # a path, or a name on the hub
    prebuild: bool  # whether the unlabelled texts' words are needed too

    @property
    def file(self) -> Path | None:
        """None for an encoder."""
        return Path(self.model) if os.path.isfile(self.model) else None  # noqa: PTH113


class Plan:
    def __init__(
        self,
        raw: Mapping[str, Any],
        config_files: Sequence[Path | str] = (),
        is_module: bool = False,
    ) -> None:
        """In a module, a file that is not there may be the output of one of the host's rules."""
        self._find = partial(find_file, may_be_made=is_module)
        if not {"corpora", "studies"} & set(raw):
            raw, config_files = read_config_file(EXAMPLE_CONFIG) | dict(raw), [EXAMPLE_CONFIG]
        self.raw = raw
        self.config = parse_config(raw)
        self.studies = self.config.studies
        # A relative path is looked for beside the config, and then in the working folder.
        self._bases = [*(_short(Path(file).parent) for file in reversed(config_files)), Path()]
        used = (own for study in self.studies.values() for own in (*study.corpora, *study.predict))
        self.corpora_dir = Path(self.config.corpora_dir).expanduser()
        self.sources: dict[str, Source] = {
            name: locate(name, self.config.corpora[name], self.corpora_dir, self._bases, is_module)
            for name in dict.fromkeys(used)
        }
        if has_braces(self.corpora_dir) and any(s.needs_fetch for s in self.sources.values()):
            raise ConfigError(
                f"corpora_dir is {self.corpora_dir}, but nothing can be downloaded into a folder "
                "with a brace in its name. Choose another."
            )
        self.studies = {
            name: as_labels_allow(own, self.config.corpora[own.corpus], self.sources[own.corpus])
            for name, own in self.studies.items()
        }
        self._needs = {name: self._needs_of(name) for name in self.studies}
        # Missing or wrong files are refused before any job.
        self.own_stop_words = {name: self._read_stop_list(name) for name in self.studies}
        self._word_sources = {name: self._find_word_sources(name) for name in self.studies}
        for name in self.studies:
            self.own_vectors(name)

    def _needs_of(self, name: str) -> dict[str, Need[Any]]:
        """A study's steps and stored vectors by their keys, with any that only a table needs."""
        views = filter(None, (table.view(self.studies[name]) for table in TABLES.values()))
        needs: list[Need[Any]] = [each for study in views for each in study.representations]
        needs += map(TrainingVectors, self.auto_embeddings(name))
        return {need.key: need for need in with_their_needs(needs)}

    @property
    def has_shared_candidates(self) -> bool:
        """Whether there are several studies, and something that all of them score."""
        own = [set(study.candidates * study.is_scored) for study in self.studies.values()]
        return len(own) > 1 and bool(set.intersection(*own))

    @property
    def download_folder(self) -> Path:
        """`corpora_dir`, if Snakemake can make files there: it takes a brace for a wildcard."""
        return Path(Config.corpora_dir) if has_braces(self.corpora_dir) else self.corpora_dir

    def stop_list_file(self, study: str) -> Path | None:
        setting = self.studies[study].preprocessing.stop_list
        if isinstance(setting, bool) or setting == "none":
            return None
        return find_file(setting, self._bases, f"studies.{study}.preprocessing.stop_list")

    def _read_stop_list(self, study: str) -> list[str] | None:
        if not (path := self.stop_list_file(study)):
            return None
        try:
            lines = path.read_text(encoding="utf-8-sig").splitlines()
        except (OSError, UnicodeDecodeError):
            key = f"studies.{study}.preprocessing.stop_list"
            raise InputError(f"{path} is not a text file in UTF-8. Check {key}.") from None
        return sorted(
            {word for line in lines for word in re.findall(r"[^\s,;]+", line.split("#")[0])}
        )

    def source_of(self, study: str) -> Source:
        return self.sources[self.studies[study].corpus]

    def has_vocabulary(self, study: str) -> bool:
        """A MeSH tree serves as one, for its hierarchy."""
        return bool(self.source_of(study).vocabulary or self.source_of(study).mesh_tree)

    def class_limit(self, name: str) -> ClassLimit:
        study = self.studies[name]
        return ClassLimit.of(study.representations, study.learners, name)

    def needs(self, kind: type[Kind], study: str | None = None) -> list[Kind]:
        """The steps or stored vectors of one class, in one study or in all."""
        own = (self._needs[name].values() for name in ([study] if study else self.studies))
        return [need for need in chain.from_iterable(own) if isinstance(need, kind)]

    def users(self, study: str, key: str) -> list[Representation]:
        """The representations that need a step."""
        return self._users[study].get(key, [])

    @cached_property
    def _users(self) -> dict[str, dict[str, list[Representation]]]:
        found: dict[str, dict[str, list[Representation]]] = {name: {} for name in self.studies}
        for name in self.studies:
            for own in self.needs(Representation, name):  # type: ignore[type-abstract]
                for need in with_their_needs([own]):
                    found[name].setdefault(need.key, []).append(own)
        return found

    def step_names(self) -> dict[type[Step[Any]], list[str]]:
        """For one class of each rule, the names of all the steps that the rule makes."""
        steps = self.needs(Step)  # type: ignore[type-abstract]
        kinds = {step.rule: type(step) for step in steps}
        return {kind: [s.name for s in steps if s.rule == rule] for rule, kind in kinds.items()}

    def step(self, kind: type[Step[Any]], wildcards: Wildcards) -> Step[Any]:
        """The step that a job of this class's rule fits."""
        return self._step(wildcards.study, kind.rule, wildcards.get(last_wildcard(kind.file)))

    def representation(self, study: str, name: str) -> Representation:
        return self._step(study, Representation.rule, name)

    def _step(self, study: str, rule: str, name: str) -> Any:
        return _named(self._needs[study], f"{rule}/{name}", name, study)

    def learners_of(self, study: str, representation: str) -> list[Learner]:
        """A study's learners, or only its first if the representation serves only a table."""
        own = self.studies[study]
        is_swept = any(each.name == representation for each in own.representations)
        return [self.learner(study, each.name) for each in own.learners[: None if is_swept else 1]]

    def learner(self, study: str, name: str) -> Learner:
        """A scikit-learn learner of the user's own comes with its folder."""
        found = _named(
            {each.name: each for each in self.studies[study].learners}, name, name, study
        )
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
        return self.encoder_model(auto.encoder) if isinstance(auto, Auto) and auto.encoder else None

    def auto_embeddings(self, study: str) -> list[Embeddings]:
        """Empty unless the study's automatic model has an encoder."""
        return [Embeddings.for_auto(model) for model in filter(None, [self.auto_encoder(study)])]

    def with_encoder_found(self, representation: Representation) -> Representation:
        if isinstance(representation, Union):
            parts = tuple(map(self.with_encoder_found, representation.of))
            return replace(representation, of=parts)
        if not isinstance(representation, Encoded):
            return representation
        model = self.encoder_model(representation.model)
        return replace(representation, model=model, alias=representation.stored.alias)

    def encoder_model(self, model: str) -> str:
        """A folder's path, if there is one of that name; else the model's name on the hub."""
        folders = (base / os.path.expanduser(model) for base in self._bases)  # noqa: PTH111
        return str(next(filter(os.path.isdir, folders), model))

    def word_sources(self, study: str) -> dict[str, WordSource]:
        """What each of a study's pretrained contexts reads, by the name of its word table."""
        return self._word_sources[study]

    def _find_word_sources(self, study: str) -> dict[str, WordSource]:
        found: dict[str, WordSource] = {}
        for own in self.needs(SummedConcepts, study):
            if table := own.word_table:
                key = f"model in studies.{study}.representations"
                model = find_model(own, [*self._bases, self.corpora_dir], key)
                was_prebuilt = table.name in found and found[table.name].prebuild
                found[table.name] = WordSource(model, own.prebuild or was_prebuilt)
        return found

    def own_vectors(self, study: str) -> dict[str, Path]:
        """The user's files of document vectors, by their representations' names."""
        key = f"path in studies.{study}.representations"
        return {
            own.name: self._find(own.path, self._bases, key)
            for own in self.needs(OwnVectors, study)
        }

    def embeddings_name(self, model: str) -> str:
        """The hash tells apart encoders whose names end alike."""
        digest = hashlib.sha256(self.encoder_model(model).encode()).hexdigest()[:8]
        return f"encoder-{short_name(model)}-{digest}"

    def encoders(self, study: str | None = None) -> dict[str, str]:
        """Each encoder that one study or any uses, by the name of its embeddings."""
        models = (own.model for own in self.needs(Embeddings, study))
        return {self.embeddings_name(model): self.encoder_model(model) for model in models}

    def config_text(self, name: str) -> str:
        """A config with one study alone, as the user wrote it, less what its model labels."""
        study = self.studies[name]
        raw = json.loads(json.dumps(self.raw, default=str))  # plain types, and text for keys
        raw["studies"][name].pop("predict", None)
        corpora = {c: raw["corpora"][c] for c in study.corpora}
        config = {"corpora": corpora, "studies": {name: raw["studies"][name]}}
        return yaml.safe_dump(config, sort_keys=False, allow_unicode=True, default_flow_style=None)


def has_braces(path: Path) -> bool:
    return bool({"{", "}"} & set(str(path)))


def one_of(names: Iterable[str]) -> str:
    return "|".join(map(re.escape, sorted(set(names)))) or "(?!)"


def _short(folder: Path) -> Path:
    """Relative where it can be, so that moving the project reruns nothing."""
    return folder.relative_to(Path.cwd()) if folder.is_relative_to(Path.cwd()) else folder


def _named(items: Mapping[str, Kind], key: str, name: str, study: str) -> Kind:
    if key not in items:
        raise ConfigError(f'The study {study} has nothing called "{name}".')
    return items[key]
