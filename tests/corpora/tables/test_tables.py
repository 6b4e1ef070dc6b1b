import csv
import io
import json

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from conceptbag.errors import InputError, LimitError
from conceptbag.limits import MAX_DOCUMENT_CHARACTERS

TICKETS = {"text": "body", "title": "subject", "labels": "tags", "label_separator": "|"}
PLAIN = {"text": "text", "labels": "label"}


@pytest.fixture
def rows(data):
    return list(csv.reader((data / "tickets.csv").read_text(encoding="utf-8").splitlines()))


@pytest.fixture
def clean(load, data):
    return load(data / "tickets.csv", **TICKETS)


def saved(rows, **dialect):
    file = io.StringIO()
    csv.writer(file, **dialect).writerows(rows)
    return file.getvalue()


def workbook(path, **sheets):
    book = openpyxl.Workbook()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(path)
    return path


def test_a_clean_table(load, data):
    corpus = load(data / "tickets.csv", split="part", **TICKETS)
    assert corpus.ids == ["t1", "t2", "t3", "t4", "t5", "t6"]
    assert corpus.labels == [["hardware"], ["accounts", "web"], ["web"], None, ["NA"], ["007"]]
    assert corpus.splits == ["train", "train", "test", "train", "test", "train"]
    assert corpus.full_texts()[1] == 'Café login\nThe form says "wrong password"'
    assert corpus.notes == ["Documents with no label, kept as unlabelled: 1."]


RESAVINGS = {
    "semicolons.csv": lambda rows: saved(rows, delimiter=";"),
    "tabs.csv": lambda rows: saved(rows, delimiter="\t"),
    "zipped.TSV.gz": lambda rows: saved(rows, delimiter="\t"),
    "bom.csv": lambda rows: "\ufeff" + saved(rows, quoting=csv.QUOTE_ALL),
    "old-mac.csv": lambda rows: saved(rows, lineterminator="\r"),
    "title.csv": lambda rows: saved([["Tickets, May", "", ""], [], ["Body"], *rows]),
    "excel-hint.csv": lambda rows: "sep=;\n" + saved(rows, delimiter=";"),
    "empty-rows.csv": lambda rows: saved([[], *rows[:3], [""] * 5, [" "], *rows[3:], []]),
    "capitals.csv": lambda rows: saved([[f" {name.upper()} " for name in rows[0]], *rows[1:]]),
    "joined.csv": lambda rows: saved([*rows[:3], rows[0], *rows[3:]]),
    "index.csv": lambda rows: saved([[number or "", *row] for number, row in enumerate(rows)]),
    "trailing.csv": lambda rows: saved([rows[0], *([*row, ""] for row in rows[1:])]),
    "records.jsonl": lambda rows: "\n\n".join(
        json.dumps(dict(zip(rows[0], row, strict=True))) for row in rows[1:]
    ),
}


@pytest.mark.parametrize("name", RESAVINGS)
def test_a_resaved_table_gives_the_same_rows(load, write, rows, clean, name):
    assert load(write(name, RESAVINGS[name](rows)), **TICKETS).sha256 == clean.sha256


def test_settings_for_encoding_quote_and_no_header(load, write, rows, clean):
    path = write("a.csv", saved(rows[1:], delimiter=";", quotechar="'").encode("cp1252"))
    keys = {"id": 1, "title": 2, "text": 3, "labels": 4, "label_separator": "|"}
    assert load(path, header=False, quote="'", encoding="cp1252", **keys).sha256 == clean.sha256


def test_what_is_skipped_is_counted(load, write):
    corpus = load(write("a.csv", "Export\ntext,label\n\n,\none,a\ntext,label\ntwo\n"), **PLAIN)
    assert corpus.ids == ["1", "2"]
    assert corpus.notes == [
        "Rows above the header skipped: 1.",
        "Empty rows skipped: 2.",
        "Repeats of the header skipped: 1.",
        "Rows with too few cells, read as ending in empty ones: 1.",
        "Documents with no label, kept as unlabelled: 1.",
    ]


def test_the_sheet_with_the_columns_is_found(load, tmp_path, rows, clean):
    path = workbook(tmp_path / "a.xlsx", About=[["Notes"]], May=[["Tickets"], [], *rows])
    assert load(path, **TICKETS).sha256 == clean.sha256


def test_two_sheets_with_the_columns_need_a_choice(load, tmp_path, rows):
    path = workbook(tmp_path / "a.xlsx", May=rows, June=rows[:3])
    with pytest.raises(InputError, match="several sheets: May, June. Set corpora.mine.sheet"):
        load(path, **TICKETS)
    assert load(path, sheet="june", **TICKETS).ids == ["t1", "t2"]
    with pytest.raises(InputError, match='no sheet "July"'):
        load(path, sheet="July", **TICKETS)


def test_numbers_in_a_workbook_are_labels_as_shown(load, tmp_path):
    path = workbook(tmp_path / "a.xlsx", A=[["text", "label"], ["a", 7], ["b", 2.0], ["c", 0]])
    book = openpyxl.load_workbook(path)
    book["A"]["B2"].number_format = "000"
    book.save(path)
    assert load(path, **PLAIN).labels == [["007"], ["2"], ["0"]]


