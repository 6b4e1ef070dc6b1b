"""The rows of a file of corrections: `predict`'s output, a list of suspects, or the like."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from conceptbag.corpora.document import one_line
from conceptbag.corpora.raw.files import holds_files, is_utf8, too_long
from conceptbag.corpora.raw.reader_input import ReaderInput, listing
from conceptbag.corpora.readers.table import data_rows
from conceptbag.corpora.tables.cells import naming_the_row
from conceptbag.corpora.tables.formats import open_table
from conceptbag.corpora.tables.guesses import SIGNS, Guesses
from conceptbag.corpora.tables.label_column import LabelColumn
from conceptbag.corpora.tables.table import cell_text, column_key
from conceptbag.errors import InputError
from conceptbag.io.spreadsheets import as_written
from conceptbag.limits import MAX_DOCUMENT_CHARACTERS
from conceptbag.settings.corpus import CorpusSettings


class Correction(NamedTuple):
    where: str  # such as "Row 3 of fixed.xlsx"
    id: str
    title: str
    text: str
    cells: list[str]  # of labels, each perhaps several joined
    group: str  # of a new document, if the sheet has the corpus's column
    date: str


class Sheet(NamedTuple):
    name: str
    corrections: list[Correction]
    remarks: list[str]  # on the rows that were left
    is_prediction: bool  # so its ids are row numbers if its input had none
    has_text_column: bool


def read_sheet(
    path: Path, corpus: CorpusSettings, classes: Callable[[], set[str]], vocabulary: Path | None
) -> Sheet:
    """The columns have the corpus's names, or else `id`, `labels`, `text` and `title`."""
    if holds_files(path):
        raise InputError(f"The corrections {path} are a folder or an archive. Give a table's file.")
    names = ["id", "labels", "text", "title", *sorted(SIGNS), *corpus.text]
    names += filter(None, (corpus.id, corpus.labels, corpus.title, corpus.group, corpus.date))
    # Sheets are written as UTF-8, but a spreadsheet may save one as it saved the corpus.
    encoding = corpus.encoding if corpus.encoding and path.is_file() and not is_utf8(path) else None
    # As wanted columns, the names tell the header and the worksheet.
    settings = CorpusSettings.model_validate({"text": names, "encoding": encoding})
    reader_input = ReaderInput(settings, path, vocabulary=vocabulary, has_keys=False)
    with open_table(reader_input) as table:
        columns = _Columns(table.columns, path.name, corpus)
        corrections, empty_rows, guesses = [], 0, None
        if columns.is_prediction:
            guesses = Guesses(
                table.columns, columns.labels, path.name, corpus.label_separator, classes
            )
        column = LabelColumn(table.columns, [columns.labels], None, reader_input)
        for number, cells in column.looking_ahead(data_rows(table, reader_input)):
            with naming_the_row(table.row_word, number, path.name):
                labels = column.labels(cells)
                labels = guesses.vouched(cells, labels) if guesses else labels
                where = f"{table.row_word} {number:,} of {path.name}"
                if labels is None:
                    empty_rows += 1
                else:
                    corrections.append(columns.correction(where, cells, labels))
    passed_over = (
        f"Rows of {path.name} with no labels, passed over: {empty_rows:,}. For a document in no "
        "class, write []."
    )
    remarks = guesses.remarks() if guesses else [passed_over] * bool(empty_rows)
    return Sheet(path.name, corrections, remarks, columns.is_prediction, columns.has_text)


class _Columns:
    def __init__(self, columns: list[str], source: str, corpus: CorpusSettings) -> None:
        self._keys, self._source = list(map(column_key, columns)), source
        # A RIS file has keywords and an abstract.
        labels = self._first("labels", corpus.labels, "keywords")
        self._id = self._first(corpus.id, "id")
        text = [self._first(name) for name in corpus.text]
        text = text if text and None not in text else [self._first("text", "abstract")]
        self._text = [at for at in text if at is not None]
        self._title = self._first(corpus.title, "title") if self._text else None
        self._group, self._date = self._first(corpus.group), self._first(corpus.date)
        if labels is None or (self._id is None and not self._text):
            found = (
                f"Its columns are: {listing(filter(None, columns))}" if columns else "It is empty"
            )
            raise InputError(
                f'{source} has no column "{"labels" if labels is None else "id"}". {found}. A file '
                "of corrections needs the columns id and labels, and the text of any new document."
            )
        self.labels, self.has_text = labels, bool(self._text)
        signs = SIGNS.intersection(self._keys)
        # The labels of a study's sheet are all typed in, whether or not a person also ticks them.
        is_filled_in = signs == {"checked"} and bool({"given", "suggested"} & set(self._keys))
        self.is_prediction = bool(signs) and not is_filled_in
        for name in ("predicted", "checked"):
            self._first(name)  # refuses a repeat

    def _first(self, *names: str | None) -> int | None:
        for key in map(column_key, filter(None, names)):
            if self._keys.count(key) > 1:
                raise InputError(f'{self._source} has several columns "{key}". Leave only one.')
            if key in self._keys:
                return self._keys.index(key)
        return None

    def correction(self, where: str, cells: Sequence[Any], labels: list[str]) -> Correction:
        def text_at(at: int | None) -> str:
            return "" if at is None else as_written(cell_text(cells[at])).strip()

        title, text = one_line(text_at(self._title)), "\n".join(map(text_at, self._text)).strip()
        if len(title) + len(text) > MAX_DOCUMENT_CHARACTERS:
            raise too_long(where)
        group, date = text_at(self._group), text_at(self._date)
        return Correction(where, text_at(self._id), title, text, labels, group, date)
