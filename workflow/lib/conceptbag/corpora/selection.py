"""Keeping part of a corpus: its single-label documents, or a draw from each class."""

import hashlib
from collections import Counter
from collections.abc import Iterable, Iterator

from conceptbag.corpora.document import Document, one_line
from conceptbag.corpora.raw.reader_input import ReaderInput, listing
from conceptbag.settings.corpus import SampleSettings


def selected(documents: Iterable[Document], reader_input: ReaderInput) -> Iterable[Document]:
    settings = reader_input.settings
    if settings.single_label or settings.sample:
        documents = _single_label(documents, reader_input)
    return _sample(list(documents), settings.sample, reader_input) if settings.sample else documents


def _single_label(documents: Iterable[Document], reader_input: ReaderInput) -> Iterator[Document]:
    for document in documents:
        if document.labels is None or len(set(document.labels)) == 1:
            yield document
        else:
            reader_input.count("Documents dropped for not having exactly one label")


def _sample(
    documents: list[Document], sample: SampleSettings, reader_input: ReaderInput
) -> list[Document]:
    """Draw by a hash of the text, so that no library's generator or file order has a say."""
    keys = [
        hashlib.sha256(f"{sample.seed} {one_line(each.text)}".encode()).digest()
        for each in documents
    ]
    kept = {row: each for row, each in enumerate(documents) if each.labels is None}
    labelled: Counter[str] = Counter()
    unlabelled: Counter[str] = Counter()
    seen = set()
    for row in sorted(range(len(documents)), key=keys.__getitem__):
        document = documents[row]
        if not document.labels:
            continue
        label = document.labels[0]
        if keys[row] in seen or not document.text:
            reader_input.count("Empty or repeated texts left out of the sample")
        elif labelled[label] < sample.per_class:
            labelled[label] += 1
            kept[row] = document
        elif unlabelled[label] < sample.unlabelled_per_class and document.split != "test":
            unlabelled[label] += 1
            kept[row] = document._replace(labels=None, split=None)
        else:
            reader_input.count("Documents not drawn for the sample")
        seen.add(keys[row])
    wanted = sample.per_class + sample.unlabelled_per_class
    drawn = sorted((labelled + unlabelled).items())
    if short := [f"{label} ({size})" for label, size in drawn if size < wanted]:
        reader_input.remarks.append(
            f"Classes with fewer than the {wanted:,} documents asked for: {listing(short, '; ')}."
        )
    if any(each.votes for each in documents):  # its share of ties is not the corpus's
        reader_input.remarks.append("The coders' agreement is not measured on a sample.")
    return [kept[row]._replace(votes=None) for row in sorted(kept)]
