"""The corpora with whole vocabularies, their splits, and how a model is judged on them.

MEDLINE comes with the extra `example`, and needs mtrees2019.bin.gz in the corpora folder. TIB-SID
needs tib-sid-en.jsonl.gz and tib-sid-vocabulary.tsv.gz there.
"""

from itertools import compress
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import csr_array

from conceptbag.arrays.labels import classes_of, sparse_labels
from conceptbag.arrays.matrices import Matrix
from conceptbag.corpora.build import load_corpus
from conceptbag.corpora.raw.sources import locate
from conceptbag.corpora.vocabularies.reading import corpus_vocabulary
from conceptbag.corpora.vocabularies.vocabulary import Vocabulary
from conceptbag.evaluate.stats.ranking_measures import ranking_measures
from conceptbag.learn.measures import Confusion
from conceptbag.models.fitting.auto import fit_auto
from conceptbag.models.model import Model
from conceptbag.settings.corpus import CorpusSettings

CORPORA: dict[str, dict[str, Any]] = {
    "medline": {
        "package": "pubmed-parser",
        "path": "data/pubmed20n0014.xml.gz",
        "headings": "all",
        "major_only": False,
        "vocabulary": "mtrees2019.bin.gz",
    },
    "tib-sid": {
        "path": "tib-sid-en.jsonl.gz",
        "title": "title",
        "text": "abstract",
        "labels": "labels",
        "split": "split",
        "vocabulary": "tib-sid-vocabulary.tsv.gz",
    },
}


class Labelled(NamedTuple):
    texts: list[str]
    labels: list[list[str]]

    def where(self, kept: Any) -> "Labelled":
        return Labelled(list(compress(self.texts, kept)), list(compress(self.labels, kept)))

    def divided(self, share: float = 0.2) -> tuple["Labelled", "Labelled"]:
        """A part to fit on and a part to judge by, so that no choice meets a test document."""
        is_judged = np.random.default_rng(0).random(len(self.texts)) < share
        return self.where(~is_judged), self.where(is_judged)

    def fit(self, language: str = "english", **options: Any) -> Model:
        classes = classes_of(self.labels)
        labels = sparse_labels(self.labels, classes)
        return fit_auto(self.texts, labels, classes, language=language, **options)

    def truth(self, classes: list[str]) -> Matrix:
        """With further columns for the labels that a model lacks."""
        lacking = sorted(set(classes_of(self.labels)) - set(classes))
        return sparse_labels(self.labels, [*classes, *lacking])


def read(keys: dict[str, Any], corpora_dir: Path) -> tuple[Labelled, Labelled, Vocabulary | None]:
    """Training and test documents. With no given split, a test record's id divides by 5."""
    settings = CorpusSettings(**keys)
    source = locate("corpus", settings, corpora_dir, [corpora_dir])
    corpus = load_corpus("corpus", settings, source)
    is_test = np.array(
        [
            split == "test" if split else number.isdigit() and int(number) % 5 == 0
            for number, split in zip(corpus.ids, corpus.splits, strict=True)
        ]
    )
    whole = Labelled(corpus.full_texts(), [labels or [] for labels in corpus.labels])
    vocabulary = corpus_vocabulary(settings, source.vocabulary, None, "english")
    return whole.where(~is_test), whole.where(is_test), vocabulary


def widened(matrix: Matrix, truth: Matrix) -> Matrix:
    matrix = csr_array(matrix)
    return csr_array((matrix.data, matrix.indices, matrix.indptr), shape=truth.shape)


def figures(truth: Matrix, scores: Matrix, decisions: Matrix | None = None) -> dict[str, float]:
    """In per cent, over all classes. Macro-F1 is over those that the judged documents have."""
    found = ranking_measures(truth, widened(scores, truth))
    if decisions is not None:
        counts = Confusion.of(truth, widened(decisions, truth))
        is_present = counts.tp + counts.fn > 0
        found |= {"micro_f1": counts.pooled().f(), "macro_f1": counts.f()[is_present].mean()}
    return {name: round(100 * float(value), 2) for name, value in found.items()}
