"""Tokenise a study's documents (Täckström 2005, §6.3) and count what each step removes."""

from collections import Counter
from dataclasses import replace
from typing import Any

import numpy as np

from conceptbag.corpora.corpus import Corpus
from conceptbag.errors import InputError
from conceptbag.settings.study import Preprocessing
from conceptbag.text import languages
from conceptbag.text.duplicates import text_groups
from conceptbag.text.terms import Sequences, document_frequencies
from conceptbag.text.tokenizer import Tokenizer
from conceptbag.text.tokens import Tokens


def tokenizer_for(preprocessing: Preprocessing, own_stop_words: list[str] | None) -> Tokenizer:
    if own_stop_words is not None:
        stop_words = own_stop_words
    elif preprocessing.stop_list in (False, "none"):
        stop_words = []
    else:
        stop_words = languages.stop_words(preprocessing.language)
    stem_language = preprocessing.language if preprocessing.stemming else "none"
    return Tokenizer(stem_language, stop_words, preprocessing.lowercase)


def tokenize_corpus(
    corpus: Corpus,
    tokenizer: Tokenizer,
    preprocessing: Preprocessing,
    extra_unlabelled: Corpus | None = None,
) -> Tokens:
    """Keep the documents that are long enough. Unlabelled ones serve for pre-building."""
    texts, ids, labels, splits = corpus.full_texts(), corpus.ids, corpus.labels, corpus.splits
    if extra_unlabelled:
        texts, ids = texts + extra_unlabelled.full_texts(), ids + extra_unlabelled.ids
        labels = labels + [None] * len(extra_unlabelled.ids)
        splits = splits + [None] * len(extra_unlabelled.ids)
    words = Sequences.of(map(replace(tokenizer, stem_language="none"), texts))
    groups = text_groups(texts)
    labelled = np.array([document_labels is not None for document_labels in labels], bool)
    long_enough = np.diff(words.offsets) >= preprocessing.min_words
    # An unlabelled copy of a labelled text could bring a test document into the concept vectors.
    copies = ~labelled & np.isin(groups, groups[labelled])
    scored = np.flatnonzero(labelled & long_enough)
    if not labelled.any():
        raise InputError("No document of the corpus has a label. Check its labels setting.")
    if not len(scored):
        raise InputError(
            f"No document is left after preprocessing: all {labelled.sum():,} have fewer than "
            f"{preprocessing.min_words} words besides stop words. Lower preprocessing.min_words."
        )

    stems = words.mapped(tokenizer.stem)
    rows = np.flatnonzero(long_enough & ~copies)
    every_word = replace(tokenizer, stem_language="none", stop_words=[])
    counts = {
        "documents": len(scored),
        "too_short": int((labelled & ~long_enough).sum()),
        "unlabelled": len(rows) - len(scored),
        "unlabelled_dropped": int((~labelled).sum()) - len(rows) + len(scored),
        "duplicates": len(scored) - len(np.unique(groups[scored])),
        "occurrences": sum(len(every_word(texts[row])) for row in scored),
        **_term_counts(words.take(scored), stems.take(scored), preprocessing.min_documents),
    }
    kept_sizes = Counter(label for row in scored for label in labels[row] or ())
    classes = sorted({label for document_labels in labels for label in document_labels or ()})
    return Tokens(
        rows=rows,
        ids=[ids[row] for row in rows],
        labels=[labels[row] for row in rows],
        splits=[splits[row] for row in rows],
        groups=groups[rows],
        sequences=stems.take(rows),
        counts=counts,
        class_sizes={label: kept_sizes[label] for label in classes},
        tokenizer=tokenizer.record(),
    )


def _term_counts(words: Sequences, stems: Sequences, min_documents: int) -> dict[str, Any]:
    """Table 6.1, over all labelled documents. Each fold fits its own vocabulary."""
    counts = stems.word_counts()
    frequent = document_frequencies(counts) >= min_documents
    return {
        "terms_after_stop_list": int(np.count_nonzero(np.bincount(words.ids))),
        "terms_after_stemming": int(np.count_nonzero(np.bincount(stems.ids))),
        "terms_after_threshold": int(frequent.sum()),
        "occurrences_kept": int(frequent[stems.ids].sum()),
    }
