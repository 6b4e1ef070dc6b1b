"""Other tools' files, which must give the corpus of a clean table."""

import io
import json
import sys

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from conceptbag.cli.corpus_options import corpus_settings, read_labelled
from conceptbag.cli.unlabelled import read_unlabelled
from conceptbag.corpora.stream import stream_documents
from conceptbag.errors import InputError
from conceptbag.settings.corpus import CorpusSettings

PLAIN = {"text": "text", "labels": "label"}
TEXTS = ["Paper jam", "The café's page is slow", "No idea"]
LABELS = [["hardware"], ["speed", "web"], None]
FRAME = pd.DataFrame({"text": TEXTS, "label": LABELS})
RECORDS = [{"text": text, "label": own} for text, own in zip(TEXTS, LABELS, strict=True)]
FASTTEXT = (
    "__label__hardware Paper jam\n\n__label__web\t__label__speed The café's page is slow\nNo idea\n"
)
RIS = (
    "TY  - JOUR\nTI  - One\nAB  - Paper jam\nKW  - hardware\nPY  - 2020\nER  - \n\n"
    "TY  - BOOK\nT1  - Two\nN2  - The café's page\nis slow\nKW  - web\nspeed\nU1  - mine\n"
    "ER  - \n\nTY  - JOUR\nAB  - No\nAB  - idea\nER  - \n"
)
JSON_SHAPES = {
    **{
        orient: FRAME.to_json(orient=orient)
        for orient in ("columns", "records", "index", "split", "table")
    },
    "indented": FRAME.to_json(indent=2),
    "lists": json.dumps(FRAME.to_dict("list")),
    "rows": json.dumps([["text", "label"], *zip(TEXTS, LABELS, strict=True)]),
    "wrapped": json.dumps({"users": [{"name": "x"}], "tickets": RECORDS, "count": 3}),
    "lines": "\n" + FRAME.to_json(orient="records", lines=True),
    "jq": "\n".join(json.dumps(record, indent=1) for record in RECORDS),
    "joined": json.dumps(RECORDS[:1]) + "\n" + json.dumps(RECORDS[1:]),
}


def content(corpus):
    return corpus.texts, corpus.labels


@pytest.mark.parametrize("shape", JSON_SHAPES)
def test_json_in_any_shape(load, write, shape):
    corpus = load(write("a.json", JSON_SHAPES[shape]), **PLAIN)
    assert (corpus.ids, *content(corpus)) == (["1", "2", "3"], TEXTS, LABELS)


def test_one_record_is_not_taken_for_a_table(load, write):
    record = {"text": "x", "label": ["a"], "spans": [{"text": "y", "label": "b"}]}
    assert content(load(write("a.json", json.dumps(record)), **PLAIN)) == (["x"], [["a"]])


def test_an_inner_field_is_a_column(load, write):
    path = write("a.json", json.dumps([{"data": record} for record in RECORDS]))
    assert content(load(path, text="data.text", labels="data.label")) == (TEXTS, LABELS)
    with pytest.raises(InputError, match="Record 1 .* the fields text, label.*COLUMN.FIELD"):
        load(path, text="data")


def test_two_lists_of_records_need_a_choice(load, write):
    path = write("a.json", json.dumps({"may": RECORDS[:1], "june": RECORDS[1:]}))
    with pytest.raises(InputError, match="may, june. Set corpora.mine.sheet"):
        load(path, **PLAIN)
    assert load(path, sheet="june", **PLAIN).texts == TEXTS[1:]


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.json", '[\n{"text": "x"},\n{"text"', "not sound JSON.*line 3"),
        ("a.json", '[{"text": "x"}, 3]', "Record 2 of a.json"),
        ("a.json", '[{"text": "\\ud83d"}]', "surrogate"),
        ("a.json", "3", "holds no table"),
        ("a.json", "[]", "is empty"),
        ("a.ris", "text,label\n", "no RIS records"),
    ],
)
def test_a_fault_is_named(load, write, name, text, message):
    with pytest.raises(InputError, match=message):
        load(write(name, text), text="text")


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.ris", RIS),
        ("endnote.txt", "\ufeff" + RIS.replace("\n", "\r\n")),
        ("publisher.ris.gz", "Provider: A Press\n\n" + RIS.replace("TY ", "1.\nTY ")),
        ("unended.ris", RIS.replace("ER  - \n", "")),
        ("pasted.ris", RIS.replace("  - ", " - ")),
        ("typeset.ris", RIS.replace("  - ", "\xa0 – ")),
        ("a.txt", FASTTEXT),
        ("a.train", FASTTEXT.replace("hardware ", "hardware , ")),
        ("last.txt", "Paper jam __label__hardware\n" + FASTTEXT.partition("\n")[2]),
    ],
)
def test_a_file_that_says_what_it_is_needs_no_flags(write, name, text):
    path = write(name, text)
    assert content(read_labelled([path], {}, "none")[1]) == (TEXTS, LABELS)
    new = stream_documents(corpus_settings([path], {}), [path])
    assert [each.text for each in new if each.text] == TEXTS
    assert [text.partition("\n")[2] for text in read_unlabelled([path], {})] == TEXTS


