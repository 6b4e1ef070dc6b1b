"""PubMed's export together with another database's."""

from pathlib import Path

import pytest

from conceptbag.cli.pile import read_pile
from conceptbag.errors import InputError

FILES = {
    "both/pubmed.txt": """\
PMID- 71
TI  - Aspirin for migraine: a
      randomised trial.
AB  - Ninety adults took aspirin.
AID - 10.1000/a [doi]
MH  - *Aspirin/therapeutic use

PMID- 72
TI  - Tides
""",
    "both/scopus.ris": """\
TY  - JOUR
TI  - Aspirin for migraine: A randomised trial
AB  - Ninety adults took aspirin. Copyright.
DO  - 10.1000/A
ER  -

TY  - JOUR
TI  - Place cells
ER  -
""",
    "pubmed.xml": "<PubmedArticleSet><PubmedArticle><MedlineCitation><PMID>7</PMID>"
    "</MedlineCitation></PubmedArticle></PubmedArticleSet>",
    "own.csv": "title,abstract\nTides,They rise.\n",
}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("both").mkdir()
    for name, content in FILES.items():
        Path(name).write_text(content)


def pile_of(names):
    return read_pile(list(map(Path, names.split())), {}, "none", "relevant")


@pytest.mark.parametrize(
    "names", ["both/pubmed.txt both/scopus.ris", "both/scopus.ris both/pubmed.txt", "both"]
)
def test_each_paper_of_both_is_offered_once(names):
    pile = pile_of(names)
    assert sorted(title[:7] for title in pile.corpus.titles) == ["Aspirin", "Place c", "Tides"]
    assert (pile.duplicates, pile.labels) == (1, [None] * 3)


@pytest.mark.parametrize("names", ["pubmed.xml both/scopus.ris", "both/pubmed.txt own.csv"])
def test_an_export_that_cannot_be_read_with_pubmeds_is_never_skipped(names):
    with pytest.raises(InputError, match="export all the files as RIS"):
        pile_of(names)
