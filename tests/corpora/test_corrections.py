"""Files of corrections, as people and their spreadsheets leave them."""

import csv

import pandas as pd
import pytest

from conceptbag.corpora.build import load_corpus
from conceptbag.errors import InputError
from conceptbag.settings.corpus import CorpusSettings

TEXTS = ["my card is lost", "- where is the parcel", "please pay me back", "the app is down"]
LABELS = ["card", "delivery", "refund;card", "=bug"]
BEFORE = [["card"], ["delivery"], ["card", "refund"], ["=bug"]]


@pytest.fixture
def correct(tmp_path):
    """Each sheet is a header and rows. With no ids, the corpus has no such column."""

    def correct(*sheets, ids=("a", "b", "c", "d"), ending="csv", vocabulary=None, **columns):
        columns = {"body": TEXTS, "tags": LABELS} | ({"id": ids} if ids else {}) | columns
        pd.DataFrame(columns).to_csv(tmp_path / "old.csv", index=False)
        paths = [tmp_path / f"fixed{number or ''}.{ending}" for number in range(len(sheets))]
        for path, (header, *rows) in zip(paths, sheets, strict=True):
            frame = pd.DataFrame(rows, columns=header.split())
            if ending == "jsonl":
                frame.to_json(path, orient="records", lines=True)
            elif ending in ("xlsx", "parquet"):
                (frame.to_excel if ending == "xlsx" else frame.to_parquet)(path, index=False)
            else:
                with path.open("w", newline="") as file:
                    dialect = "excel-tab" if ending == "tsv" else "excel"
                    csv.writer(file, dialect).writerows([header.split(), *rows])
        split = "split" if "split" in columns else None
        settings = CorpusSettings(text="body", labels="tags", label_separator=";", split=split)
        return load_corpus(None, settings, tmp_path / "old.csv", None, vocabulary, paths)

    return correct


@pytest.mark.parametrize("ending", ["csv", "tsv", "jsonl", "parquet", "xlsx"])
def test_rows_replace_labels_and_new_ids_are_added(correct, ending):
    rows = [("a", "refund", ""), ("c", "card; refund", ""), ("b", "", ""), ("d", "[]", "")]
    corpus = correct(["id labels body", *rows, ("e", "card", "a new text")], ending=ending)
    assert corpus.labels == [["refund"], ["delivery"], ["card", "refund"], [], ["card"]]
    assert (corpus.ids[4], corpus.texts) == ("e", [*TEXTS, "a new text"])
    assert f"Corrections from fixed.{ending}: 2 changed, 1 added, 1 the same." in corpus.notes
    assert any("no labels, passed over: 1" in note for note in corpus.notes)


@pytest.mark.parametrize("ids", [None, [1, 2, 3, 4], [4, 3, 2, 1]])
def test_the_first_row_of_another_file_is_not_the_first_of_the_corpus(correct, ids):
    rows = [(1, "refund", "money back"), (2, "card", "THE app  is down")]
    corpus = correct(["id labels body", *rows], ids=ids)
    assert corpus.labels == [*BEFORE[:3], ["card"], ["refund"]]
    assert (corpus.ids[4], corpus.texts[4]) == ("fixed.csv:1", "money back")


def test_numbers_that_are_real_ids_need_no_text(correct):
    assert correct(["id labels", (2, "card")], ids=[1, 2, 3, 4]).labels[1] == ["card"]
    predicted = ["id labels known_terms", (902, "card", 3)]
    assert correct(predicted, ids=[901, 902, 903, 904]).labels[1] == ["card"]


def test_what_a_spreadsheet_does_to_ids_and_labels_is_undone(correct):
    ids = ["007", "=x", "1234567890123456789", "1.50"]
    rows = [(7, "'=bug", ""), ("'=x", "Refund", "'" + TEXTS[1]), (1.5, "card, delivery", "")]
    corpus = correct(["id labels text", *rows, ("1.23457E+18", "delivery", TEXTS[2])], ids=ids)
    assert corpus.ids == ids
    assert corpus.labels == [["=bug"], ["refund"], ["delivery"], ["card", "delivery"]]
    assert any("Refund as refund" in note for note in corpus.notes)


