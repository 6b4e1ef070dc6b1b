import time
from datetime import date, datetime

import pandas as pd
import pytest

from conceptbag.corpora.build import build_corpus
from conceptbag.corpora.corpus import read_corpus
from conceptbag.corpora.dates import read_dates
from conceptbag.corpora.raw.sources import Source
from conceptbag.errors import InputError
from conceptbag.settings.corpus import CorpusSettings

COLUMNS = {"text": "text", "labels": "label"}


def days(*texts, order=None):
    found = read_dates(texts, order, "a.csv", "--date-order")
    return [found[text] and f"{found[text]:%Y-%m-%d}" for text in texts]


@pytest.mark.parametrize(
    "written",
    [
        "2024-03-31",
        "2024/3/31",
        "2024.03.31",
        "20240331",
        "2024-03-31T22:10:05Z",
        "31.03.2024",
        "31/3/2024 22:10",
        "3/31/2024 10:10:05 PM",
        "31. 3. 2024",
        "31 March 2024",
        "31-Mar-24",
        "March 31st, 2024",
        "31/Mar/24 10:10 PM",
        "Mon, 1 Apr 2024 01:10:05 +0300",
        "2024 Mar 31",
        "2024年3月31日",
        " 2024-03-31 ",
        "45382",
        "45382.9",
        "1711923005",
        "1711923005000",
        "30 Mar 24 22:00:00 EDT (Sat)",
        "31 March 2024 10:10 pm",
    ],
)
def test_one_day_as_people_and_programs_write_it(written):
    assert days(written) == ["2024-03-31"]


def test_neither_todays_year_nor_the_local_zone_changes_a_date(monkeypatch):
    assert days("5-Mar-68", "5-Mar-69") == ["2068-03-05", "1969-03-05"]
    with monkeypatch.context() as patch:
        patch.setenv("TZ", "EST5")
        time.tzset()
        found = days("March 5, 2024 22:00 EST")
    time.tzset()
    assert found == ["2024-03-05"]


def test_the_afternoon_is_after_the_morning():
    times = read_dates(["1 May 2024 11:00 AM", "1 May 2024 1:00 PM"], None, "", None).values()
    assert [time.hour for time in times] == [11, 13]


def test_years_months_and_missing_values():
    assert days("1999", "1999-07", "Jul 1999", "199907") == ["1999-01-01", *["1999-07-01"] * 3]
    assert days("", None, "N/A", "#VALUE!", "NaT") == [None] * 5


def test_one_date_tells_the_order_of_all():
    assert days("03/04/2024", "13/04/2024") == ["2024-04-03", "2024-04-13"]
    assert days("03/04/2024", "04/13/2024") == ["2024-03-04", "2024-04-13"]
    assert days("03/04/24", "13/04/24", "01/01/99") == ["2024-04-03", "2024-04-13", "1999-01-01"]
    assert days("01/01/2024", "02/02/2024") == ["2024-01-01", "2024-02-02"]
    assert days("03/04/05", order="ymd") == ["2003-04-05"]


@pytest.mark.parametrize(
    ("texts", "message"),
    [
        (["01/01/2024", "03/04/2024"], "3 April 2024 or 4 March 2024. Set --date-order"),
        (["24/01/31", "24/02/15"], "24 January 2031 or 31 January 2024.*dmy or ymd"),
        (["13/04/2024", "04/13/2024"], 'month first, such as "04/13/2024".*day first'),
        (["13/04/2024", "31/02/2024"], '"31/02/2024", which cannot be read'),
        (["2024-01-01", "yesterday"], '"yesterday", which cannot be read'),
        (["12 March"], "with its year"),
        (["17"], "cannot be read"),
    ],
)
def test_dates_that_cannot_be_told(texts, message):
    with pytest.raises(InputError, match=message):
        days(*texts)


