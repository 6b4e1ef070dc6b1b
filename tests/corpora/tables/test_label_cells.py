"""Cells of labels as other tools write them. Where it can, the tool itself writes the cell."""

import csv
import io
import json
from types import SimpleNamespace

import numpy as np
import pytest

from conceptbag.corpora.checks import likely_separator
from conceptbag.errors import InputError
from conceptbag.evaluate.classes.matching import common_ids

PLAIN = {"text": "text", "labels": "label"}
TRUTH = [["web"], ["paper jam", "web"], ["it's slow"]]
NUMBERS = [[0], [1, 12], [2]]
MARKS = [[1, 0, 0], [0, 1, 1], [0, 0, 0]]


@pytest.fixture
def column(load, write):
    def column(*cells, **keys):
        file = io.StringIO()
        csv.writer(file).writerows([("text", "label"), *(("words", cell) for cell in cells)])
        return load(write("a.csv", file.getvalue()), **PLAIN | keys)

    return column


def quoted(names):
    return ", ".join(map(json.dumps, names))


PRINTERS = {
    "list": str,
    "tuple": lambda own: str(tuple(own)),
    "set": lambda own: str(set(own)),
    "frozenset": lambda own: str(frozenset(own)),
    "json": json.dumps,
    "numpy": lambda own: str(np.array(own)),
    "numpy, wrapped": lambda own: np.array2string(np.array(own), max_line_width=8),
    "numpy's repr": lambda own: repr(np.array(own)),
    "numpy's objects": lambda own: repr(np.array(own, object)),
    "numpy's scalars": lambda own: str(list(np.array(own))),
    "r": lambda own: f"c({quoted(own)})",
    "postgres": lambda own: "{%s}" % ",".join(f'"{x}"' if " " in str(x) else str(x) for x in own),  # noqa: UP031
    "java": lambda own: f"[{', '.join(map(str, own))}]",
    "spark": lambda own: f"WrappedArray({', '.join(map(str, own))})",
}


@pytest.mark.parametrize("printer", PRINTERS)
def test_a_printed_collection_is_its_labels(column, printer):
    assert column(*map(PRINTERS[printer], TRUTH)).labels == TRUTH
    assert column(PRINTERS[printer](TRUTH[1])).labels == [TRUTH[1]]
    assert column(*map(PRINTERS[printer], NUMBERS)).labels == [["0"], ["1", "12"], ["2"]]


@pytest.mark.parametrize(
    "printer",
    [
        str,
        lambda row: str(np.array(row, float)),
        lambda row: str(np.array(row, bool)),
        lambda row: json.dumps(list(map(bool, row))),
        lambda row: f"tensor({row})",
        lambda row: " ".join(map(str, row)),
        lambda row: str(dict(zip("012", row, strict=True))),
    ],
)
def test_a_row_of_marks_is_the_classes_that_are_set(column, printer):
    assert column("", *map(printer, MARKS)).labels == [None, ["0"], ["1", "2"], []]


def test_the_column_tells_marks_from_numbers(column):
    assert column("[0, 1]", "[1, 0]").labels == [["1"], ["0"]]
    assert column("[0, 1]", "[1]").labels == [["0", "1"], ["1"]]
    assert column(*[""] * 1_500, "[0, 1]", "[1, 1]").labels[-2:] == [["1"], ["0", "1"]]
    with pytest.raises(InputError, match="Line 1,502 of a.csv has labels that are not 2 marks"):
        column(*["[0, 1]"] * 1_500, "[0, 1, 0]")


@pytest.mark.parametrize(
    ("value", "labels"),
    [
        ({"choices": ["a", "b"]}, ["a", "b"]),
        ([{"taxonomy": [["a", "b"], ["c"]]}], ["a / b", "c"]),
        ([{"id": 1, "was_cancelled": False, "result": [{"value": {"choices": ["a"]}}]}], ["a"]),
        ([{"was_cancelled": True, "result": []}], None),
        ([{"value": ["a"], "status": "submitted"}, {"value": ["b"], "status": "discarded"}], ["a"]),
        ([["a", "b"]], ["a", "b"]),
        ({"a": 1.0, "b": 0.0, "label": 1.0}, ["a", "label"]),
        ([{"tag": "a", "type": 1}, {"id": 7, "name": "b"}], ["a", "b"]),
        ({"label": "no", "score": 1.0}, ["no"]),
        ([None], None),
    ],
)
def test_an_annotation_is_its_labels_printed_or_not(column, load, write, value, labels):
    path = write("a.jsonl", json.dumps({"text": "x", "label": value}))
    assert load(path, **PLAIN).labels == [labels]
    assert column(json.dumps(value), str(value)).labels == [labels, labels]


@pytest.mark.parametrize(
    "cell", ["(none)", "[old] web", "[a][b]", "c(a)", "(1)", "Other (say, what)", "{", "1,0", "007"]
)
def test_a_name_with_brackets_stays_a_name(column, cell):
    assert column(cell, "['web']").labels == [[cell], ["web"]]


