"""Input past a limit is refused before it fills the memory."""

import os
import tracemalloc

import pytest

from conceptbag.corpora.raw import files, pipe
from conceptbag.corpora.stream import stream_documents
from conceptbag.corpora.tables import formats as opening
from conceptbag.errors import LimitError
from conceptbag.limits import MAX_CHARACTERS_FOR_NGRAMS, MAX_JSON_DEPTH
from conceptbag.settings.corpus import CorpusSettings
from conceptbag.text.terms import character_ngrams


def nested(depth):
    return '{"text": ' + "[" * depth + '"x"' + "]" * depth + "}"


@pytest.mark.parametrize("depth", [MAX_JSON_DEPTH, 600, 100_000])
@pytest.mark.parametrize(("name", "form"), [("a.jsonl", "{}"), ("a.json", "[\n{}\n]")])
def test_deep_json(load, write, name, form, depth):
    assert load(write(name, form.format(nested(MAX_JSON_DEPTH - 5))), text="text").texts == ["x"]
    with pytest.raises(LimitError, match="nested deeper than the limit of 100"):
        load(write(name, form.format(nested(depth))), text="text")


@pytest.mark.parametrize("name", ["a.csv.gz", "a.jsonl.gz", "a.json.gz", "a.ris.gz"])
def test_a_long_line_is_refused_before_it_is_all_read(load, write, monkeypatch, name):
    monkeypatch.setattr(opening, "MAX_LINE_CHARACTERS", 10_000)
    monkeypatch.setattr(opening, "MAX_JSON_CHARACTERS", 10_000)
    path = write(name, "\n" + "x" * 5_000_000)
    tracemalloc.start()
    with pytest.raises(LimitError, match=f"Line 2 of {name} is longer than the limit of 10,000"):
        load(path, text="text")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 2_500_000


def test_the_end_of_a_long_line_in_a_pipe_is_not_waited_for(monkeypatch):
    monkeypatch.setattr(pipe, "MAX_LINE_CHARACTERS", 100)
    monkeypatch.setattr(files, "MAX_LINE_CHARACTERS", 100)
    reading, writing = os.pipe()
    os.write(writing, b"x" * 200)
    with pytest.raises(LimitError, match="Line 1 of Standard input"):
        next(stream_documents(CorpusSettings(), [], pipe=pipe.Pipe(reading, "utf-8")))
    os.close(reading)
    os.close(writing)


def test_json_that_is_read_whole(load, write, monkeypatch):
    monkeypatch.setattr(files, "MAX_JSON_CHARACTERS", 100)
    with pytest.raises(LimitError, match="Save it as JSON Lines"):
        load(write("a.json", "[\n" + '{"text": "x"},\n' * 20), text="text")
    assert len(load(write("a.json", '{"text": "x"}\n' * 20), text="text")) == 20


def test_only_the_start_of_a_huge_word_gives_ngrams():
    start = "a" * MAX_CHARACTERS_FOR_NGRAMS
    assert character_ngrams(start + "b" * 100_000, range(1, 2)) == [" ", *start, " "]
