"""Files of corrections, as people and their spreadsheets leave them."""

import csv

import pandas as pd
import pytest

from conceptbag.corpora.build import load_corpus
from conceptbag.corpora.raw.sources import Source
from conceptbag.errors import InputError
from conceptbag.settings.corpus import CorpusSettings

TEXTS = ["my card is lost", "- where is the parcel", "please pay me back", "the app is down"]
LABELS = ["card", "delivery", "refund;card", "=bug"]
SHEET = "id labels predicted checked"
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
        keys = {"split": split, "title": "title" if "title" in columns else None}
        settings = CorpusSettings(text="body", labels="tags", label_separator=";", **keys)
        return load_corpus(None, settings, Source([tmp_path / "old.csv"], None, vocabulary, paths))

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


@pytest.mark.parametrize(("ids", "own"), [(None, 2), ([1, 2, 3, 4], 2), (list("abcd"), "z")])
def test_an_empty_message_that_was_reviewed_does_not_stop_its_sheet(correct, ids, own):
    rows = [(own, "refund", "card", "", ""), (9, "card", "card", "x", "a new text")]
    corpus = correct([f"{SHEET} body", *rows], ids=ids)
    assert corpus.labels == [*BEFORE, ["card"]]
    assert "Rows of fixed.csv with no text, passed over: 1." in corpus.notes


def test_a_suspect_with_no_text_is_found_by_its_row_number(correct):
    sheet = ["id given text labels", (2, "delivery", "", "card")]
    assert correct(sheet, ids=None, body=["one", "", "three", "four"]).labels[1] == ["card"]
    with pytest.raises(InputError, match="row number"):
        correct(sheet, ids=None)


@pytest.mark.parametrize("encoding", ["cp1252", "utf-8", "utf-8-sig"])
def test_a_sheet_is_utf8_or_in_the_encoding_of_its_corpus(tmp_path, encoding):
    old, fixed = tmp_path / "old.csv", tmp_path / "fixed.csv"
    old.write_text("body;tags\ncafé;a\n", "cp1252")
    fixed.write_text("id;labels;body\n1;b;café\n2;a;5 €\n", encoding)
    settings = CorpusSettings(text="body", labels="tags", encoding="cp1252")
    corpus = load_corpus(None, settings, Source([old], None, None, [fixed]))
    assert (corpus.texts, corpus.labels) == (["café", "5 €"], [["b"], ["a"]])


def test_numbers_that_are_real_ids_need_no_text(correct):
    assert correct(["id labels", (2, "card")], ids=[1, 2, 3, 4]).labels[1] == ["card"]
    pmids = [31_000_001, 31_000_002, 31_000_003, 31_000_004]
    predicted = ["id labels predicted", (pmids[1], "card", "refund")]
    assert correct(predicted, ids=pmids).labels[1] == ["card"]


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
        (["id labels predicted", (1, "refund", "card")], [1, 2, 3, 4], "row number"),
        (["id labels predicted", (902, "refund", "card")], [901, 902, 950, 999], "row number"),
        (["id labels checked", ("2.0", "refund", "x")], [2, 5, 9, 30], "row number"),
        (["id labels", ("2.0", "refund")], None, "row number"),
        (["id labels scores known_terms", ("a", "card", 1, 5)], "abcd", 'no column "predicted"'),
        (["id labels scores checked", ("a", "card", 1, "")], "abcd", 'no column "predicted"'),
        ([SHEET, ("a", "card", "card", "later")], "abcd", 'Line 2 .* "later" .* "checked"'),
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


