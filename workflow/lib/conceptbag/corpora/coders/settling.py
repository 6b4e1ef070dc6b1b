"""From a row for each coder to a document for each text, with the majority's labels."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, reduce

from conceptbag.corpora.coders import same_text
from conceptbag.corpora.coders.answers import Answers, allow_several_labels, answers_of
from conceptbag.corpora.coders.label_spellings import with_usual_spellings
from conceptbag.corpora.coders.same_text import Rows, has_several_coders
from conceptbag.corpora.coders.votes import Outcome, Votes, majority
from conceptbag.corpora.document import Document, one_line
from conceptbag.corpora.labels.spellings import ERROR_VALUES, typed_key, visible
from conceptbag.corpora.raw.reader_input import ReaderInput
from conceptbag.settings.corpus import NO_CODER

InUse = Callable[[list[str]], list[str] | None]  # the labels that count, or None if none does


def settled(rows: Iterable[Document], own: ReaderInput, in_use: InUse) -> Iterator[Document]:
    """From the first row that has a coder, all are held until the last is read."""
    rows = iter(rows)
    for row in rows:
        if row.coder is None:
            yield row
        else:
            yield from _documents([row, *rows], own, in_use)


def _documents(rows: Rows, own: ReaderInput, in_use: InUse) -> Iterable[Document]:
    stated = own.settings.coder
    if all(row.coder is None or row.coder in own.file_coders for row in rows) and own.file_coders:
        texts = same_text.by_id_and_text(rows)
        if stated == NO_CODER or not same_text.files_disagree(texts):
            return _joined(texts, own) if any(map(has_several_coders, texts)) else rows
        found = "Files that give the same id and text different labels are each read as a coder"
    else:
        texts = same_text.by_text(_with_one_spelling(rows))
        if not (stated or any(map(has_several_coders, texts))):
            texts = same_text.by_id_and_text(rows)
            documents = rows if len(texts) == len(rows) else _voted(texts, own, in_use)
            return (document._replace(votes=None) for document in documents)
        texts = same_text.with_ids_heeded([same_text.on_one_side(each, own) for each in texts])
        texts = [same_text.on_one_side(each, own) for each in texts]  # as edited copies have joined
        found = f"{own.source} says who gave each label, so a text has its coders' majority"
    if not stated:
        own.remarks.append(f"{found}. If that is wrong, set {own.key('coder')} to {NO_CODER}.")
    documents = _voted(texts, own, in_use)
    own.remarks += _remarks([document.votes for document in documents if document.votes])
    return documents


def _with_one_spelling(rows: Iterable[Document]) -> Iterator[Document]:
    """Letter case, spacing and a spreadsheet's 7.0 for 7 make no other coder."""
    first: dict[str, str] = {}

    @cache
    def spelt(coder: str) -> str:
        name = one_line(visible(coder))
        return "" if name in ERROR_VALUES else first.setdefault(typed_key(name), name)

    for row in rows:
        name = row.coder and spelt(row.coder)
        yield row if name == row.coder else row._replace(coder=name)


def _joined(texts: Sequence[Rows], own: ReaderInput) -> Iterator[Document]:
    for rows in texts:
        if has_several_coders(rows):
            merged = "Rows with the id and text of one in an earlier file, merged with it"
            own.count(merged, len(rows) - 1)
            yield reduce(Document.with_labels_of, rows)
        else:
            yield from rows


def _voted(texts: Sequence[Rows], own: ReaderInput, in_use: InUse) -> list[Document]:
    answers = with_usual_spellings(answers_of(texts, own), own)
    if (own.file_coders or own.settings.coder in ("file", "folder")) and own.settings.labels:
        answers = _without_unseen(answers, own)
    answers = [_counting(each, own, in_use) for each in answers]
    by_class, documents = allow_several_labels(answers), []
    for rows, each in zip(texts, answers, strict=True):
        labels, votes = None, None
        if each:
            labels, outcome = majority(list(each.values()), by_class)
            votes = Votes(list(each), list(each.values()), outcome)
        reviewed = bool(each) and all(row.reviewed for row in rows if row.labels is not None)
        document = same_text.as_one(rows, own)
        documents.append(document._replace(labels=labels, reviewed=reviewed, votes=votes))
    return documents


def _without_unseen(texts: list[Answers], own: ReaderInput) -> list[Answers]:
    """doccano's file for a coder has every text, with an empty list for those of the others.

    With one class, an empty list is the only way to say no.
    """
    if len({label for each in texts for labels in each.values() for label in labels}) < 2:
        return texts
    kept = [{coder: labels for coder, labels in each.items() if labels} or each for each in texts]
    unseen = sum(map(len, texts)) - sum(map(len, kept))
    own.count("Empty lists for a text that another file labels, read as skipped", unseen)
    return kept


def _counting(answers: Answers, own: ReaderInput, in_use: InUse) -> Answers:
    """An excluded label is no vote. If most coders gave only those, the others do not decide."""
    usable = ((coder, in_use(labels)) for coder, labels in answers.items())
    kept = {coder: sorted(set(labels)) for coder, labels in usable if labels is not None}
    if 0 < 2 * len(kept) < len(answers):
        own.count("Texts to which most coders gave only excluded labels, read as unlabelled")
        return {}
    return kept


def _remarks(votes: Sequence[Votes]) -> list[str]:
    counts = Counter(each.outcome for each in votes if len(each.coders) > 1)
    if not counts:
        return []
    by_majority = counts[Outcome.MAJORITY] + counts[Outcome.TIED_LABEL]
    remarks = [
        f"Texts with several coders: {counts.total():,}. Agreed by all: "
        f"{counts[Outcome.AGREED]:,}. Settled by the majority: {by_majority:,}. Ties, left out as "
        f"unlabelled: {counts[Outcome.TIE]:,}."
    ]
    if tied := counts[Outcome.TIED_LABEL]:
        remarks.append(
            f"Texts that lose a label since only half of their coders gave it: {tied:,}."
        )
    return remarks
