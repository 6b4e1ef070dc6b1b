"""Choose the settings that are "auto": the language, and how rare a term may be."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, cast

import numpy as np

from conceptbag.io.storage import PathLike, write_text
from conceptbag.settings.study import RECOGNISED, Language, Preprocessing
from conceptbag.text.language.recognition import language_setting, recognise
from conceptbag.text.language.writing import evenly_spread
from conceptbag.text.terms import Sequences, document_frequencies

if TYPE_CHECKING:
    from conceptbag.corpora.corpus import Corpus

ENOUGH_TO_CHOOSE = 20  # labelled texts

MOST_MIN_DOCUMENTS = 3  # the thesis's
HARMED_SHARE = 1 / 500  # of the texts may lose most of their terms


def choosing_rows(corpus: "Corpus") -> list[int]:
    """The rows that settings are chosen by: labelled documents, but no test documents.

    Where those are very few, the unlabelled ones count too.
    """
    rows = [row for row, split in enumerate(corpus.splits) if split != "test"]
    labelled = [row for row in rows if corpus.labels[row] is not None]
    return labelled if len(labelled) >= ENOUGH_TO_CHOOSE else rows or list(range(len(corpus)))


def choosing_texts(corpus: "Corpus") -> list[str]:
    """A sample of the texts in `choosing_rows`, large enough to tell their language and script."""
    rows = choosing_rows(corpus)
    rows = [rows[place] for place in evenly_spread(len(rows), 10_000)]
    return [f"{corpus.titles[row]}\n{corpus.texts[row][:10_000]}" for row in rows]


def chosen_language(setting: str, texts: list[str]) -> Language:
    return cast(Language, language_setting(recognise(texts)) if setting == RECOGNISED else setting)


def chosen_min_documents(setting: int | str, documents: Sequences) -> int:
    """For "auto", the highest threshold at which nearly every text keeps half of its terms."""
    if not isinstance(setting, str):
        return setting
    has_term = documents.word_counts().sign()
    frequencies, terms = document_frequencies(has_term), has_term.sum(axis=1)
    for least in range(MOST_MIN_DOCUMENTS, 1, -1):
        is_harmed = 2 * (has_term @ (frequencies >= least)) < terms
        if is_harmed.sum() <= HARMED_SHARE * np.count_nonzero(terms):
            return least
    return 1


def save_chosen(path: PathLike, preprocessing: Preprocessing) -> None:
    write_text(path, json.dumps(asdict(preprocessing), indent=2) + "\n")


def load_chosen(path: PathLike) -> Preprocessing:
    """A study's preprocessing, with a value in place of each "auto"."""
    return Preprocessing(**json.loads(Path(path).read_text(encoding="utf-8")))
