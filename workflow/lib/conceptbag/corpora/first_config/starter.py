"""A first config for a corpus, with a study that its size allows."""

import os
import re
import textwrap
import unicodedata
from pathlib import Path

import yaml

from conceptbag.corpora.corpus import Corpus
from conceptbag.corpora.first_config.free_names import free_names
from conceptbag.corpora.raw.sources import locate
from conceptbag.corpora.wordless import check_has_words
from conceptbag.settings.corpus import CorpusSettings

# The most labelled documents for which each of these still finishes in minutes.
_RBF_DOCUMENTS = 2_000
_FULL_STUDY_DOCUMENTS = 5_000
_CURVE_DOCUMENTS = 5_000
_TUNING_DOCUMENTS = 12_000

# Past this, a model for each class takes too long, and the classes share a label tree.
_FEW_CLASSES = 300

_TINY_CORPUS_DOCUMENTS = 300

_BY_TIME = "{split: time, folds: 3}  # Trains on the past, and tests on what follows."
_TEMPLATE = """\
# `conceptbag inspect` on this file shows what is read, and `conceptbag run` runs the study.
corpora:
  {name}:  # A relative path is looked for beside this file.
{corpus}{unlabelled}
studies:
  {study}:
    corpus: {name}{prebuild_from}
    preprocessing:
      language: {language}  # Picks the stemmer and the stop list; none turns both off.
      min_documents: {min_documents}  # Terms in fewer documents are left out.
    evaluation: {evaluation}
    representations:  # A list anywhere is swept, as in k: [90, 150].
{representations}
    learners: {learners}
    thresholds: {thresholds}
    auto: true  # Also score the automatic model, and save it for `conceptbag predict`.
    learning_curve: {learning_curve}  # Would more labels help? Fits that model on fewer, too.
"""


def starter_config(
    settings: CorpusSettings,
    corpus: Corpus,
    config: Path,
    language: str,
    unlabelled: CorpusSettings | None = None,
    char_ngrams: str | None = None,
) -> tuple[str, str]:
    """The text of the config, to be saved at `config`, and its study's name."""
    file = locate(None, settings).paths[0]
    check_has_words(corpus, file)
    labelled = [row for row, labels in enumerate(corpus.labels) if labels is not None]
    # Most n-grams are in one document only.
    min_documents = 2 if char_ngrams and len(labelled) >= _TINY_CORPUS_DOCUMENTS else "auto"
    splits = {corpus.splits[row] for row in labelled}
    # The classes' names can stand in for the training part's labels.
    by_names = settings.vocabulary and splits == {"test"} and None in corpus.labels
    is_split = by_names or splits >= {"train", "test"}
    name, study = free_names(_corpus_name(file), "first-look", config, file)
    has_many = len({label for row in labelled for label in corpus.labels[row] or ()}) > _FEW_CLASSES
    representations = _representations(len(labelled), has_many, char_ngrams)
    pool, folder = f"{name}-unlabelled", config.resolve().parent
    text = _TEMPLATE.format(
        unlabelled=f"\n  {pool}:\n{_corpus_entry(unlabelled, folder)}" if unlabelled else "",
        prebuild_from=f"\n    prebuild_from: {pool}  # More texts to learn from."
        * bool(unlabelled),
        name=name,
        study=study,
        thresholds=_thresholds({len(corpus.labels[row] or ()) for row in labelled}, has_many),
        corpus=_corpus_entry(settings, folder),
        language=language,
        min_documents=min_documents,
        evaluation="{split: given}" if is_split else _BY_TIME if settings.date else "{folds: 3}",
        representations="\n".join(f"      - {line}" for line in representations),
        learning_curve=str(len(labelled) <= _CURVE_DOCUMENTS and not has_many).lower(),
        learners="[label-tree]" if has_many else _learners(len(labelled)),
    )
    return text, study


def _thresholds(label_counts: set[int], has_many_classes: bool) -> str:
    """Those with which every candidate may give as many labels as the automatic model does."""
    if label_counts == {1}:
        return "[top]  # Every document has one label, so each text gets its top class."
    if has_many_classes:
        return "[tuned]" if 0 in label_counts else "[tuned-or-top]"
    return "[zero, tuned]" if 0 in label_counts else "[zero, tuned, tuned-or-top]"


def _representations(documents: int, has_many_classes: bool, char_ngrams: str | None) -> list[str]:
    terms = f", char_ngrams: {char_ngrams}" if char_ngrams else ""
    is_full = documents <= _FULL_STUDY_DOCUMENTS and not has_many_classes
    contexts, k = "[dor, tcor-doc]" if is_full else "dor", 500 if has_many_classes else 150
    lines = [
        f"{{kind: bow{terms}}}  # Bag of words.",
        f"{{kind: boc, context: {contexts}, reduce: random, k: {k}{terms}}}  # Bag of concepts.",
    ]
    if is_full:
        lines.append(f"{{kind: ib, k: 100{terms}}}  # Word clusters.")
    return lines


def _learners(documents: int) -> str:
    if documents <= _RBF_DOCUMENTS:
        return "[svm-linear, svm-rbf]"
    return "[svm-linear]" if documents <= _TUNING_DOCUMENTS else "[{kind: svm-linear, C: [1]}]"


def _corpus_name(file: Path) -> str:
    stem = unicodedata.normalize("NFKD", file.resolve().name.split(".")[0])
    words = re.findall(r"[a-z0-9]+", stem.encode("ascii", "ignore").decode().lower())
    name = "-".join(words)[:40].rstrip("-") or "corpus"
    # YAML would read a file called 2024 or no as something other than a name.
    return name if re.search("[a-z]", name) and yaml.safe_load(name) == name else f"corpus-{name}"


def _path_from(folder: Path, file: Path) -> str:
    """Relative if the two are near, so that they can be moved together."""
    absolute = file.parent.resolve() / file.name
    relative = Path(os.path.relpath(absolute, folder))
    is_near = relative.parts.count("..") <= (0 if file.is_absolute() else 2)
    return (relative if is_near else absolute).as_posix()


def _corpus_entry(settings: CorpusSettings, folder: Path) -> str:
    given = settings.model_dump(mode="json", exclude_defaults=True, exclude={"path", "archive"})
    source = locate(None, settings)
    # A pattern stays one, so that it takes in the files that come later.
    paths = [_path_from(folder, Path(path)) for path in settings.path or source.paths]
    entry = {"format": settings.format, "path": paths if len(paths) > 1 else paths[0]} | given
    for key in {"vocabulary", "mesh_tree"} & given.keys():
        entry[key] = _path_from(folder, getattr(source, key))
    if settings.corrections:  # which leaves out the stores that are found without being named
        entry["corrections"] = [_path_from(folder, Path(each)) for each in settings.corrections]
    if len(settings.text) == 1:
        entry["text"] = settings.text[0]
    if settings.all_headings:
        entry |= {"headings": "all", "major_only": settings.major_only}
    written = yaml.safe_dump(entry, sort_keys=False, allow_unicode=True, width=1000).rstrip()
    remark = "The classes, as major topics." if settings.major_only else "The classes."
    return textwrap.indent(written.replace("\nheadings:\n", f"\nheadings:  # {remark}\n"), "    ")