def test_an_exact_id_goes_before_one_that_is_the_same_number(correct):
    corpus = correct(["id labels", ("70", "refund")], ids=["070", "70", "7", "700"])
    assert corpus.labels == [BEFORE[0], ["refund"], *BEFORE[2:]]


def test_a_list_of_suspects_with_a_column_added(correct):
    header = "id given suggested score text labels"
    rows = [(3, "card", "", 0.1, TEXTS[2], "refund"), (3, "refund", "", 0.2, TEXTS[2], "")]
    corpus = correct([header, *rows, (1, "card", "refund", 0.3, TEXTS[0], "")], ids=None)
    assert corpus.labels == [*BEFORE[:2], ["refund"], BEFORE[3]]


def test_the_text_tells_which_of_a_repeated_id_is_meant_and_may_be_an_excerpt(correct):
    rows = [("a#2", "card", TEXTS[1]), ("c", "card", "please pay me…")]
    corpus = correct(["id labels text", *rows], ids=["a", "a", "c", "d"])
    assert corpus.labels == [["card"], ["card"], ["card"], ["=bug"]]


def test_a_later_file_mends_an_earlier_one_and_added_texts_are_for_training(correct):
    first = ["id labels body", (1, "card", "one more"), (2, "card", "and another")]
    second = ["id labels body", ("fixed.csv:1", "refund", "one more"), (2, "card", "a third")]
    corpus = correct(first, second, ids=None, split=["train", "train", "test", "test"])
    assert corpus.labels[4:] == [["refund"], ["card"], ["card"]]
    assert corpus.splits[4:] == ["train"] * 3


def test_a_new_class_is_named_with_the_one_that_it_resembles(correct):
    corpus = correct(["id tags", ("a", "delivry;legal")])
    assert corpus.labels[0] == ["delivry", "legal"]
    said = '"delivry" (rows: 1; did you mean "delivery"?); "legal" (rows: 1).'
    assert any(note.endswith(said) for note in corpus.notes)


def test_names_from_a_vocabulary_become_its_ids(correct, tmp_path):
    (tmp_path / "names.tsv").write_text("c1\tcard\nc2\tdelivery\nc3\trefund\nc4\tFees; charges\n")
    sheet = ["id labels", ("a", "Fees; charges"), ("b", "c2"), ("d", "Refund;c1")]
    corpus = correct(sheet, vocabulary=tmp_path / "names.tsv")
    assert corpus.labels == [["c4"], ["c2"], ["c1", "c3"], ["c1", "c3"]]
    assert not any("new classes" in note for note in corpus.notes)
    assert "Corrections from fixed.csv: 2 changed, 0 added, 1 the same." in corpus.notes


@pytest.mark.parametrize(
    ("sheet", "ids", "message"),
    [
        (["id labels", (1, "refund")], None, "Line 2 of fixed.csv .* row number.* --keep body"),
        (["id labels known_terms", (1, "refund", 5)], [1, 2, 3, 4], "row number"),
        (["id labels", ("z", "refund")], "abcd", "a new document needs its text"),
        (["id labels", ("1.23457E+18", "card")], "abcd", "rounded"),
        (["id labels", ("a", "refund")], "aacd", "2 documents of old.csv"),
        (["id labels", ("a", "refund"), ("a", "card")], "abcd", "Line 2 .* line 3 .* different"),
        (["id labels body", ("a", "refund", "nothing like it")], "abcd", "has another text"),
        (["id suggested", ("a", "card")], "abcd", 'no column "labels"'),
        (["number labels", ("a", "card")], "abcd", 'no column "id"'),
        (["id labels Labels", ("a", "card", "refund")], "abcd", "several columns"),
    ],
)
def test_what_cannot_be_told_is_refused(correct, sheet, ids, message):
    with pytest.raises(InputError, match=message):
        correct(sheet, ids=ids and list(ids))


def test_a_document_is_reviewed_if_a_sheet_gave_its_first_label(correct):
    first = ["id labels body", ("a", "refund", ""), ("b", "card", ""), ("e", "card", "a new text")]
    second = ["id labels", ("b", "refund"), ("e", "refund")]
    corpus = correct(first, second, tags=["card", "", "", "refund"])
    assert corpus.reviewed == [False, True, False, False, True]
    assert correct().reviewed is None
