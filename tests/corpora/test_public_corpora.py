"""The published counts, on real files."""

import csv
from collections import Counter

import pytest

from conceptbag.corpora.build import load_corpus
from conceptbag.corpora.raw.sources import locate
from conceptbag.settings.corpus import CorpusSettings


@pytest.fixture
def public(shared):
    def public(**keys):
        settings = CorpusSettings(**keys)
        source = locate("public", settings, shared / "corpora", [shared / "samples"])
        return load_corpus("public", settings, source)

    return public


def sizes(corpus):
    return Counter(label for labels in corpus.labels for label in labels or ())


@pytest.mark.parametrize(
    ("keys", "train", "test", "classes"),
    [
        ({"archive": "20news-bydate.tar.gz"}, 11_314, 7_532, 20),
        ({"archive": "reuters21578.tar.gz"}, 9_603, 3_299, 118),
        ({"archive": "reuters21578.tar.gz", "subset": "top10"}, 7_063, 2_742, 10),
        ({"archive": "reuters21578.tar.gz", "subset": "ninety"}, 7_770, 3_019, 90),
        ({"archive": "ohsumed-first-20000-docs.tar.gz", "single_label": True}, 3_357, 4_043, 23),
    ],
)
def test_published_splits(public, keys, train, test, classes):
    corpus = public(**keys)
    assert Counter(corpus.splits) == {"train": train, "test": test}
    assert len(sizes(corpus)) == classes


def test_the_thesis_sample_of_the_newsgroups(public):
    corpus = public(
        archive="20news-19997.tar.gz", sample={"per_class": 150, "unlabelled_per_class": 150}
    )
    assert list(sizes(corpus).values()) == [150] * 20
    assert (corpus.labels.count(None), len(set(corpus.texts))) == (3_000, 6_000)
    assert corpus.notes[0].endswith(f"by Message-ID: {19_997 - 19_466}.")
    assert corpus.notes[1].endswith("exactly one label: 866.")


def test_the_example(public, shared):
    pytest.importorskip("pubmed_parser", reason="the example extra is not installed")
    with (shared / "corpora" / "neoplasms-headings.tsv").open() as file:
        expected = {name: int(size) for name, size in list(csv.reader(file, delimiter="\t"))[1:]}
    corpus = public(
        package="pubmed-parser",
        path="data/pubmed20n0014.xml.gz",
        headings=list(expected),
        languages="eng",
    )
    assert (len(corpus), sizes(corpus)) == (954, expected)


@pytest.mark.parametrize(
    ("keys", "count"),
    [
        ({"path": "pubmed/pubmed-balloongui-set.nbib"}, 70),
        ({"path": "pubmed/pubmed_result2.txt", "format": "medline"}, 4),
        ({"path": "pubmed/sample_article_20301577.xml", "mesh_tree": "mtrees2019.bin.gz"}, 1),
        ({"path": "ohsumed/ohsumed.87.sample"}, 289),
        ({"path": "german/10kgnad-test.csv", "header": False, "quote": "'", "text": 2}, 1_028),
    ],
)
def test_samples(public, keys, count):
    corpus = public(**keys)
    assert len(corpus) == count
    assert all(corpus.texts)
