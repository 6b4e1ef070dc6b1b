"""Texts of digits or signs alone, in which a study finds no terms."""

import re
from pathlib import Path

from conceptbag.corpora.corpus import Corpus
from conceptbag.corpora.document import one_line
from conceptbag.corpora.raw.reader_input import shortened
from conceptbag.errors import InputError

_LETTER = re.compile(r"[^\W\d_]")


def wordless_remarks(corpus: Corpus) -> list[str]:
    texts = list(filter(None, _wordless(corpus)))
    if not texts:
        return []
    return [
        f'Labelled texts of digits or signs alone, such as "{shortened(texts[0])}": '
        f"{len(texts):,}. They have no words, so only the automatic model can learn from them."
    ]


def check_has_words(corpus: Corpus, file: Path) -> None:
    texts = _wordless(corpus)
    if texts and len(texts) == len(corpus) - corpus.labels.count(None):
        example = shortened(next(filter(None, texts), ""))
        fault = f'digits or signs alone, such as "{example}"' if example else "empty"
        raise InputError(
            f"The labelled texts of {file.name} are {fault}, and a study learns from words. Check "
            f"--text.{' If the numbers are the texts, use conceptbag train.' * bool(example)}"
        )


def _wordless(corpus: Corpus) -> list[str]:
    return [
        one_line(f"{title} {text}")
        for title, text, labels in zip(corpus.titles, corpus.texts, corpus.labels, strict=True)
        if labels is not None and not (_LETTER.search(text) or _LETTER.search(title))
    ]
