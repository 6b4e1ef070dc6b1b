"""Which documents a correction means. A row number never tells, since every file has those."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import count

from conceptbag.corpora.corrections.sheet import Correction, Sheet
from conceptbag.corpora.corrections.spellings import (
    id_key,
    is_edited_from,
    may_be_mangled,
    may_be_row_number,
    text_keys,
)
from conceptbag.corpora.document import Document
from conceptbag.corpora.labels.spellings import as_number
from conceptbag.corpora.raw.reader_input import ReaderInput, shortened
from conceptbag.errors import InputError
from conceptbag.io.spreadsheets import as_written

_MOST_ROWS = 10_000_000
_IF_IDS_ARE_TRUE = (
    " If the ids are the corpus's own, you may instead delete the rows that nobody has checked, "
    "and all columns but id and labels."
)


class Matcher:
    """Reads a corpus, and holds on to the documents that these sheets may mean, by their places."""

    def __init__(
        self, documents: Iterable[Document], reader_input: ReaderInput, sheets: Sequence[Sheet]
    ) -> None:
        rows = [row for sheet in sheets for row in sheet.corrections]
        ids = {id_key(row.id) for row in rows}
        texts = {key for row in rows for key in text_keys(row.title, row.text)}
        self.documents: dict[int, Document] = {}
        self.classes: set[str] = set()
        self._with_id: dict[str, list[int]] = defaultdict(list)
        self._with_text: dict[bytes, list[int]] = defaultdict(list)
        self.size, self.has_splits, counts_up = 0, False, True
        for place, each in enumerate(documents):
            self.size, counts_up = place + 1, counts_up and each.id == str(place + 1)
            self.has_splits |= bool(each.split)
            self.classes.update(each.labels or ())
            if id_key(each.id) in ids or (texts and texts & text_keys(each.title, each.text)):
                self._hold(place, each)
        self._new_places = count(self.size)
        counts_rows = counts_up or reader_input.settings.format in ("table", "fasttext", "lines")
        self.is_numbered = counts_rows and not reader_input.has_id_column
        self._source, self._columns = reader_input.source, reader_input.settings.text or ["text"]
        self._title = reader_input.settings.title or "title"

    def add(self, document: Document) -> None:
        """After the corpus's own, where a later sheet finds it too."""
        self._hold(next(self._new_places), document)

    def _hold(self, place: int, document: Document) -> None:
        self.documents[place] = document
        self._with_id[id_key(document.id)].append(place)
        for key in text_keys(document.title, document.text):
            self._with_text[key].append(place)

    def is_free(self, document_id: str) -> bool:
        """Whether a new document may keep this id."""
        is_number = self.is_numbered and may_be_row_number(document_id)
        return bool(document_id) and not (is_number or self._with_id.get(id_key(document_id)))

    def places(self, row: Correction, sheet: Sheet) -> list[int] | None:
        """Empty for a new document. None for an empty text of `predict`, which teaches nothing."""
        alike = self._with_id.get(id_key(row.id), [])
        exact = [at for at in alike if as_written(self.documents[at].id) == row.id]
        if not (row.text or row.title):
            return self._by_id_alone(row, exact or alike, sheet)
        same_text = self._same_text(row)
        for places in (exact, alike):
            if found := [at for at in places if at in same_text]:
                return found
        if not row.id or may_be_mangled(row.id):
            return self._by_text_alone(row, same_text)
        if may_be_row_number(row.id):
            return self._by_text_alone(row, same_text) if alike or self.is_numbered else []
        text = f"{row.title} {row.text}"
        found = [at for at in exact if is_edited_from(text, self.documents[at].full_text())]
        if exact and len(found) != 1:
            raise InputError(
                f'{row.where} has the id "{shortened(row.id)}", which has another text in '
                f"{self._source}. Give a new document an id of its own, or empty the text's cell "
                "to relabel the old one."
            )
        return found

    def _same_text(self, row: Correction) -> list[int]:
        keys = text_keys(row.title, row.text)
        places = sorted({at for key in keys for at in self._with_text.get(key, ())})
        title = text_keys("", row.title)
        return [
            at
            for at in places
            if not title or text_keys("", self.documents[at].title) in (title, set())
        ]

    def _by_text_alone(self, row: Correction, places: list[int]) -> list[int]:
        wholes = {frozenset(text_keys("", self.documents[at].full_text())) for at in places}
        if len(wholes) > 1 and not row.title:
            raise InputError(
                f"{row.where} has a text that {self._source} has under several titles. Add the "
                f'title under "{self._title}", as predict does with --keep {self._title}.'
            )
        return places

    def _by_id_alone(self, row: Correction, places: list[int], sheet: Sheet) -> list[int] | None:
        empty = [at for at in places if not self.documents[at].full_text().strip()]
        if empty and sheet.has_text_column and not sheet.is_prediction:
            return empty  # the id and the text both agree
        # The file that was labelled may have been far longer than the corpus.
        is_number = may_be_row_number(row.id) and int(as_number(row.id)) <= _MOST_ROWS
        way_out = ""
        if not places:
            fault = f"is not in {self._source}, and a new document needs its text"
            if may_be_mangled(row.id):
                fault = "a spreadsheet may have rounded, so only the text can tell the document"
        elif is_number and (self.is_numbered or sheet.is_prediction):
            fault = "may be a mere row number, so only the text can tell the document"
            way_out = _IF_IDS_ARE_TRUE * (not self.is_numbered)
        elif len(places) > 1:
            fault = f"{len(places):,} documents of {self._source} have, so only the text can tell"
        else:
            return places
        if sheet.is_prediction and sheet.has_text_column:
            return None
        keep = " ".join(f"--keep {name}" for name in self._columns)
        names = " and ".join(f'"{name}"' for name in self._columns)
        raise InputError(
            f'{row.where} has no text, and the id "{shortened(row.id)}", which {fault}. Add the '
            f"text under {names}, as predict does with {keep}.{way_out}"
        )