@pytest.mark.parametrize("ending", ["xlsx", "parquet", "json", "csv"])
def test_dates_and_groups_as_pandas_saves_them(tmp_path, load, ending):
    when = [datetime(2024, 3, 4, 10, 30), None, datetime(2023, 12, 1)]
    table = pd.DataFrame(
        {"text": list("abc"), "label": list("xyx"), "when": when, "who": [7, None, 7]}
    )
    path = tmp_path / f"a.{ending}"
    save = getattr(table, f"to_{ending.replace('xlsx', 'excel')}")
    save(path, date_format="iso") if ending == "json" else save(path, index=False)
    corpus = load(path, **COLUMNS, date="When", group="who")
    assert corpus.dates == ["2024-03-04T10:30:00", None, "2023-12-01T00:00:00"]
    assert corpus.groups == ["7", None, "7"]
    assert sum("with no date: 1" in note or "of its own: 1" in note for note in corpus.notes) == 2
    settings = CorpusSettings(path=path, **COLUMNS, date="when", group="who")
    build_corpus("mine", settings, Source([path]), tmp_path / "stored.parquet")
    assert read_corpus(tmp_path / "stored.parquet") == corpus


def test_a_corpus_without_them_keeps_its_hash_and_columns(write, load):
    """The hash is that of the release before groups and dates."""
    corpus = load(write("a.csv", "text,label,who\na,x,Team A\nb,y, team  a\n"), **COLUMNS)
    assert (corpus.groups, corpus.dates) == (None, None)
    assert corpus.sha256.startswith("37a3c2a86525f236")
    assert (
        load(
            write("a.csv", "text,label,who\na,x,Team A\nb,y, team  a\n"), **COLUMNS, group="who"
        ).groups
        == ["team a"] * 2
    )


def test_posts_have_threads_authors_and_dates(write, load):
    post = "From: {}\nSubject: {}\nDate: 5 Apr 93 23:08:57 -0400\n\ntext"
    write("news/a/1", post.format("one@example.org (A Name)", "Gears"))
    folder = write("news/b/2", post.format("A Name <One@example.org>", "RE: Re: gears")).parents[1]
    by_thread = load(folder, format="newsgroups", group="thread", date="date")
    assert (by_thread.groups, by_thread.dates) == (["gears"] * 2, ["1993-04-06T03:08:57"] * 2)
    assert load(folder, format="newsgroups", group="author").groups == ["one@example.org"] * 2
    with pytest.raises(ValueError, match="group can be thread or author"):
        CorpusSettings(path=folder, format="newsgroups", group="journal")


def test_medline_records_have_journals_and_dates(write, load):
    record = (
        "<PubmedArticle><MedlineCitation><PMID>{}</PMID><Article><Journal><JournalIssue><PubDate>{}"
        "</PubDate></JournalIssue></Journal><Abstract><AbstractText>Text</AbstractText></Abstract>"
        "</Article><MedlineJournalInfo><MedlineTA>J Test</MedlineTA></MedlineJournalInfo>"
        "</MedlineCitation></PubmedArticle>"
    )
    published = [
        "<Year>1979</Year><Month>07</Month><Day>04</Day>",
        "<MedlineDate>1979 Jul-Aug</MedlineDate>",
        "<Year>1980</Year><Season>Winter</Season>",
    ]
    records = "".join(record.format(*each) for each in enumerate(published, 1))
    tagged = "PMID- 4\nDP  - 2001 Mar 5\nAB  - Text\nTA  - J Test\n"
    write("files/a.xml", f"<PubmedArticleSet>{records}</PubmedArticleSet>")
    corpus = load(
        write("files/b.nbib", tagged).parent, format="medline", group="journal", date="published"
    )
    assert corpus.groups == ["j test"] * 4
    expected = [date(1979, 7, 4), date(1979, 7, 1), date(1980, 1, 1), date(2001, 3, 5)]
    assert [datetime.fromisoformat(each).date() for each in corpus.dates] == expected
