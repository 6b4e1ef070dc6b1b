"""Labelling reads the same from PubMed's XML as a parser of the whole file does."""

import io
from xml.etree import ElementTree

import pytest

from conceptbag.corpora.raw.trimmed_articles import TrimmedArticles
from conceptbag.corpora.stream import stream_documents
from conceptbag.errors import InputError
from conceptbag.settings.corpus import CorpusSettings

TITLE = "<ArticleTitle>Hearts &amp; <i>minds</i></ArticleTitle>\n"
ABSTRACT = """<Abstract><AbstractText Label="AIM">At p &lt; 0.05,\n café</AbstractText>
<AbstractText>x<m:math xmlns:m="urn:m"><m:mi>y</m:mi></m:math></AbstractText></Abstract>"""
BOOK = f"""<PubmedBookArticle><BookDocument><PMID>7</PMID>{TITLE}{ABSTRACT}</BookDocument>
</PubmedBookArticle>"""
DELETION = '<DeleteCitation><PMID Version="1">1</PMID></DeleteCitation>'


def article(pmid, inside, language="eng"):
    return f"""<PubmedArticle>
<MedlineCitation Status="MEDLINE"><PMID Version="1">{pmid}</PMID>
<Article PubModel="Print"><Journal><Title>Heart</Title></Journal>
{inside}<AuthorList><Author><LastName>Nobody</LastName></Author></AuthorList>
<Language>{language}</Language></Article>
<OtherAbstract><AbstractText>Un autre</AbstractText></OtherAbstract>
<CommentsCorrectionsList><CommentsCorrections><PMID>99</PMID></CommentsCorrections>
</CommentsCorrectionsList></MedlineCitation><PubmedData/></PubmedArticle>
"""


USUAL = [article(1, TITLE + ABSTRACT), article(2, TITLE, "ger"), BOOK, article(3, TITLE + ABSTRACT)]
UNUSUAL = [
    article(4, "<ArticleTitle/>" + ABSTRACT),
    article(5, ABSTRACT + TITLE),
    article(6, ""),
    article(8, TITLE + "<Abstract/>"),
    article(9, TITLE).replace("<PMID V", "<DateRevised/><PMID V"),
]
HIDING = [
    article(10, f"<!-- {TITLE} -->" + TITLE.replace("Hearts", "Lungs")),
    article(11, "<ArticleTitle><![CDATA[</ArticleTitle></PubmedArticle>]]></ArticleTitle>"),
]


def article_set(records, encoding="utf-8"):
    text = f"<PubmedArticleSet>\n{''.join(records)}{DELETION}</PubmedArticleSet>"
    return f'<?xml version="1.0" encoding="{encoding}"?>\n{text}'.encode(encoding)


def read(tmp_path, content):
    (path := tmp_path / "set.xml").write_bytes(content)
    return [document[:3] for document in stream_documents(CorpusSettings(path=path), [path])]


def parsed_whole(content):
    def text(elements):
        return " ".join(" ".join("".join(each.itertext()) for each in elements).split())

    for record in ElementTree.fromstring(content)[:-1]:
        own = record[0] if record[0].tag == "BookDocument" else record[0].find("Article")
        parts = own.findall("ArticleTitle"), own.findall("Abstract/AbstractText")
        yield record[0].findtext("PMID"), *map(text, parts)


@pytest.mark.parametrize("block", [7, 1000, 1 << 18])
@pytest.mark.parametrize("encoding", ["utf-8", "iso-8859-1", "utf-16"])
@pytest.mark.parametrize(
    "records", [USUAL + UNUSUAL, USUAL + HIDING + USUAL], ids=["odd", "hiding"]
)
def test_every_record_is_read_as_if_parsed_whole(tmp_path, monkeypatch, records, encoding, block):
    monkeypatch.setattr("conceptbag.corpora.raw.trimmed_articles._BLOCK_BYTES", block)
    content = article_set(records, encoding)
    assert read(tmp_path, content) == list(parsed_whole(content))


def test_the_parser_is_spared_the_rest_of_an_article():
    stream = TrimmedArticles(io.BytesIO(article_set(USUAL)))
    kept = b"".join(iter(lambda: stream.read(100), b""))
    assert b"Hearts" in kept and b"Nobody" not in kept and b"Journal" not in kept


def test_a_fault_is_named_by_its_line_in_the_file(tmp_path):
    content = article_set([*USUAL, article(4, "<ArticleTitle>R & D</ArticleTitle>")])
    line = content[: content.index(b"R & D")].count(b"\n") + 1
    with pytest.raises(InputError, match=f"not well-formed XML.*line {line},"):
        read(tmp_path, content)


def test_a_file_that_is_cut_short_is_refused(tmp_path):
    with pytest.raises(InputError, match="not well-formed XML"):
        read(tmp_path, article_set(USUAL)[:-200])