@pytest.mark.parametrize(
    ("labels", "predicted", "checked", "taken"),
    [
        ("refund", "refund", "", None),
        ("7", "007", "", None),
        ("TRUE", "true", "no", None),
        ("Refund, card", "card;refund", "0", None),
        ("refund ; card;", "card;refund", "FALSE", None),
        ("=bug", "'=bug", "FALSCH", None),
        ("", "refund", "", None),
        ("", "", "", None),
        ("#N/A", "refund", "x", None),
        ("refund", "card", "", ["refund"]),
        ("refund", "card;refund", "no", ["refund"]),
        ("refund", "", "", ["refund"]),
        ("a, b", "a;a, b", "", ["a, b"]),
        ("[]", "refund", "", []),
        ("[]", "", "", []),
        ("", "", "x", []),
        ("", "refund", "x", []),
        *[("refund", "refund", mark, ["refund"]) for mark in ("X", "yes", 1, True, "✔️", "WAHR")],
    ],
)
def test_a_guess_counts_only_if_it_was_changed_or_checked(
    correct, labels, predicted, checked, taken
):
    corpus = correct([SHEET, ("b", labels, predicted, checked)])
    assert corpus.labels[1] == (BEFORE[1] if taken is None else taken)


def test_two_classes_that_are_spelt_alike_are_still_two(correct):
    corpus = correct([SHEET, ("c", "1.10", "1.1", "")], tags=["1.1", "1.10", "a", "b"])
    assert corpus.labels[2] == ["1.10"]


@pytest.mark.parametrize("ending", ["csv", "jsonl", "parquet", "xlsx"])
def test_a_later_guess_leaves_a_persons_label_and_the_rows_are_counted(correct, ending):
    first = [SHEET, ("a", "refund", "card", ""), ("b", "card", "card", "x"), ("c", "", "card", "")]
    later = [SHEET, *[(name, "bug", "bug", "") for name in "abcz"]]
    corpus = correct(first, later, ending=ending)
    assert corpus.labels == [["refund"], ["card"], *BEFORE[2:]]
    assert f"Rows of fixed.{ending}: 2 taken (1 mended and 1 checked), and 1 left." in corpus.notes
    assert f"Rows of fixed1.{ending}: 0 taken (0 mended and 0 checked), and 4 left." in corpus.notes
    assert correct(later, ending=ending).sha256 == correct().sha256


def test_without_its_guesses_a_sheet_gives_its_checked_rows(correct):
    corpus = correct(["id labels scores checked", ("a", "refund", 1, "x"), ("b", "card", 1, "")])
    assert corpus.labels == [["refund"], *BEFORE[1:]]


def test_a_body_alone_does_not_relabel_texts_of_other_titles(correct):
    columns = {"title": ["Card", "Parcel", "c", "d"], "body": ["see above"] * 2 + TEXTS[2:]}
    with pytest.raises(InputError, match="several titles.* --keep title"):
        correct(["id labels body", (9, "refund", "see above")], ids=None, **columns)
    sheet = ["id labels title body", (9, "refund", "Parcel", "see above")]
    assert correct(sheet, ids=None, **columns).labels[:2] == [["card"], ["refund"]]


@pytest.mark.parametrize("ending", ["csv", "parquet"])
@pytest.mark.parametrize("column", ["labels", "tags"])
def test_guesses_are_no_labels_in_a_corpus_either(load, tmp_path, ending, column):
    def labels_with(**columns):
        path = tmp_path / f"sheet.{ending}"
        frame = pd.DataFrame({"body": TEXTS[:3], column: ["a", "'=b", "c"]} | columns)
        getattr(frame, f"to_{ending}")(path, index=False)
        return load(path, text="body", labels=column).labels

    guesses = ["a", "a", "c"]
    assert labels_with(predicted=guesses, checked=["", "", "x"]) == [None, ["=b"], ["c"]]
    assert None not in labels_with(predicted=guesses, scores=[1, 1, 1])  # another model's
    with pytest.raises(InputError, match="all guesses"):
        labels_with(predicted=["a", "'=b", "c"], checked=[""] * 3)
    if column == "labels":
        with pytest.raises(InputError, match='no column "predicted"'):
            labels_with(known_terms=[1, 2, 3])