def test_ris_has_its_other_tags_as_columns(load, write):
    path = write("a.ris", RIS)
    assert load(path).titles == ["One", "Two", ""]
    assert load(path, text="title", labels="year").labels == [["2020"], None, None]
    assert load(path, text="title", labels="u1").labels == [None, ["mine"], None]


def test_fasttext_in_a_config_a_pipe_and_a_table(load, write, monkeypatch):
    assert content(load(write("a.txt", FASTTEXT))) == (TEXTS, LABELS)
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(FASTTEXT.encode())))
    assert [each.text for each in stream_documents(CorpusSettings(), []) if each.text] == TEXTS
    table = write("a.tsv", "text\tlabel\nx\t__label__a\ny\t__label__b\n")
    assert load(table, **PLAIN).texts == ["x", "y"]


def hugging_face(path, values, feature):
    metadata = {"huggingface": json.dumps({"info": {"features": {"label": feature}}})}
    pq.write_table(pa.table({"text": TEXTS, "label": values}, metadata=metadata), path)
    return path


def test_hugging_faces_numbers_are_their_names(load, tmp_path):
    path, one = (
        tmp_path / "a.parquet",
        {"_type": "ClassLabel", "names": ["web", "hardware", "speed"]},
    )
    corpus = load(hugging_face(path, [1, 0, -1], one), **PLAIN)
    assert corpus.labels == [["hardware"], ["web"], None]
    for many in ([one], {"_type": "Sequence", "feature": one}, {"_type": "List", "feature": one}):
        assert load(hugging_face(path, [[1], [0, 2], [-1]], many), **PLAIN).labels == LABELS
    with pytest.raises(InputError, match="the class 3 .* names only 3"):
        load(hugging_face(path, [1, 3, 0], one), **PLAIN)


@pytest.mark.parametrize("name", ["tickets.xls", "tickets.ods"])
def test_older_and_open_workbooks(load, data, write, name):
    keys = {"text": "body", "title": "subject", "labels": "tags", "label_separator": "|"}
    assert load(data / name, **keys).sha256 == load(data / "tickets.csv", **keys).sha256
    with pytest.raises(InputError, match="not a sound workbook"):
        load(write(name, (data / name).read_bytes()[:900]), **keys)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("fixed.json", pd.DataFrame({"text": ["No idea"], "labels": ["web\u200b"]}).to_json()),
        ("fixed.txt", "__label__web No idea\n"),
        ("fixed.ris", "TY  - GEN\nAB  - No idea\nKW  - web\nER  - \n"),
    ],
)
def test_corrections_in_these_formats(write, name, text):
    flags = {"corrections": [str(write(name, text))]}
    corpus = read_labelled([write("a.txt", FASTTEXT)], flags, "none")[1]
    assert content(corpus) == (TEXTS, [*LABELS[:2], ["web"]])


@pytest.mark.parametrize(
    "rows",
    [
        'Id,What went wrong?,Topic\n"{""ImportId"":""_recordId""}","{""ImportId"":""QID1""}",\n',
        "Response ID,What went wrong?,Topic\n",
        ",Open-Ended Response,Response\n",
    ],
)
def test_a_surveys_further_header_rows_are_no_documents(load, write, rows):
    corpus = load(write("a.csv", f"ResponseId,text,label\n{rows}R_1,x,a\n"), **PLAIN)
    assert content(corpus) == (["x"], [["a"]])
    assert corpus.notes[0].startswith("Further header rows")


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        ('text\tlabel\n"one\ta\ntwo\tb\nfive 5"\tc\n', "2 to 4"),
        ('text,label\nzero,a\n"one,a\ntwo",b\nthree,b\n', "3 to 4"),
        ('id\ttext\n1\t"one\n2\ttwo"\n', "2 to 3"),
    ],
)
def test_rows_between_stray_quotes_do_not_vanish(load, write, text, lines):
    path = write("a.csv", text)
    with pytest.raises(InputError, match=f"lines {lines} of a.csv.*mine.quote to none"):
        load(path, text="text")
    assert len(load(path, text="text", quote="none")) == text.count("\n") - 1


def test_a_cell_of_several_lines_is_still_one(load, write):
    path = write("a.csv", 'text,label\n"Hello, all\nit jams, again\nthanks",a\nx,a\n')
    assert (len(corpus := load(path, **PLAIN)), corpus.notes) == (2, [])
    assert len(load(write("a.csv", 'text,label\nHi,a\nThanks,b\n"Hi,\nThanks",a\n'), **PLAIN)) == 3
    corpus = load(write("a.tsv", 'text\tlabel\n"one\tb\ntwo"\ta\n'), **PLAIN)
    assert "lines 2 to 3 of a.tsv. If each line is a row" in corpus.notes[0]
