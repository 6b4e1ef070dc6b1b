"""One entry under `corpora:`: where the documents are and how to read them."""

import re
from pathlib import PurePath
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, field_validator, model_validator

Format = Literal[
    "table",
    "lines",
    "folders",
    "annif",
    "fasttext",
    "newsgroups",
    "reuters",
    "ohsumed",
    "medline",
    "pubmed",
]
# The module of corpora/readers/ for the formats that have none of their own name.
READER_OF_FORMAT = {"lines": "table", "fasttext": "table", "pubmed": "medline"}

TABLE_ENDINGS = {".csv", ".tsv", ".tab", ".json", ".jsonl", ".ndjson", ".parquet", ".pq"}
TABLE_ENDINGS |= {".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"}
TABLE_ENDINGS |= {".ris", ".bib", ".bibtex", ".ciw", ".yml", ".yaml"}
DOCUMENT_ENDINGS = {".pdf", ".docx"}
NO_CODER = "none"  # as `coder`, it stops the search for coders

ARCHIVE_FORMATS: dict[str, Format] = {
    "20news-19997.tar.gz": "newsgroups",
    "20news-bydate.tar.gz": "newsgroups",
    "reuters21578.tar.gz": "reuters",
    "ohsumed-first-20000-docs.tar.gz": "ohsumed",
    "t9.filtering.tar.gz": "ohsumed",
}

_FORMAT_BY_FILE_NAME: dict[str, Format] = {
    rf".*({'|'.join(map(re.escape, sorted(TABLE_ENDINGS)))})(\.gz)?": "table",
    r".*\.(pdf|docx)": "folders",
    r".*\.(xml|nbib|medline)(\.gz)?": "medline",
    r".*\.sgm(\.gz)?": "reuters",
    r"ohsumed\.\d.*": "ohsumed",
}

_FILE_KEYS = {"path", "package", "encoding"}
_COLUMN_KEYS = {"text", "title", "labels", "label_separator", "label_columns", "split", "id"}
_MESH_KEYS = {"headings", "mesh_tree", "subtree", "depth", "major_only", "others"}
_RECORD_KEYS = _MESH_KEYS | {"require_abstract"}
_COMMON_KEYS = {
    "format",
    "single_label",
    "sample",
    "vocabulary",
    "corrections",
    "rename",
    "exclude",
}
_TABLE_KEYS = {"empty_list", "delimiter", "quote", "header", "sheet", "date_order", "coder"}
_TIE_KEYS = {"group", "date"}
# What `group` and `date` can name in a format that has no columns.
_FIELDS = {
    "newsgroups": {"group": ("thread", "author"), "date": ("date",)},
    **dict.fromkeys(
        ("medline", "pubmed"), {"group": ("author", "journal"), "date": ("published",)}
    ),
}
_KEYS_OF_FORMAT: dict[Format, set[str]] = {
    "table": _FILE_KEYS | _COLUMN_KEYS | _TABLE_KEYS | _TIE_KEYS,
    "folders": _FILE_KEYS,
    "annif": _FILE_KEYS | {"delimiter", "quote"},
    "fasttext": _FILE_KEYS,
    "lines": _FILE_KEYS,
    "newsgroups": _FILE_KEYS | _TIE_KEYS | {"archive", "drop_binary_lines"},
    "reuters": _FILE_KEYS | {"archive", "subset"},
    "ohsumed": _FILE_KEYS | _RECORD_KEYS | {"archive"},
    "medline": _FILE_KEYS | _RECORD_KEYS | _TIE_KEYS | {"languages"},
    "pubmed": _RECORD_KEYS | _TIE_KEYS | {"languages", "query", "email"},
}


def _as_text(value: Any) -> Any:
    """YAML reads a column called 2 as a number."""
    if isinstance(value, bool | float):
        raise ValueError(f"YAML reads this name as {value}, and not as text. Put it in quotes.")
    return str(value) if type(value) is int or isinstance(value, PurePath) else value


def _as_list(value: Any) -> Any:
    if value is None:
        return []
    return [value] if isinstance(value, str | int | PurePath) else value


def _without_default(schema: dict[str, Any]) -> None:
    del schema["default"]


Name = Annotated[str, Field(min_length=1), BeforeValidator(_as_text)]
Names = Annotated[tuple[Name, ...], BeforeValidator(_as_list)]


