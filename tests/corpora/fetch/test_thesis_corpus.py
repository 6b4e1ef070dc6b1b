"""config/thesis.yaml as it stands, against an imitation of PubMed that holds made-up records."""

import os
import re

import numpy as np
import pandas as pd
import pytest
from lxml import html

from conceptbag.corpora.fetch import eutils
from conceptbag.plan.inspection import describe_plan
from conceptbag.plan.plan import Plan
from conceptbag.settings.config import read_config_file
from corpora.fetch.test_pubmed import Service
from invented import make_corpus
from projects import CHECKOUT, conceptbag

CONFIG = CHECKOUT / "config/thesis.yaml"
RAW = read_config_file(CONFIG)
# A tenth of the thesis's classes, so that one is too small to score. The last heading is one that
# the query finds and that is no class.
SIZES = dict(
    zip(
        [
            *RAW["corpora"]["cardiomyopathies"]["headings"],
            "Arrhythmogenic Right Ventricular Dysplasia",
        ],
        [72, 3, 98, 53, 4, 4, 8, 1, 3, 3, 24, 39, 9],
        strict=True,
    )
)
RECORD = (
    '<PubmedArticle><MedlineCitation Status="MEDLINE"><PMID Version="1">{}</PMID><Article>'
    '<ArticleTitle>{} <i>in vivo</i></ArticleTitle><Abstract><AbstractText Label="AIM">{}'
    '</AbstractText><AbstractText Label="RESULTS">p &lt; 0.05 at 3 µm.</AbstractText></Abstract>'
    "<Language>eng</Language></Article><MeshHeadingList>{}</MeshHeadingList></MedlineCitation>"
    "</PubmedArticle>"
)
HEADING = (
    '<MeshHeading><DescriptorName MajorTopicYN="{}">{}</DescriptorName>'
    '<QualifierName MajorTopicYN="{}">diagnosis</QualifierName></MeshHeading>'
)


class Cardiomyopathies(Service):
    """A record with two dates of publication is found in both periods."""

    def __init__(self):
        super().__init__()
        self.held, self.found = {}, {}
        for seed, year in enumerate(("1995", "2000")):
            self.found[year] = list(self.held)[:2]
            for text, labels in zip(*make_corpus(SIZES, seed, second_labels=0.07), strict=True):
                pmid = str(9_999_900 + len(self.held))
                marks = np.roll(["Y", "N"], len(self.held))
                headings = [HEADING.format(marks[0], name, marks[1]) for name in labels]
                headings.append(HEADING.format("N", "Humans", "N"))
                self.held[pmid] = RECORD.format(pmid, *text.split("\n"), "".join(headings))
                self.found[year].append(pmid)
        self.withheld = {self.found["2000"][5]}
        self.planted = {2: (429, b'{"error":"API rate limit exceeded"}', {})}

    def search(self, form):
        found = self.found[re.search(r'"(\d{4})/01/01"\[PDAT\]', form["term"])[1]]
        listed = "".join(f"<Id>{pmid}</Id>" for pmid in reversed(found))
        return (
            f"<eSearchResult><Count>{len(found)}</Count><IdList>{listed}</IdList></eSearchResult>"
        )

    def records(self, form):
        wanted = (pmid for pmid in form["id"].split(",") if pmid not in self.withheld)
        return f"<PubmedArticleSet>{''.join(map(self.held.get, wanted))}</PubmedArticleSet>"


@pytest.fixture
def pubmed(serve, monkeypatch, tmp_path):
    service = Cardiomyopathies()
    monkeypatch.setenv("CONCEPTBAG_EUTILS_URL", serve(service.answer))
    monkeypatch.setenv("NCBI_EMAIL", "curator@example.org")
    monkeypatch.setattr(eutils, "sleep", service.sleep)
    monkeypatch.chdir(tmp_path)
    return service


def test_both_queries_are_read_and_the_study_is_within_the_limits(pubmed):
    study = {"thesis-cardiomyopathies": RAW["studies"]["thesis-cardiomyopathies"]}
    said = "\n".join(describe_plan(Plan(RAW | {"studies": study}, [CONFIG])))
    assert "did not deliver: 1." in said and "Classes scored:     11" in said
    assert f"Unlabelled texts:   {sum(SIZES.values()) - 2}," in said
    assert "Candidates:         680, on 3 folds" in said


@pytest.mark.skipif(not os.getenv("CONCEPTBAG_SLOW"), reason="takes minutes: set CONCEPTBAG_SLOW=1")
def test_from_query_to_report(pubmed, tmp_path):
    results = "results/thesis-cardiomyopathies"
    wanted = [f"{results}/{name}" for name in ("report.html", "paper/tables.tex")]
    conceptbag(tmp_path, "run", CONFIG, *wanted, timeout=3600)
    summary = pd.read_csv(tmp_path / results / "summary.csv")
    assert len(summary) == 680 and summary["micro_f1"].notna().all()
    assert summary["micro_f1"][0] > 0.8
    assert "Endocardial Fibroelastosis" in html.parse(wanted[0]).xpath(
        "string(//*[@id='cautions'])"
    )
