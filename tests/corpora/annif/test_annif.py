import shutil

import pytest

from conceptbag.cli.corpus_options import corpus_settings
from conceptbag.corpora.stream import stream_documents
from conceptbag.errors import InputError

TEXTS = ['"Old" cats, and dogs', "Élan", "Not yet indexed"]
LABELS = [["x:cat", "x:dog"], ["x:elk"], None]
TSV = '"Old" cats, and dogs\t<x:dog> <x:cat>\nÉlan\t<x:elk>\nNot yet indexed\t\n'
CSV = 'text,subject_uris\n"""Old"" cats, and dogs",<x:dog> x:cat\nÉlan,x:elk\nNot yet indexed,\n'
REORDERED = (
    'subject_uris;year;text\nx:dog x:cat;1;"""Old"" cats, and dogs"\n'
    "x:elk;2;Élan\n;3;Not yet indexed"
)
JSON = [
    '{"text": "\\"Old\\" cats, and dogs", "subjects": [{"uri": "x:dog"}, {"uri": "x:cat"}]}',
    '{"text": "Élan", "subjects": [{"uri": "x:elk", "label": "elks"}], "metadata": {"a": "b"}}',
    '{"text": "Not yet indexed", "subjects": []}',
]


def predicted_texts(path, **flags):
    return [document.text for document in stream_documents(corpus_settings([path], flags), [path])]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.tsv", TSV),
        ("a.TSV.gz", "\ufeff" + TSV.replace("\n", "\r\n\r\n")),
        ("a.txt", "My export\n\nText\tSubjects\n" + TSV.replace("> <", ">;<")),
        ("a.tsv", "text\tsubject_uris\n" + TSV),
        ("a.tsv", TSV.replace('"Old" cats, and dogs', '"""Old"" cats, and dogs"')),
        ("a.csv.gz", CSV),
        ("a.csv", "Export\n\n" + CSV.replace("text,subject_uris", "Text,Subject_URIs")),
        ("a.csv", REORDERED),
        ("a.jsonl.gz", "\n\n".join(JSON)),
    ],
)
def test_each_file_is_recognised_and_read_alike(load, write, name, content):
    path = write(name, content)
    corpus = load(path, format="annif")
    assert (corpus.ids, corpus.texts, corpus.labels) == (["1", "2", "3"], TEXTS, LABELS)
    assert predicted_texts(path) == TEXTS


def test_a_tsv_keeps_quotes_and_skips_lines_with_no_tab(load, write):
    corpus = load(write("a.tsv", 'My export\n"Cats"\t<x:1>\n'), format="annif")
    assert (corpus.texts, corpus.notes) == (['"Cats"'], ["Lines with no tab skipped: 1."])


def test_a_documents_own_id_is_kept(load, write):
    for path in (
        write("a.csv", "document_id,text,subject_uris\nb7,words,x:1\n"),
        write("a.jsonl", '{"document_id": "b7", "text": "words"}'),
    ):
        assert load(path, format="annif").ids == ["b7"]


def test_a_folder_of_texts_and_subject_files(load, write, tmp_path):
    for stem, text in zip(("a", "b.1", "c"), TEXTS, strict=True):
        write(f"docs/{stem}.txt", text)
    write("docs/a.tsv", "\ufeff<x:dog>\tdogs\r\n\r\n<x:cat>\r\n")
    write("docs/a.key", "elks\n")
    write("docs/b.1.KEY", "elks\n")
    write("docs/a.pdf", b"\xff\xfe")
    write("docs/lost.key", "elks\n")
    archive = tmp_path / shutil.make_archive(tmp_path / "docs", "zip", tmp_path, "docs")
    for path in (tmp_path / "docs", archive):
        corpus = load(path, format="annif", vocabulary=write("names.tsv", "<x:elk>\telks\n"))
        assert (corpus.ids, corpus.texts, corpus.labels) == (["a", "b.1", "c"], TEXTS, LABELS)
        assert "Subject files with no text skipped: 1." in corpus.notes
    assert predicted_texts(tmp_path / "docs") == TEXTS