class SampleSettings(BaseModel):
    """A seeded draw of distinct single-label documents from each class."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    per_class: int = Field(ge=1, description="The labelled documents to draw from each class.")
    unlabelled_per_class: int = Field(
        0, ge=0, description="Further documents to draw from each class, without their labels."
    )
    seed: int = Field(0, description="Another seed gives another draw.")


class CorpusSettings(BaseModel):
    """Files, a public archive or a PubMed query. A key that does not fit the format is refused."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    format: Format = Field(
        "table",
        description="The layout of the files, which is recognised if you give none.",
        json_schema_extra=_without_default,
    )
    path: Names = Field(
        (),
        description="Files, folders or patterns, beside the config or else in the working folder.",
    )
    package: Name | None = Field(None, description="An installed Python package that holds `path`.")
    archive: Name | None = Field(
        None,
        description="A public archive to download, such as `20news-bydate.tar.gz`.",
    )
    encoding: Name | None = Field(
        None,
        description="The encoding, such as cp1252, if not UTF-8 (Latin-1 for public corpora).",
    )

    text: Names = Field((), description="The column of the text; several are joined.")
    title: Name | None = Field(None, description="The column of the title.")
    labels: Name | None = Field(None, description="The column of the labels.")
    label_separator: Name | None = Field(
        None, description="What separates several labels in a cell."
    )
    label_columns: Names = Field(
        (), description="Columns of 0 and 1, one for each class, in place of a column of labels."
    )
    empty_list: Literal["negative", "unlabelled"] = Field(
        "negative",
        description="Whether a row with `[]` or only 0s is in no class (negative) or unlabelled.",
    )
    coder: Name | None = Field(
        None, description="The column of who labelled the row, or `file` (a file each), or `none`."
    )
    split: Name | None = Field(None, description="The column that says train or test.")
    id: Name | None = Field(None, description="The column of ids, by default one called id.")
    group: Name | None = Field(
        None,
        description="A column, such as author or patient, whose equal values stay in one fold.",
    )
    date: Name | None = Field(
        None, description="The column of dates, for testing on later documents."
    )
    date_order: Literal["dmy", "mdy", "ymd"] | None = Field(
        None, description="How to read 03/04/24, if the column does not show it."
    )
    delimiter: str | None = Field(
        None, description="What separates columns, if not a comma, semicolon, tab or bar."
    )
    quote: str = Field('"', description="The character around quoted cells, or `none`.")
    header: bool = Field(True, description="If false, the columns are called 1, 2, 3 and so on.")
    sheet: Name | None = Field(
        None, description="The worksheet or JSON list to read, if several fit."
    )

    vocabulary: Name | None = Field(
        None, description="A file of the classes: a name on each line, TSV, CSV, SKOS or MeSH."
    )
    corrections: Names = Field(
        (), description="Tables (or a pattern) whose rows mend labels or add documents."
    )
    rename: dict[Name, Name] = Field(
        {}, description="New names for classes; giving two the same name merges them."
    )
    exclude: Names = Field((), description="Classes to drop, and never to give.")

    headings: Names = Field((), description="The MeSH headings that are the classes, or `all`.")
    mesh_tree: Name | None = Field(
        None, description="MeSH's tree file or descriptor XML, unless that is the vocabulary."
    )
    subtree: Names = Field(
        (), description="Headings or tree numbers whose subtrees are the classes."
    )
    depth: int | None = Field(
        None, ge=0, description="Roll headings up to this many levels below the subtree's root."
    )
    major_only: bool = Field(True, description="Count a heading only where it is a major topic.")
    others: Literal["drop", "negative", "unlabelled"] = Field(
        "drop", description="What becomes of a record with none of the classes."
    )
    languages: Names = Field((), description="Keep only records in these languages, such as eng.")
    require_abstract: bool = Field(True, description="Drop records that have no abstract.")
    query: Name | None = Field(None, description="A search whose records are fetched from PubMed.")
    email: Name | None = Field(
        None, description="Your address for PubMed, by default the variable `NCBI_EMAIL`."
    )

    subset: Literal["modapte", "slides", "top10", "ninety"] = Field(
        "modapte", description="Which stories and classes of Reuters-21578 to keep."
    )
    drop_binary_lines: bool = Field(
        False, description="Drop a post's lines of over 50 characters that have no blank."
    )
    single_label: bool = Field(False, description="Drop documents with several labels or none.")
    sample: SampleSettings | None = Field(
        None, description="Keep only a random draw from each class."
    )

    @property
    def all_headings(self) -> bool:
        """Whether every descriptor is a class."""
        return [name.strip().lower() for name in self.headings] == ["all"]

    @property
    def coder_column(self) -> str | None:
        return None if self.coder == NO_CODER else self.coder

    @model_validator(mode="before")
    @classmethod
    def _fill_in(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            return given
        given = dict(given)
        paths = _as_list(given.get("path"))
        first = str(paths[0]) if paths and isinstance(paths, list | tuple) else ""
        is_public = first in ARCHIVE_FORMATS and len(paths) == 1 and not given.get("package")
        if is_public and given.get("format") in (None, ARCHIVE_FORMATS[first]):
            given.update(path=None, archive=given.get("archive") or first)
        if given.get("format") is None:
            given["format"] = infer_format(given, first)
        return given

    @field_validator("archive")
    @classmethod
    def _check_archive(cls, name: str | None) -> str | None:
        if name is not None and name not in ARCHIVE_FORMATS:
            known = ", ".join(ARCHIVE_FORMATS)
            raise ValueError(f'"{name}" is not one of {known}. Give your own archive as path.')
        return name

    @field_validator("encoding")
    @classmethod
    def _check_encoding(cls, name: str | None) -> str | None:
        try:
            "a".encode(name or "utf-8")
        except LookupError:
            raise ValueError(f'"{name}" is no encoding. Try utf-8, cp1252 or utf-16.') from None
        return name

    @field_validator("delimiter")
    @classmethod
    def _check_delimiter(cls, delimiter: str | None) -> str | None:
        if delimiter in ("tab", r"\t"):
            return "\t"
        if delimiter is not None and (len(delimiter) != 1 or delimiter in "\r\n"):
            raise ValueError('A delimiter is one character, such as ";", or the word tab.')
        return delimiter

    @field_validator("label_separator")
    @classmethod
    def _read_escapes(cls, separator: str | None) -> str | None:
        return {r"\n": "\n", r"\t": "\t"}.get(separator or "", separator)

    @field_validator("quote")
    @classmethod
    def _check_quote(cls, quote: str) -> str:
        if quote.lower() in ("", "none"):
            return "none"
        if len(quote) != 1 or quote.isspace():
            raise ValueError("A quote is one visible character, or the word none.")
        return quote

    @model_validator(mode="after")
    def _check_keys_fit_the_format(self) -> Self:
        allowed = _KEYS_OF_FORMAT[self.format] | _COMMON_KEYS
        for key, field in type(self).model_fields.items():
            if key not in allowed and getattr(self, key) != field.default:
                formats = ", ".join(name for name, keys in _KEYS_OF_FORMAT.items() if key in keys)
                raise ValueError(f"{key} does not apply to format {self.format}, only {formats}.")
        for key, names in _FIELDS.get(self.format, {}).items():
            if getattr(self, key) not in (None, *names):
                raise ValueError(f"In format {self.format}, {key} can be {' or '.join(names)}.")
        if self.archive and ARCHIVE_FORMATS[self.archive] != self.format:
            raise ValueError(f"{self.archive} has format {ARCHIVE_FORMATS[self.archive]}.")
        if self.format == "pubmed" and not (self.query or "").strip():
            raise ValueError("Format pubmed needs a query. A saved export has format medline.")
        return self

    @model_validator(mode="after")
    def _check_keys_fit_each_other(self) -> Self:
        rivals = [("path", "archive"), ("labels", "label_columns"), ("headings", "subtree")]
        for one, other in rivals:
            if getattr(self, one) and getattr(self, other):
                raise ValueError(f"Give {one} or {other}, not both.")
        needs = {"package": "path", "date_order": "date"}
        needs |= {"label_separator": "labels"} if self.text else {}  # or it may have usual ones
        for key, needed in needs.items():
            if getattr(self, key) and not getattr(self, needed):
                raise ValueError(f"{key} needs {needed}.")
        if self.subtree and not (self.mesh_tree or self.vocabulary):
            raise ValueError("subtree needs mesh_tree, or MeSH as the vocabulary.")
        if self.depth is not None and not self.subtree:
            raise ValueError("depth needs subtree.")
        if self.delimiter == self.quote:
            raise ValueError("delimiter and quote must differ.")
        label_sources = {name.casefold() for name in (self.labels or "", *self.label_columns)}
        texts = {name.casefold() for name in self.text}
        for column in (*self.text, self.title):
            if column and column.casefold() in label_sources:
                raise ValueError(f'The column "{column}" cannot be both text and labels.')
        if self.group and self.group.casefold() in label_sources:
            raise ValueError(f'The column "{self.group}" cannot be both group and labels.')
        if self.coder_column and self.coder_column.casefold() in label_sources | texts:
            raise ValueError(
                f'The column "{self.coder}" holds the text or the labels, so it cannot be coder.'
            )
        return self


def infer_format(given: dict[str, Any], path: str) -> Format:
    if given.get("query"):
        return "pubmed"
    name = PurePath(str(given.get("archive") or path)).name.lower()
    if name in ARCHIVE_FORMATS:
        return ARCHIVE_FORMATS[name]
    for pattern, file_format in _FORMAT_BY_FILE_NAME.items():
        if re.fullmatch(pattern, name):
            return file_format
    if given.get("headings") or given.get("subtree"):
        return "medline"
    if given.get("text") or given.get("labels") or name.endswith((".txt", ".txt.gz")):
        return "table"
    return "folders" if path else "table"
