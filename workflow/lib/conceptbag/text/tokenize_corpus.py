"""Tokenise a study's documents (Täckström 2005, §6.3) and count what each step removes."""

from collections import Counter
from dataclasses import replace
from typing import Any

import numpy as np

from conceptbag.arrays.labels import classes_of
from conceptbag.corpora.corpus import Corpus
from conceptbag.corpora.random_order import picked_texts
from conceptbag.corpora.ties import Ties
from conceptbag.errors import InputError
from conceptbag.settings.study import Preprocessing
from conceptbag.text.chosen_preprocessing import (
    choosing_rows,
    choosing_texts,
    chosen_language,
    chosen_min_documents,
)
from conceptbag.text.chunks import token_reader
from conceptbag.text.grouping.duplicates import text_groups
from conceptbag.text.language import stemming
from conceptbag.text.masking import NUMBER
from conceptbag.text.terms import Sequences, document_frequencies
from conceptbag.text.tokenizer import Tokenizer
from conceptbag.text.tokens import Tokens


def tokenizer_for(preprocessing: Preprocessing, own_stop_words: list[str] | None) -> Tokenizer:
    if own_stop_words is not None:
        stop_words = own_stop_words
    elif preprocessing.stop_list in (False, "none"):
        stop_words = []
    else:
        stop_words = stemming.stop_words(preprocessing.language)
    stem_language = preprocessing.language if preprocessing.stemming else "none"
    return Tokenizer(stem_language, stop_words, preprocessing.lowercase, mask=preprocessing.mask)


def too_short_reason(min_words: int) -> str:
    """Completes "These documents have ..."."""
    if min_words == 1:
        return 'only numbers, signs or stop words such as "the"'
    return f'fewer than {min_words} words besides numbers and stop words such as "the"'


def tokenize_corpus(
    corpus: Corpus,
    preprocessing: Preprocessing,
    own_stop_words: list[str] | None = None,
    extra_unlabelled: Corpus | None = None,
) -> tuple[Tokens, Preprocessing]:
    """The documents that are long enough, and the settings with a value for each "auto".

    Unlabelled documents serve for pre-building.
    """
    language = chosen_language(preprocessing.language, choosing_texts(corpus))
    preprocessing = replace(preprocessing, language=language)
    tokenizer = tokenizer_for(preprocessing, own_stop_words)
    texts, ids, labels, splits = corpus.full_texts(), corpus.ids, corpus.labels, corpus.splits
    if extra_unlabelled:
        texts, ids = texts + extra_unlabelled.full_texts(), ids + extra_unlabelled.ids
        labels = labels + [None] * len(extra_unlabelled.ids)
        splits = splits + extra_unlabelled.splits
    tokens = token_reader(tokenizer)(texts)
    stems = tokens.mapped(lambda token: token.term)
    groups = text_groups(texts, tokenizer, np.array([split != "test" for split in splits]))
    labelled = np.array([document_labels is not None for document_labels in labels], bool)
    long_enough = np.diff(stems.offsets) >= preprocessing.min_words
    # An unlabelled copy of a labelled text could bring a test document into the concept vectors.
    copies = ~labelled & np.isin(groups, groups[labelled])
    scored = np.flatnonzero(labelled & long_enough)
    if not any(token.word[0].isalpha() and token.word != NUMBER for token in tokens.words):
        raise InputError(
            f"No document is left: all {len(corpus):,} texts are digits or signs alone, "
            "or empty, and a study learns from words. Check that text names the right column."
        )
    if labelled.any() and not len(scored):
        raise InputError(
            f"No document is left: all {labelled.sum():,} have "
            f"{too_short_reason(preprocessing.min_words)}. Lower preprocessing.min_words."
        )

    choosing = stems.take(np.intersect1d(np.flatnonzero(long_enough), choosing_rows(corpus)))
    min_documents = chosen_min_documents(preprocessing.min_documents, choosing)
    rows = np.flatnonzero(long_enough & ~copies)
    counts = {
        "documents": len(scored),
        "too_short": int((labelled & ~long_enough).sum()),
        "unlabelled": len(rows) - len(scored),
        "unlabelled_dropped": int((~labelled).sum()) - len(rows) + len(scored),
        "duplicates": len(scored) - len(np.unique(groups[scored])),
        **_term_counts(tokens.take(scored), stems.take(scored), min_documents),
    }
    more = len(texts) - len(corpus)
    kept_sizes = Counter(label for row in scored for label in labels[row] or ())
    kept = Tokens(
        rows=rows,
        ids=[ids[row] for row in rows],
        labels=[labels[row] for row in rows],
        splits=[splits[row] for row in rows],
        groups=groups[rows],
        sequences=stems.take(rows),
        counts=counts,
        class_sizes={label: kept_sizes[label] for label in classes_of(labels)},
        tokenizer=tokenizer.record(),
        ties=Ties.of(corpus.groups, corpus.dates, picked_texts(corpus), more).take(rows),
    )
    return kept, replace(preprocessing, min_documents=min_documents)


def _term_counts(tokens: Sequences, stems: Sequences, min_documents: int) -> dict[str, Any]:
    """The counts of the thesis's Table 6.1, over all labelled documents."""
    frequent = document_frequencies(stems.word_counts()) >= min_documents
    uses = np.bincount(tokens.ids, minlength=len(tokens.words))
    return {
        "occurrences": int(uses[[token.word[0].isalpha() for token in tokens.words]].sum()),
        "terms_after_stop_list": int(np.count_nonzero(uses[[bool(t.term) for t in tokens.words]])),
        "terms_after_stemming": int(np.count_nonzero(np.bincount(stems.ids))),
        "terms_after_threshold": int(frequent.sum()),
        "occurrences_kept": int(frequent[stems.ids].sum()),
    }
