"""A whole configuration, validated before any job starts."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import Any

import yaml

from conceptbag.errors import ConfigError, LimitError
from conceptbag.limits import MAX_MODEL_JOBS, MAX_NAME_CHARACTERS, MAX_PAIRS
from conceptbag.represent.steps import with_their_needs
from conceptbag.represent.stored import Thesaurus
from conceptbag.settings.corpus import CorpusSettings
from conceptbag.settings.study import AUTO, Study
from conceptbag.settings.sweep import as_list, sweep_learners, sweep_representations
from conceptbag.settings.unique_keys import load_yaml
from conceptbag.settings.validation import unknown_key, validate

NAME_PATTERN = r"[A-Za-z0-9][A-Za-z0-9_.\-]*"
_DEFAULT_REPRESENTATIONS = [{"kind": "bow"}, {"kind": "boc", "reduce": "random", "k": 150}]


@dataclass(frozen=True)
class Config:
    """What to read, and what to compare on it."""

    __pydantic_config__ = {"extra": "forbid"}

    corpora: dict[str, CorpusSettings]
    """Each corpus, under a name that you choose."""
    studies: dict[str, Study]
    """Each study, under the name of its folder in `results/`."""
    corpora_dir: str = "resources"
    """The folder for public archives, where vocabularies and word vectors are also looked for."""


def read_config_file(path: Path) -> dict[str, Any]:
    try:
        raw = load_yaml(path)
    except OSError as error:
        raise ConfigError(f"The config {path} cannot be read: {error.strerror}.") from None
    except yaml.YAMLError as error:
        raise ConfigError(f"{path} is not valid YAML: {error}") from None
    if not isinstance(raw, dict) or not raw.get("studies"):
        raise ConfigError(
            f"{path} has no studies. `conceptbag init` writes a config to start from."
        )
    return raw


def parse_config(raw: Mapping[str, Any]) -> Config:
    known = [field.name for field in fields(Config)]
    for key in raw:
        if key not in known:
            raise ConfigError(unknown_key("", key, known))
    corpora = {
        name: validate(CorpusSettings, entry, f"corpora.{name}")
        for name, entry in _named_entries(raw, "corpora").items()
    }
    studies = {
        name: _parse_study(entry, f"studies.{name}", corpora)
        for name, entry in _named_entries(raw, "studies").items()
    }
    if "corpora" in studies:
        raise ConfigError("studies.corpora: that name is taken by results/corpora. Choose another.")
    return Config(corpora, studies, str(raw.get("corpora_dir", Config.corpora_dir)))


def _named_entries(raw: Mapping[str, Any], section: str) -> dict[str, Any]:
    entries = raw.get(section)
    if not isinstance(entries, dict) or not entries:
        raise ConfigError(f"The config needs {section}: at least one name, with its settings.")
    for name in entries:
        _check_name(str(name), f"{section}.{name}")
    return {str(name): entry for name, entry in entries.items()}


def _check_name(name: str, place: str) -> None:
    if not re.fullmatch(NAME_PATTERN, name):
        raise ConfigError(
            f"{place}: a name becomes a file name, so it takes only letters, digits and _ . -"
        )
    if len(name) > MAX_NAME_CHARACTERS:
        raise LimitError(
            f"{place[:60]}...: a name becomes a file name, so its limit is {MAX_NAME_CHARACTERS} "
            f"characters. This one has {len(name):,}."
        )


def _parse_study(raw: Any, place: str, corpora: Mapping[str, CorpusSettings]) -> Study:
    if not isinstance(raw, dict):
        raise ConfigError(f"{place} needs keys with values, at least corpus.")
    plain = {key: value for key, value in raw.items() if key not in ("representations", "learners")}
    if "thresholds" in plain:
        plain["thresholds"] = as_list(plain["thresholds"])
    if "compare" in plain:
        plain["compare"] = _as_pairs(plain["compare"], f"{place}.compare")
    study = validate(Study, plain, place)
    study = replace(study, thresholds=tuple(dict.fromkeys(study.thresholds)))
    entries = raw.get("representations", _DEFAULT_REPRESENTATIONS)
    swept = sweep_representations(entries, f"{place}.representations")
    study = replace(study, representations=swept)
    if "learners" in raw:
        study = replace(study, learners=sweep_learners(raw["learners"], f"{place}.learners"))
    _check_references(study, place, corpora)
    _check_evaluation(study, f"{place}.evaluation", corpora[study.corpus])
    _check_label_tree(study, place)
    _check_size(study, place)
    _check_pairs(study, f"{place}.compare")
    return study


def _as_pairs(given: Any, place: str) -> list[Any]:
    """One pair needs no list around it."""
    pairs = as_list(given)
    pairs = [pairs] if pairs and all(isinstance(name, str) for name in pairs) else pairs
    if not all(isinstance(pair, list | tuple) and len(pair) == 2 for pair in pairs):
        raise ConfigError(f"{place} is {given!r}, but should be pairs, such as [[bow, auto]].")
    return pairs


def _check_pairs(study: Study, place: str) -> None:
    try:
        count = len(study.pairs)
    except ConfigError as error:
        raise ConfigError(f"{place}: {error}") from None
    if count > MAX_PAIRS:
        raise LimitError(
            f"{place} makes {count:,} pairs of candidates, and the limit is {MAX_PAIRS:,}. Name "
            "each side more closely, as representation/learner/threshold."
        )


def _check_references(study: Study, place: str, corpora: Mapping[str, CorpusSettings]) -> None:
    named = [("corpus", study.corpus), ("prebuild_from", study.prebuild_from)]
    for key, corpus in named + [("predict", corpus) for corpus in study.predict]:
        if corpus is not None and corpus not in corpora:
            raise ConfigError(
                f'{place}.{key} is "{corpus}", but the corpora are: {", ".join(corpora)}.'
            )
    own, needs = corpora[study.corpus], with_their_needs(study.representations)
    if Thesaurus() in needs and not (own.vocabulary or own.mesh_tree):
        raise ConfigError(
            f"{place}.representations has context: vocabulary, which needs a thesaurus. Set "
            f"corpora.{study.corpus}.vocabulary."
        )
    if study.predict and not study.auto:
        raise ConfigError(
            f"{place}.predict labels with the study's automatic model, and it has none. Set "
            f"{place}.auto to true. For another candidate, use `conceptbag export` and `predict`."
        )
    for learner in study.learners:
        _check_name(learner.name, f"{place}.learners")
        if learner.name == AUTO:
            raise ConfigError(f'{place}.learners: the name "auto" is taken. Choose another.')
    names = [representation.name for representation in study.representations]
    for name in () if isinstance(study.upper_bound, bool) else study.upper_bound:
        if name not in names:
            raise ConfigError(
                f'{place}.upper_bound names "{name}", but the representations are: '
                f"{', '.join(names)}."
            )


def _check_evaluation(study: Study, place: str, corpus: CorpusSettings) -> None:
    split = study.evaluation.split
    if split == "time" and not corpus.date:
        raise ConfigError(f"{place}.split is time, which needs corpora.{study.corpus}.date.")
    if split in ("given", "time") and study.evaluation.repeats > 1:
        raise ConfigError(
            f"{place}.repeats draws the folds again, but split: {split} has nothing to draw. "
            "Leave repeats out."
        )


def _check_label_tree(study: Study, place: str) -> None:
    if not any(learner.takes_many_classes for learner in study.learners):
        return
    for r in study.representations:
        if r.selects_for_each_class:
            raise ConfigError(
                f"{place}: label-tree gives all classes the same features, but {r.name} selects "
                "for each class. Set its scope to average or max, or give it a study of its own."
            )
    if study.upper_bound_candidates:
        raise ConfigError(
            f"{place}.upper_bound tunes each class on the test set, and label-tree has no such "
            "search. Set upper_bound to false, or give label-tree a study of its own."
        )


def _check_size(study: Study, place: str) -> None:
    if not study.candidates or not study.thresholds:
        raise ConfigError(
            f"{place} has nothing to score. It needs a threshold, and a representation and a "
            "learner or auto: true."
        )
    jobs = len(study.candidates) * study.evaluation.fold_count
    if jobs > MAX_MODEL_JOBS:
        raise LimitError(
            f"{place} has {jobs:,} model jobs, and the limit is {MAX_MODEL_JOBS:,} a study. "
            "Shorten its lists, or divide it into several studies."
        )
