"""The public archives that are known by name."""

from typing import NamedTuple


class Archive(NamedTuple):
    url: str
    sha256: str | None
    records: int  # Copies are often packed again, so a local one is checked by this count.


ARCHIVES = {
    "20news-19997.tar.gz": Archive(
        "http://qwone.com/~jason/20Newsgroups/20news-19997.tar.gz",
        "ab7bbf82b7831f7dbb1a09d9312f66fa78565c8de25526999b0d66f69d37e414",
        19_997,
    ),
    "20news-bydate.tar.gz": Archive(
        "http://qwone.com/~jason/20Newsgroups/20news-bydate.tar.gz",
        "8f1b2514ca22a5ade8fbb9cfa5727df95fa587f4c87b786e15c759fa66d95610",
        11_314 + 7_532,
    ),
    "reuters21578.tar.gz": Archive(
        "https://kdd.ics.uci.edu/databases/reuters21578/reuters21578.tar.gz",
        "3bae43c9b14e387f76a61b6d82bf98a4fb5d3ef99ef7e7075ff2ccbcf59f9d30",
        21_578,
    ),
    "ohsumed-first-20000-docs.tar.gz": Archive(
        "http://disi.unitn.it/moschitti/corpora/ohsumed-first-20000-docs.tar.gz",
        None,
        6_286 + 7_643,
    ),
    "t9.filtering.tar.gz": Archive(
        "https://trec.nist.gov/data/filtering/t9.filtering.tar.gz",
        "39184391aab6d080699882dbfd87de4cbcb24cce8a0cffd611debf18914481b0",
        348_566,
    ),
}
