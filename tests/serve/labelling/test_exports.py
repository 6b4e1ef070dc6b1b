"""Exports, as other programs and conceptbag itself read them back."""

import io

import openpyxl
import pandas as pd
import pytest
import rispy

from conceptbag.cli.corpus_options import read_labelled
from serve.labelling.desks import labelling

PAPERS = """\
TY  - JOUR
TI  - Aspirin for migraine: a randomised trial
AU  - Aspirin Trial Group
AB  - Ninety adults took aspirin.
KW  - Humans
DO  - 10.1000/a
ER  -

TY  - JOUR
TI  - ASPIRIN FOR MIGRAINE - A RANDOMISED TRIAL
ER  -

TY  - CHAP
TI  - Place cells
AB  - Rats ran through a maze.
C7  - a rare field
ER  -

TY  - JOUR
TI  - Tides
ER  -
"""
PUBMED = {
    "nbib": """PMID- 7
DP  - 2019 Mar
TI  - Tides
FAU - Group, Tide
JT  - Seas
AID - 10.1000/t [doi]""",
    "xml": """<PubmedArticleSet><PubmedArticle><MedlineCitation><PMID>7</PMID><Article><Journal>
<JournalIssue><PubDate><Year>2019</Year></PubDate></JournalIssue><Title>Seas</Title></Journal>
<ArticleTitle>Tides</ArticleTitle><AuthorList><Author><LastName>Group</LastName>
<ForeName>Tide</ForeName></Author></AuthorList></Article></MedlineCitation><PubmedData>
<ArticleIdList><ArticleId IdType="doi">10.1000/t</ArticleId></ArticleIdList></PubmedData>
</PubmedArticle></PubmedArticleSet>""",
}


def labels_in(content, path, **flags):
    path.write_bytes(content)
    return read_labelled([path], flags, "english")[1].labels


def test_a_table_comes_back_whole_and_safe(file):
    with labelling(file, text=["body"]) as reader:
        for labels, note in ((["card"], "=A1"), (None, ""), (["refund", "a]<b>"], ""), ([], "")):
            reader.decide(labels, note=note)
        exports = {kind: reader.get(f"export/{kind}").content for kind in ("csv", "xlsx", "ris")}
    table = pd.read_csv(io.BytesIO(exports["csv"]), dtype=str, keep_default_na=False)
    assert table.ticket.tolist() == ["11", "12", "13", "14", "15", "16"]
    assert (table.body[2][:3], table.note[0], table.kept_note[0]) == ("'=1", "'=A1", "'@own")
    assert table.decision.tolist() == ["labelled", "skipped", *["labelled"] * 3, ""]
    assert table.duplicate_of.tolist() == ["", "", "", "1", "", ""]
    sheet = openpyxl.load_workbook(io.BytesIO(exports["xlsx"])).active
    assert "f" not in {cell.data_type for row in sheet.iter_rows() for cell in row}
    expected = [["card"], None, ["a]<b>", "refund"], ["card"], [], None]
    flags = {"text": ["body"], "labels": "labels", "label_separator": ";"}
    for kind in ("csv", "xlsx"):
        assert labels_in(exports[kind], file.with_name(f"out.{kind}"), **flags) == expected
    assert labels_in(exports["ris"], file.with_name("out.ris")) == [*expected[:3], *expected[4:]]


def test_an_exported_table_still_says_which_texts_were_picked(file):
    with labelling(file, "card", text=["body"]) as reader:
        reader.decide(["card"])
        reader.decide([])
        (out := file.with_name("out.csv")).write_bytes(reader.get("export/csv").content)
    corpus = read_labelled([out], {"text": ["body"], "labels": "labels"}, "english")[1]
    assert corpus.reviewed == [True, True, False, True, False, False]


def test_a_text_from_another_file_joins_the_corpus_and_the_export(file):
    with labelling(file, more=["a late parcel", "never read"], text=["BODY"]) as reader:
        (found,) = reader.get("search", among="all", query="late").json()["texts"]
        reader.decide(["delivery"], reader.get(f"texts/{found['key']}").json()["text"])
        table = pd.read_csv(io.BytesIO(reader.get("export/csv").content)).dropna(subset="labels")
    corpus = read_labelled([file], {"text": ["body"]}, "english")[1]
    assert (corpus.texts[6:], corpus.labels[6:]) == (["a late parcel"], [["delivery"]])
    assert table[["body", "labels"]].to_numpy().tolist() == [["a late parcel", "delivery"]]


def test_screened_references_keep_their_fields(tmp_path):
    (tmp_path / "papers.ris").write_text(PAPERS)
    with labelling(tmp_path / "papers.ris", "relevant") as reader:
        reader.decide(["relevant"], note="get the\nER  - full text")
        reader.decide([])
        whole, included = (reader.get("export/ris", label=own) for own in ("", "relevant"))
        counts, table = (reader.get(f"export/{kind}").text for kind in ("counts", "csv"))
    assert counts.split("\r\n")[1:-1] == [
        "identified,4",
        "duplicates removed,1",
        "screened,2",
        "excluded,1",
        "included,1",
        "not read,1",
    ]
    first, second, _ = rispy.loads(whole.text)
    assert (first["authors"], first["doi"]) == (["Aspirin Trial Group"], "10.1000/a")
    assert first["keywords"] == ["Humans", "relevant"]
    assert first["notes"][-1] == "get the ER - full text"
    assert (second["type_of_reference"], second["custom7"]) == ("CHAP", "a rare field")
    assert rispy.loads(included.text) == [first]
    decisions = pd.read_csv(io.StringIO(table), keep_default_na=False).decision
    assert decisions.tolist() == ["included", "included", "excluded", ""]
    assert labels_in(whole.content, tmp_path / "out.ris") == [["relevant"], [], None]


def test_an_export_is_labelled_on_and_exported_again(tmp_path):
    (tmp_path / "papers.ris").write_text(PAPERS)
    with labelling(tmp_path / "papers.ris", "relevant") as reader:
        text = reader.text()
        reader.decide(["relevant"])
        (tmp_path / "again.ris").write_bytes(reader.get("export/ris").content)
    with labelling(tmp_path / "again.ris", "relevant") as reader:
        reader.decide([], text)
        first, *_ = rispy.loads(reader.get("export/ris").text)
    assert (first["keywords"], first["notes"]) == (["Humans"], ["conceptbag-labels: []"])


@pytest.mark.parametrize("ending", PUBMED)
def test_pubmed_records_can_be_cited_from_the_export(tmp_path, ending):
    (file := tmp_path / f"pubmed.{ending}").write_text(PUBMED[ending])
    with labelling(file, "relevant") as reader:
        reader.decide(["relevant"])
        (record,) = rispy.loads(reader.get("export/ris").text)
    cited = [record[name] for name in ("title", "authors", "year", "secondary_title", "doi")]
    assert cited == ["Tides", ["Group, Tide"], "2019", "Seas", "10.1000/t"]
    assert read_labelled([file], {}, "english")[1].labels == [["relevant"]]
