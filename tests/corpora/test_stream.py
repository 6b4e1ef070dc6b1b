import io
import itertools
import sys
import tracemalloc

import pytest

from conceptbag.corpora.stream import stream_documents
from conceptbag.settings.corpus import CorpusSettings


def streamed(path, **keys):
    return list(stream_documents(CorpusSettings(path=path, **keys), [path] if path else []))


def test_rows_keep_their_order_and_ids_and_need_no_labels(write):
    path = write("a.csv", "Id,text\n9,b\n9,\n\n007,a\n")
    documents = streamed(path, text="text", labels="absent", single_label=True)
    assert [(each.id, each.full_text()) for each in documents] == [
        ("9", "\nb"),
        ("9", "\n"),
        ("007", "\na"),
    ]


@pytest.mark.parametrize(
    ("name", "content", "keys"),
    [
        ("a.txt", "one, two\n\nthree\n", {}),
        ("a.csv", 'text\n"one, two"\n\nthree\n', {"text": "text"}),
        ("a.jsonl", '{"t": "one, two", "n": null}\n{"t": null}\n{"t": "three"}', {"text": "t"}),
    ],
)
def test_an_empty_text_is_a_document_in_a_file_or_a_pipe(write, monkeypatch, name, content, keys):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(content.encode())))
    for path in (write(name, content), None):
        documents = [(each.id, each.text) for each in streamed(path, **keys)]
        assert documents == [("1", "one, two"), ("2", ""), ("3", "three")]


@pytest.mark.parametrize(
    ("name", "keys", "count"),
    [
        ("hearts.xml", {"headings": "Neoplasms", "languages": "eng"}, 5),
        ("hearts.nbib", {}, 5),
        ("ohsumed.87", {}, 3),
        ("stories.sgm", {"subset": "slides"}, 7),
    ],
)
def test_no_filter_applies(data, name, keys, count):
    assert len(streamed(data / name, **keys)) == count


def test_every_file_of_a_folder_is_a_document(write, tmp_path):
    for name in ("loose.txt", "a/1.txt", "b/1.txt"):
        write(name, "same")
    assert [each.id for each in streamed(tmp_path)] == ["a/1.txt", "b/1.txt", "loose.txt"]


@pytest.mark.parametrize(("name", "row"), [("a.csv", "{}"), ("a.jsonl", '{{"text": "{}"}}')])
def test_memory_does_not_grow_with_the_file(write, name, row):
    lines = itertools.chain([row.format("text")], [row.format("word " * 400)] * 5_000)
    path = write(name, "\n".join(lines))
    documents = stream_documents(CorpusSettings(text="text"), [path])
    next(documents)
    tracemalloc.start()
    count = sum(1 for _ in documents)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert count >= 4_999
    assert peak < path.stat().st_size / 10


def test_a_folders_files_are_read_only_as_they_are_labelled(write):
    first, second = write("texts/a/1.txt", "one"), write("texts/b/2.txt", "two")
    documents = stream_documents(CorpusSettings(path="texts"), [first.parents[1]])
    assert next(documents).text == "one"
    second.write_text("written later")
    assert next(documents).text == "written later"
