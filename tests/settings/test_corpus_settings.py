import pytest
from pydantic import ValidationError

from conceptbag.corpora.fetch.archives import ARCHIVES
from conceptbag.settings.corpus import ARCHIVE_FORMATS, CorpusSettings


@pytest.mark.parametrize(
    ("keys", "expected"),
    [
        ({"path": "a/Tickets.CSV.gz"}, "table"),
        ({"path": "export.dat", "text": [2, "body"]}, "table"),
        ({"path": "pubmed20n0014.xml.gz"}, "medline"),
        ({"path": "saved.txt", "headings": "Neoplasms"}, "medline"),
        ({"path": "reviews.v2"}, "folders"),
        ({"path": "reviews.zip", "sample": {"per_class": 5}}, "folders"),
        ({"path": "reut2-000.sgm"}, "reuters"),
        ({"path": "ohsumed.88-91"}, "ohsumed"),
        ({"path": "20news-bydate.tar.gz"}, "newsgroups"),
        ({"query": "asthma"}, "pubmed"),
    ],
)
def test_format_is_inferred_and_survives_a_round_trip(keys, expected):
    settings = CorpusSettings(**keys)
    assert settings.format == expected
    assert CorpusSettings(**settings.model_dump(mode="json")) == settings


def test_a_usual_name_as_path_is_the_archive():
    assert ARCHIVES.keys() == ARCHIVE_FORMATS.keys()
    for name in ARCHIVES:
        assert CorpusSettings(path=name) == CorpusSettings(archive=name)
        assert CorpusSettings(path=f"./{name}").archive is None


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"path": "a.csv", "subset": "top10"}, "subset does not apply to format table"),
        ({"path": "a.xml", "text": "body"}, "text does not apply to format medline"),
        ({"path": "a.csv", "lables": "x"}, "Extra inputs"),
        ({"archive": "mine.tar.gz"}, "Give your own archive as path"),
        ({"archive": "reuters21578.tar.gz", "format": "ohsumed"}, "has format reuters"),
        ({"format": "pubmed"}, "needs a query"),
        ({"path": "a.xml", "subtree": "C14"}, "subtree needs mesh_tree"),
        ({"path": "a.xml", "depth": 0}, "depth needs subtree"),
        ({"labels": "a", "label_columns": ["b"]}, "not both"),
        ({"text": "Tags", "labels": "tags"}, "both text and labels"),
        ({"encoding": "hex"}, "is no encoding"),
        ({"delimiter": "::"}, "one character"),
        ({"delimiter": "'", "quote": "'"}, "must differ"),
    ],
)
def test_bad_settings_are_refused(keys, message):
    with pytest.raises(ValidationError, match=message):
        CorpusSettings(**keys)
