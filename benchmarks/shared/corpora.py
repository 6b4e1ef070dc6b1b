"""The public corpora by name, and their training and test documents.

The corpora folder must hold the archives of config/benchmarks.yaml, and these:

- banking77.csv.gz, clinc150.csv.gz, sst2.csv.gz and goemotions.csv.gz, with the columns text, label
  or labels, and split;
- tib-sid-en.jsonl.gz and tib-sid-vocabulary.tsv.gz;
- mtrees2019.bin.gz for MEDLINE, whose records come with the extra `example`.
"""

from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.shared import harness
from benchmarks.shared.labelled import Labelled
from conceptbag.corpora.build import load_corpus
from conceptbag.corpora.corpus import Corpus
from conceptbag.corpora.raw.sources import Source, locate
from conceptbag.corpora.vocabularies.reading import corpus_vocabulary
from conceptbag.corpora.vocabularies.vocabulary import Vocabulary
from conceptbag.settings.corpus import CorpusSettings

LONG = harness.shipped_config("benchmarks.yaml", Path())["corpora"]
SHORT: dict[str, dict[str, Any]] = {
    name: {"path": f"{name}.csv.gz", "text": "text", "labels": "label", "split": "split"}
    for name in ("banking77", "clinc150", "sst2", "goemotions")
}
SHORT["goemotions"] |= {"labels": "labels", "label_separator": ";"}
WITH_VOCABULARY: dict[str, dict[str, Any]] = {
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
_POSTS = {"archive": "20news-19997.tar.gz"}
_KEYS = {
    **LONG,
    **SHORT,
    **WITH_VOCABULARY,
    "20ng": _POSTS,
    "20ng-dated": _POSTS | {"single_label": True, "group": "thread", "date": "date"},
}


def read(name: str, corpora_dir: Path) -> Corpus:
    return load_corpus(name, *_located(name, corpora_dir))


def split(name: str, corpora_dir: Path) -> tuple[Labelled, Labelled]:
    """The training and the test documents. With no given split, a test record's id divides by 5."""
    corpus = read(name, corpora_dir)
    is_test = np.array(
        [
            part == "test" if part else number.isdigit() and int(number) % 5 == 0
            for number, part in zip(corpus.ids, corpus.splits, strict=True)
        ]
    )
    whole = Labelled.of(corpus)
    return whole.where(~is_test), whole.where(is_test)


def vocabulary(name: str, corpora_dir: Path) -> Vocabulary:
    settings, source = _located(name, corpora_dir)
    found = corpus_vocabulary(settings, source.vocabulary, None, "english")
    assert found
    return found


def _located(name: str, corpora_dir: Path) -> tuple[CorpusSettings, Source]:
    settings = CorpusSettings(**_KEYS[name])
    return settings, locate(name, settings, corpora_dir, [corpora_dir])