def test_a_folder_of_json_files(load, write, tmp_path):
    for number, record in enumerate(JSON):
        write(f"docs/{number}.json", record.replace(", ", ",\n ").replace(",\n and", ", and"))
    assert load(tmp_path / "docs", format="annif").labels == LABELS
    assert predicted_texts(tmp_path / "docs") == TEXTS


def test_prediction_needs_no_subjects(write):
    for name, content in [
        ("a.tsv", "words\n"),
        ("a.csv", "year,text\n1,words\n"),
        ("a.jsonl", '{"text": "words", "subjects": 3}'),
    ]:
        assert predicted_texts(write(name, content), format="annif") == ["words"]


@pytest.mark.parametrize(
    ("name", "content", "flags"),
    [
        ("a.tsv", "text\tlink\nwords\thttp://example.org/1\n", {}),
        ("a.tsv", "text\tmarkup\nwords\t<br>\n", {}),
        ("a.jsonl", '{"text": "words", "subjects": ["cats"]}', {}),
        ("a.csv", CSV, {"text": ["text"]}),
        ("a.tsv", TSV, {"header": False}),
    ],
)
def test_other_tables_stay_tables(write, name, content, flags):
    assert corpus_settings([write(name, content)], flags).format == "table"


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.tsv", "a\t<x:1>\nb\tand more\t<x:1>\n", 'Line 2 of a.tsv has "and more" among its'),
        ("a.tsv", "words,<http://example.org/1>\n", "Line 1 of a.tsv has no tab"),
        ("a.tsv", "<x:1>\twords\n", "a subject in place of its text"),
        ("a.csv", "text,labels\nwords,x:1\n", "columns text and subject_uris"),
        ("a.csv", "", "columns text and subject_uris"),
        ("a.jsonl", '{"title": "words"}', 'Line 1 of a.jsonl has no "text"'),
        ("a.jsonl", '{"text": "words", "subjects": ["x:1"]}', "not a list such as"),
        ("docs/a.json", "[1]", "a.json in docs is not a whole JSON object"),
        ("docs/a.json", "{}", 'a.json in docs has no "text"'),
        ("docs/a.key", "cats", "no .txt or .json files"),
    ],
)
def test_faults_are_named(load, write, name, content, message):
    path = write(name, content)
    with pytest.raises(InputError, match=message):
        load(path.parent if "/" in name else path, format="annif")


def test_training_and_test_folders_are_not_mixed(load, write, tmp_path):
    write("docs/train/a.txt", "words")
    write("docs/test/a.txt", "words")
    with pytest.raises(InputError, match="several folders: test, train"):
        load(tmp_path / "docs", format="annif")


def test_annifs_own_samples(shared, load, tmp_path):
    folder = shared / "samples" / "annif"
    tsv, csv, jsonl = (
        load(folder / f"documents.{ending}", format="annif") for ending in ("tsv", "csv", "jsonl")
    )
    assert len(tsv) == 6_404
    assert (tsv.texts, tsv.labels) == (csv.texts, csv.labels) == (jsonl.texts, jsonl.labels)
    assert len(load(folder / "fulltext", format="annif")) == 27


@pytest.mark.parametrize(
    ("name", "content"),
    [
        (
            "a.jsonl",
            '{"metadata": {"title": "Cars", "year": "1"}, "subjects": [{"uri": "x:a"}]}\n'
            '{"metadata": {"title": "Boats"}, "text": "at sea", "subjects": [{"uri": "x:b"}]}\n',
        ),
        ("a.csv", "text,subject_uris,title,year\n,<x:a>,Cars,1\nat sea,<x:b>,Boats,\n"),
    ],
)
def test_the_title_in_the_metadata_is_read(load, write, name, content):
    corpus = load(write(name, content), format="annif")
    assert (corpus.titles, corpus.texts) == (["Cars", "Boats"], ["", "at sea"])
