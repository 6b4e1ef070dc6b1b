"""Fit a study to a corpus that has a vocabulary, but too few labels for what the study asks.

The jobs depend on it, so the corpus is looked at while planning. A few labels end the look.
"""

from collections import Counter
from contextlib import suppress
from dataclasses import replace

from conceptbag.corpora.raw.reader_input import ReaderInput
from conceptbag.corpora.raw.sources import Source
from conceptbag.errors import ConceptbagError
from conceptbag.settings.corpus import CorpusSettings
from conceptbag.settings.study import Study


def as_labels_allow(study: Study, corpus: CorpusSettings, source: Source) -> Study:
    """With no labels to learn from, only the automatic model stays. With none to test, no fold."""
    if study.is_scored and source.vocabulary and not source.needs_fetch:
        with suppress(ConceptbagError, OSError):  # the job that reads the corpus will say so
            reader_input = replace(source.reader_input(study.corpus, corpus), is_glance=True)
            study = _by_labels(study, reader_input)
    return study if study.is_scored else _automatic_only(study)


def _by_labels(study: Study, reader_input: ReaderInput) -> Study:
    from conceptbag.corpora.stream import read_documents

    is_given, excluded = study.evaluation.split == "given", set(reader_input.settings.exclude)
    has_unlabelled, has_enough, sizes = bool(study.prebuild_from), False, Counter[str | None]()
    for document in read_documents(reader_input):
        labels = [None] if document.labels == [] else set(document.labels or ()) - excluded
        if not labels or document.reviewed:
            has_unlabelled = True
            continue
        sizes.update(labels)
        has_enough |= any(label and sizes[label] >= study.evaluation.folds for label in labels)
        if document.split != "test" if is_given else has_enough and len(sizes) > 1:
            return study
    if not has_unlabelled:
        return study
    if is_given and sizes:
        return _automatic_only(study)
    return replace(study, evaluation=replace(study.evaluation, split="none", repeats=1))


def _automatic_only(study: Study) -> Study:
    """Nothing else can learn from the classes' names."""
    return replace(
        study,
        auto=study.auto or True,
        representations=(),
        learners=(),
        compare=(),
        upper_bound=False,
        learning_curve=False,
    )
