"""A corpus's documents with the decisions that were made on the labelling page."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from conceptbag.corpora.corrections.spellings import text_key
from conceptbag.corpora.decisions.standing import DecisionsByText, Standing, read_stores, renamed
from conceptbag.corpora.document import Document
from conceptbag.corpora.labels.renaming import Renaming
from conceptbag.corpora.raw.reader_input import ReaderInput, and_more

Read = Callable[[ReaderInput], Iterable[Document]]


def with_decisions(
    read: Read, reader_input: ReaderInput, stores: list[Path], renaming: Renaming, known: set[str]
) -> Read:
    """A reader like `read`. The stores are read once, as the page may add to them meanwhile.

    `known` holds the ids of the corpus's vocabulary.
    """
    index = DecisionsByText(renamed(each, renaming.of_correction) for each in read_stores(stores))
    classes, has_splits = {label for each in index.decisions for label in each.labels or ()}, False
    classes |= known
    for document in read(reader_input.unnoted()):
        classes.update(document.labels or ())
        has_splits |= bool(document.split)

    def read_decided(own: ReaderInput) -> Iterator[Document]:
        counts: Counter[str] = Counter()
        for document in read(own):
            found = index.of(document.title, document.text, text_key(document.full_text()))
            answers = [each for each in found if each.labels is not None]
            labels = Standing.after(document.labels, answers).to_learn(classes)
            if answers and document.labels is None and labels is not None:
                split = document.split or ("train" if has_splits else None)
                document = document._replace(split=split, reviewed=document.is_unread)
            counts["open" if labels is None else "taken"] += bool(answers)
            yield document.corrected_to(labels) if answers else document
        for answers in index.unmatched():
            labels = Standing.after(None, answers).to_learn(classes)
            outcome = "gone" if answers[0].id else "open" if labels is None else "taken"
            counts[outcome] += 1
            if outcome == "taken":
                name, split = f"decision:{answers[0].token}", "train" if has_splits else None
                yield Document(name, "", answers[0].text, labels, split, reviewed=True)
        own.remarks.append(_remark(stores, counts["taken"], counts["open"], counts["gone"]))

    return read_decided


def _remark(stores: list[Path], taken: int, left_open: int, gone: int) -> str:
    parts = [f"Decisions from {and_more(stores[0].name, len(stores) - 1)}: {taken:,} read"]
    if left_open:
        parts.append(f"{left_open:,} left unlabelled, since they only rule a class out")
    if gone:
        parts.append(f"{gone:,} kept for texts that are no longer in the corpus")
    return f"{'; '.join(parts)}."