def test_lists_in_parquet_and_json(load, write, tmp_path):
    records = [{"text": "x", "label": labels} for labels in (["b", " a", "b"], [], None)]
    pq.write_table(pa.Table.from_pylist(records), tmp_path / "a.parquet")
    for path in (tmp_path / "a.parquet", write("a.jsonl", "\n".join(map(json.dumps, records)))):
        assert load(path, **PLAIN).labels == [["a", "b"], [], None]


def test_a_json_key_may_first_appear_late(load, write):
    path = write("a.jsonl", '{"text": "x"}\n' * 300 + '{"TEXT": "y", "Label": 1}\n')
    corpus = load(path, **PLAIN)
    assert (corpus.texts[-1], corpus.labels[-2:]) == ("y", [None, ["1"]])


@pytest.mark.parametrize(
    ("cell", "labels"),
    [
        *[
            (name, [name])
            for name in ("NA", "None", "nan", "1.0", "Cardiomyopathy, Dilated", "[x]")
        ],
        (" cafe\u0301\xa0", ["café"]),
        ("['a', \"it's\"]", ["a", "it's"]),
        ("['a' 'b']", ["a", "b"]),
        ("[]", []),
        (" ", None),
    ],
)
def test_labels_are_kept_as_typed(load, write, cell, labels):
    assert load(write("a.csv", saved([["text", "label"], ["x", cell]])), **PLAIN).labels == [labels]


def test_one_column_a_class(load, write):
    path = write("a.csv", "text,Spam,Urgent\nw,1,1.0\nx,0,FALSE\ny,,\nz,,x\n")
    corpus = load(path, text="text", label_columns=["spam", "urgent"])
    assert corpus.labels == [["Spam", "Urgent"], [], None, ["Urgent"]]


def test_several_text_columns_and_a_huge_cell(load, write):
    path = write("a.csv", saved([["a", "b"], ["one\r\ntwo", "word " * 250_000]]))
    assert load(path, text=["a", "b"]).texts == ["one\ntwo\n" + ("word " * 250_000).strip()]


def test_a_single_column_keeps_its_commas(load, write):
    assert load(write("a.csv", "text\na, b\nc, d\ne\n"), text="text").texts == ["a, b", "c, d", "e"]


def test_doubtful_labels_and_ids_are_remarked_on(load, write):
    corpus = load(write("a.csv", "ID,text,label\n7,w,a\n7,x,A\n7#2,y,b\n,z,a;b\n"), **PLAIN)
    assert corpus.ids == ["7", "7#2", "7#2#2", "4"]
    assert "separate classes: A / a." in corpus.notes[1]
    assert corpus.notes[1].endswith("one name with corpora.mine.rename.")
    assert "set corpora.mine.label_separator" in corpus.notes[2]


@pytest.mark.parametrize(
    ("name", "content", "keys", "message"),
    [
        ("a.csv", "id;body\n1;x\n", {}, 'no column "text". Its columns are: id, body. Set corpora'),
        ("a.csv", "text,text,label\nx,y,a\n", {}, '2 columns called "text"'),
        ("a.csv", "text,label\nx,a\ny, z,b\n", {}, "Line 3 of a.csv has 3 cells"),
        ("a.csv", 'text,label\n"x,a\ny,b\n', {}, "line 2 of a.csv opens with .*mine.quote"),
        (
            "a.csv",
            "text,label\ncafé,a\n".encode("cp1252"),
            {},
            "a.csv is not utf-8.*Excel.*mine.encoding",
        ),
        ("a.csv", "text,label\nx,a\n".encode("utf-16-le"), {}, "mine.encoding"),
        ("a.csv", "text,label,s\nx,a,dev\n", {"split": "s"}, 'Line 2 .* the split "dev"'),
        ("a.csv", "text,a\nx,2\n", {"labels": None, "label_columns": "a"}, "should be 0 or 1"),
        ("a.csv", "\n\n", {}, "a.csv is empty"),
        ("a.csv", "text,label\n", {}, "gives no documents"),
        ("a.jsonl", '{"text": "x", "label": "a"}\n{"text":', {}, "Line 2 .* not a whole JSON"),
        ("a.jsonl", '{"text": "\\ud83d", "label": "a"}', {}, "surrogate"),
        ("a.jsonl", '{"text": "x", "label": {"a": 0.7}}', {}, "neither text nor a list"),
        ("a.xlsx", "text,label\n", {}, "damaged"),
        ("a.parquet", "text,label\n", {}, "not a sound parquet"),
        ("a.xls", "<html></html>", {}, "not a sound workbook.*Save it as .xlsx or CSV"),
    ],
)
def test_a_fault_is_named(load, write, name, content, keys, message):
    with pytest.raises(InputError, match=message):
        load(write(name, content), **PLAIN | keys)


def test_a_cut_gzip_file_is_refused(load, write):
    path = write("a.csv.gz", "text,label\n" + "x,a\n" * 500)
    path.write_bytes(path.read_bytes()[:-10])
    with pytest.raises(InputError, match="cut short"):
        load(path, **PLAIN)


def test_limits(load, write):
    text = "x" * (MAX_DOCUMENT_CHARACTERS + 1)
    for path in (
        write("a.csv", f"text,label\n{text},a\n"),
        write("a.jsonl", json.dumps({"text": text, "label": "a"})),
    ):
        with pytest.raises(LimitError, match="characters a document"):
            load(path, **PLAIN)