def test_a_list_of_other_things_is_refused(column):
    for cell in ('[[0, 5, "PER"]]', '[{"start": 0, "end": 5, "labels": ["PER"]}]', "{'a': 0.7}"):
        with pytest.raises(InputError, match="Line 2 of a.csv has labels that are neither"):
            column(cell)
    for cell in ("['a', 'b", str(np.zeros(2_000, int)), "[" * 600 + "]" * 600):
        with pytest.raises(InputError, match="damaged or cut"):
            column(cell)


def test_columns_of_one_name_all_hold_labels(load, write):
    corpus = load(write("a.csv", "label,text,label\na,x,b\n,y,b\n,z,\n"), **PLAIN)
    assert corpus.labels == [["a", "b"], ["b"], None]


def test_a_task_that_prodigy_passed_over_has_no_labels(load, write):
    tasks = [
        {"text": "x", "accept": ["a"], "answer": answer, "_task_hash": 1}
        for answer in ("accept", "ignore", "reject")
    ]
    path = write("a.jsonl", "\n".join(map(json.dumps, tasks)))
    corpus = load(path, text="text", labels="accept")
    assert corpus.labels == [["a"], None, None]
    assert "in Prodigy, read as unlabelled: 2." in corpus.notes[0]
    assert load(path, text="text", labels="answer").labels[2] == ["reject"]


def test_an_empty_list_is_a_negative_unless_the_key_says_otherwise(column):
    cells = ("a", "[]", "set()", "{}", "character(0)")
    corpus = column(*cells)
    assert corpus.labels == [["a"], [], [], [], []]
    assert (
        "class: 4. If nobody has labelled them yet, set corpora.mine.empty_list" in corpus.notes[0]
    )
    assert column(*cells, empty_list="unlabelled").labels == [["a"], None, None, None, None]


@pytest.mark.parametrize("order", [1, -1])
def test_one_class_in_two_spellings(column, order):
    pairs = [
        ("1.0", "1"),
        ("1.00", "1"),
        ("1", "1"),
        ("01", "01"),
        ("1.1", "1.1"),
        ("1.10", "1.10"),
        ("\ufeffa\u200b", "a"),
        ("a b", "a b"),
        ("a\xa0b", "a b"),
        ("می\u200cرود", "می\u200cرود"),
        ("#N/A", None),
        ("#WERT!", None),
        ("#news", "#news"),
    ][::order]
    corpus = column(*(cell for cell, _ in pairs))
    assert corpus.labels == [label and [label] for _, label in pairs]
    assert sorted(corpus.notes) == [
        "Documents with no label, kept as unlabelled: 2.",
        "Error values such as #N/A, read as no label: 2.",
        "Labels merged with another spelling of their class, as 1.0 is with 1: 2.",
        "Labels read without an invisible character or an odd space: 2.",
    ]


def test_a_late_spelling_joins_its_class(column):
    assert column(*["1.0", "[a]"] * 600, "1", "[a, b]").labels[-2:] == [["1.0"], ["[a]", "b"]]
    assert column("a#b", "#N/A", label_separator="#").labels == [["a", "b"], None]


def test_a_model_knows_its_class_in_a_files_spelling():
    model = SimpleNamespace(classes=["1", "2.0", "7"])
    ids = common_ids([model], ["1.0", "2", "007"], {})
    assert [ids[label] for label in ("1.0", "2", "007")] == ["1", "2.0", "007"]


def test_a_vocabulary_says_which_numbers_differ(column, write):
    names = write("v.tsv", "250\tdiabetes\n250.0\tuncomplicated\n7\tother\n")
    assert column("250", "250.0", "7.0", vocabulary=names).labels == [["250"], ["250.0"], ["7"]]


@pytest.mark.parametrize(
    "joint", [", ", ";", "#", " | ", "||", "/", " + ", "::", " and ", " ", "\n", "、", "，"]
)
def test_the_advice_names_the_separator_that_divides(column, joint):
    truth = [["a"], ["b"], ["a", "b"], ["b", "c"], ["c", "a"]]
    cells = [joint.join(own) for own in truth]
    advised = column(*cells).notes[0].rpartition("label_separator to ")[2][1:-2]
    corpus = column(*cells, label_separator=advised)
    assert (corpus.labels, corpus.notes) == (list(map(sorted, truth)), [])


@pytest.mark.parametrize(
    ("classes", "separator"),
    [
        (["a, b", "b, c", "a, c", "c, a"], ","),
        (["web", "web;urgent"], ";"),
        (["a", "b", "a_b"], "_"),
        (["C#", "C++", "C++;C#"], ";"),
        (["a", "b", "a, b", "a, b|a", "a, b|b"], "|"),
        (["Heart, Weak", "Heart, Wide", "Fever", "Fever#Heart, Weak"], "#"),
        (["Cardiomyopathy", "Cardiomyopathy, Dilated", "Cardiomyopathy, Restrictive"], None),
        (["Hepatitis", "Bronchitis", "Hepatitis, Chronic", "Bronchitis, Chronic"], None),
        (["Food|Fruit", "Food|Nuts", "Drink|Tea"], None),
        (["good", "very good", "bad", "very bad"], None),
        (["1", "2", "1.1", "1.2", "2.1", "1-2"], None),
        (["card_lost", "new_card", "C#", "I/O"], None),
    ],
)
def test_names_that_hold_a_sign_are_told_from_joined_ones(classes, separator):
    assert likely_separator(classes) == separator
