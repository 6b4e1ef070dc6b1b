import logging
import re
from itertools import pairwise

import pytest

from conceptbag.corpora.build import load_corpus
from conceptbag.corpora.corpus import read_corpus
from conceptbag.corpora.fetch import eutils, pubmed
from conceptbag.corpora.fetch.download import fetch
from conceptbag.corpora.raw.sources import Source
from conceptbag.errors import ConceptbagError, ConfigError, InputError
from conceptbag.settings.corpus import CorpusSettings
from projects import Project

SETTINGS = CorpusSettings(query="heart OR lung", email="curator@example.org", headings="Heart")
RECORD = (
    "<PubmedArticle><MedlineCitation><PMID>{}</PMID><Article><Abstract><AbstractText>Text é"
    "</AbstractText></Abstract></Article><MeshHeadingList><MeshHeading><DescriptorName "
    'MajorTopicYN="Y">Heart</DescriptorName></MeshHeading></MeshHeadingList></MedlineCitation>'
    "</PubmedArticle>"
)


class Service:
    """Answers as E-utilities does, but for the replies planted by request number."""

    def __init__(self):
        self.ids = range(1, 451)
        self.withheld = set()
        self.planted = {}
        self.requests = []
        self.clock = 100.0

    def sleep(self, seconds):
        self.clock += seconds

    def answer(self, path, form):
        self.requests.append((self.clock, path, form))
        if reply := self.planted.get(len(self.requests)):
            return reply
        body = self.search(form) if path == "/esearch.fcgi" else self.records(form)
        return 200, body.encode(), {}

    def search(self, form):
        limits = re.fullmatch(r"\(heart OR lung\) AND (\d+):(\d+)\[UID\]", form["term"])
        low, high = map(int, limits.groups()) if limits else (0, 10**9)
        found = [pmid for pmid in self.ids if low <= pmid <= high]
        listed = "".join(f"<Id>{pmid}</Id>" for pmid in found[: min(int(form["retmax"]), 9_999)])
        return (
            f"<eSearchResult><Count>{len(found)}</Count><IdList>{listed}</IdList></eSearchResult>"
        )

    def records(self, form):
        ids = [pmid for pmid in form["id"].split(",") if pmid not in self.withheld]
        return f"<PubmedArticleSet>{''.join(map(RECORD.format, ids))}</PubmedArticleSet>"

    def gaps(self):
        return [later[0] - earlier[0] for earlier, later in pairwise(self.requests)]


@pytest.fixture
def service(serve, monkeypatch):
    service = Service()
    monkeypatch.setenv("CONCEPTBAG_EUTILS_URL", serve(service.answer))
    monkeypatch.setattr(eutils, "sleep", service.sleep)
    monkeypatch.setattr(eutils, "monotonic", lambda: service.clock)
    return service


@pytest.fixture
def fetched(tmp_path):
    def fetched(settings=SETTINGS):
        fetch("mine", settings, tmp_path / "result.xml.gz")
        return load_corpus("mine", settings, Source([tmp_path / "result.xml.gz"]))

    return fetched


def test_a_query_is_fetched_politely_and_once(service, fetched, tmp_path):
    corpus = fetched()
    assert corpus.ids == [str(pmid) for pmid in service.ids]
    assert (corpus.texts[0], corpus.labels[0]) == ("Text é", ["Heart"])
    assert fetched() == corpus
    assert [path for _, path, _ in service.requests] == ["/esearch.fcgi"] + ["/efetch.fcgi"] * 3
    assert min(service.gaps()) >= 1 / 3
    senders = {(form["tool"], form["email"]) for _, _, form in service.requests}
    assert senders == {("conceptbag", "curator@example.org")}
    assert [path.name for path in tmp_path.iterdir()] == ["result.xml.gz"]


def test_a_large_result_is_halved_by_uid(service, fetched, monkeypatch):
    monkeypatch.setattr(pubmed, "_BATCH_RECORDS", 5_000)
    service.ids = range(7, 40_000_000, 3_900)
    assert len(service.ids) > 9_999
    assert fetched().ids == [str(pmid) for pmid in service.ids]


@pytest.mark.parametrize(
    "reply",
    [
        (429, b'{"error":"API rate limit exceeded"}', {}),
        (502, b"", {}),
        (400, b"<eFetchResult><ERROR>Bytes read: 0 Status: Timeout</ERROR></eFetchResult>", {}),
        (200, b"", {}),
        (200, b'{"error":"busy"}', {}),
        (200, b"<eSearchResult><ERROR>Search Backend failed</ERROR></eSearchResult>", {}),
        (200, b"<html>Down for maintenance</html>", {}),
        (200, b"<PubmedArticleSet><PubmedArticle>", {}),
        (200, b"<Pub", {"Content-Length": 99}),
    ],
)
def test_a_passing_fault_is_retried_after_a_growing_wait(service, fetched, reply):
    service.planted = {1: reply, 2: reply, 4: reply}
    assert len(fetched()) == 450
    assert service.gaps()[:2] == [1, 2]


def test_a_bad_request_is_not_retried(service, fetched):
    service.planted = {
        2: (400, b"<eFetchResult><ERROR>ID list is empty!</ERROR></eFetchResult>", {})
    }
    with pytest.raises(InputError, match="HTTP 400.*ID list is empty"):
        fetched()
    assert len(service.requests) == 2


def test_retry_after_is_obeyed(service, fetched):
    service.planted = {1: (429, b"", {"Retry-After": 30})}
    fetched()
    assert service.gaps()[0] == 30


def test_an_interrupted_fetch_goes_on_where_it_stopped(service, fetched, tmp_path):
    service.planted = dict.fromkeys(range(3, 9), (503, b"", {}))
    with pytest.raises(InputError, match="6 times in a row: HTTP 503. Run again"):
        fetched()
    assert not (tmp_path / "result.xml.gz").exists()
    assert len(fetched()) == 450
    assert [form["id"].split(",")[0] for _, _, form in service.requests[8:]] == ["201", "401"]


def test_the_fetched_file_holds_no_time(service, fetched, tmp_path):
    fetched()
    assert (tmp_path / "result.xml.gz").read_bytes()[4:8] == bytes(4)  # MTIME, in RFC 1952


def test_a_withheld_record_is_counted(service, fetched):
    service.withheld = {"7"}
    corpus = fetched()
    assert len(corpus) == 449
    assert corpus.notes == ["Records that PubMed found but did not deliver: 1."]


@pytest.mark.parametrize(
    ("inner", "message"),
    [
        ("<Count>9</Count><ErrorList><FieldNotFound>Mesj</FieldNotFound></ErrorList>", "know Mesj"),
        (
            "<Count>9</Count><WarningList><QuotedPhraseNotFound>'hart attack'"
            "</QuotedPhraseNotFound></WarningList>",
            "did not find 'hart attack'.*corpora.mine.query",
        ),
        ("<Count>0</Count>", "finds no records.*corpora.mine.query"),
        ("<Count>2</Count><IdList><Id>1</Id></IdList>", "counts 2 records.*listed 1"),
        ("<Count>5000000</Count>", "the limit is"),
    ],
)
def test_a_doubtful_search_is_refused(service, fetched, tmp_path, inner, message):
    service.planted = {1: (200, f"<eSearchResult>{inner}</eSearchResult>".encode(), {})}
    with pytest.raises(ConceptbagError, match=message):
        fetched()
    assert list(tmp_path.iterdir()) == []


def test_the_key_speeds_up_and_is_never_shown(service, fetched, monkeypatch, caplog):
    monkeypatch.setenv("NCBI_API_KEY", "made-up-key")
    service.planted = {3: (400, b'{"error":"API key invalid","api-key":"made-up-key"}', {})}
    with caplog.at_level(logging.DEBUG), pytest.raises(InputError, match="key invalid") as refusal:
        fetched()
    assert service.requests[0][2]["api_key"] == "made-up-key"
    assert all(1 / 10 <= gap < 1 / 3 for gap in service.gaps())
    assert "made-up-key" not in str(refusal.value) + caplog.text


def test_an_address_is_needed(service, fetched, monkeypatch):
    with pytest.raises(ConfigError, match="corpora.mine.email"):
        fetched(CorpusSettings(query="heart"))
    assert service.requests == []
    monkeypatch.setenv("NCBI_EMAIL", "curator@example.org")
    assert len(fetched(CorpusSettings(query="heart"))) == 450


def test_the_workflow_fetches_once_and_keeps_the_key_out_of_its_files(
    service, tmp_path, monkeypatch
):
    monkeypatch.setenv("NCBI_API_KEY", "a-secret-key")
    project = Project(tmp_path)
    project.config["corpora"]["c"] = SETTINGS.model_dump(mode="json", exclude_defaults=True)
    project.config["corpora_dir"] = "kept here"
    said = project.run("results/corpora/c.parquet").stdout
    assert len(read_corpus(tmp_path / "results/corpora/c.parquet")) == len(service.ids)
    assert service.requests[0][2]["api_key"] == "a-secret-key"
    files = [path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()]
    assert not any(b"a-secret-key" in content for content in [said.encode(), *files])
    service.requests.clear()
    assert "Nothing to be done" in project.run("results/corpora/c.parquet").stdout
    project.run("results/corpora/c.parquet", "--forceall")
    assert not service.requests
