"""Count a corpus's classes while planning, as far as that is cheap, to refuse before any job."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from conceptbag.corpora.raw.files import members
from conceptbag.corpora.raw.reader_input import ReaderInput
from conceptbag.corpora.stream import read_documents
from conceptbag.errors import ConceptbagError
from conceptbag.io import layout
from conceptbag.limits import MAX_DENSE_CLASSES
from conceptbag.plan.plan import Plan

# A look at the labels ends after so many documents or characters, and more for each class found.
_DOCUMENTS, _DOCUMENTS_A_CLASS = 5_000, 50
_CHARACTERS, _CHARACTERS_A_CLASS = 1_000_000, 25_000
_QUICK_TREE_BYTES = 5_000_000  # MeSH's tree file is smaller, and its descriptor XML is larger
_NEW_SHARE_OF_IDS = 0.9
_CHECKED_STAGES = {
    "read_corpus": layout.CORPUS,
    "tokenize_documents": layout.TOKENS,
    "make_folds": layout.FOLDS,
    "check_study": layout.CHECKED,
}

Causes = Callable[[str, dict[str, str]], list[str]]  # why a job must run, by its rule and wildcards


def check_class_counts(plan: Plan, causes: Causes) -> None:
    """Refuse a study with too many classes. Any that this misses is refused with its folds."""
    counts: dict[str, int] = {}
    for name, study in plan.studies.items():
        limit = plan.class_limit(name)
        if not limit.applies or _is_bounded(plan, study.corpus):
            continue
        if all(_is_current(plan, causes, name, rule) for rule in _CHECKED_STAGES):
            continue
        if study.corpus not in counts:
            is_read = _is_current(plan, causes, name, "read_corpus")
            counts[study.corpus] = (_stored_count if is_read else _raw_count)(plan, study.corpus)
        limit.check(counts[study.corpus])


def _is_bounded(plan: Plan, corpus: str) -> bool:
    """Whether the settings alone show that the classes are few."""
    settings = plan.config.corpora[corpus]
    if settings.all_headings or settings.subtree:
        return False
    if listed := settings.headings or settings.label_columns:
        return len(listed) <= MAX_DENSE_CLASSES
    return settings.format in ("newsgroups", "reuters", "ohsumed", "medline", "pubmed")


def _is_current(plan: Plan, causes: Causes, study: str, rule: str) -> bool:
    wildcards = {"study": study, "corpus": plan.studies[study].corpus}
    return Path(layout.fill(_CHECKED_STAGES[rule], **wildcards)).exists() and not causes(
        rule, wildcards
    )


def _stored_count(plan: Plan, corpus: str) -> int:
    import pyarrow.parquet as pq

    classes: set[str] = set()
    path = layout.fill(layout.CORPUS, corpus=corpus)
    with suppress(OSError, ValueError), pq.ParquetFile(path) as file:  # a job will name the damage
        for batch in file.iter_batches(columns=["labels"], use_threads=False):
            classes.update(batch["labels"].flatten().unique().to_pylist())
            if len(classes) > MAX_DENSE_CLASSES:
                break
    return len(classes)


def _raw_count(plan: Plan, corpus: str) -> int:
    """A lower bound on the number of classes. Zero if a quick look finds few."""
    source, settings = plan.sources[corpus], plan.config.corpora[corpus]

    def reader_input() -> ReaderInput:
        return replace(source.reader_input(corpus, settings), is_glance=True)

    try:
        if source.needs_fetch or not _seems_to_have_many(reader_input()):
            return 0
    except (ConceptbagError, OSError):  # the job that reads the corpus will say so
        return 0
    return _confirmed_count(reader_input())


def _seems_to_have_many(reader_input: ReaderInput) -> bool:
    if reader_input.settings.subtree and not _is_wide_subtree(reader_input):
        return False
    classes: set[str] = set()
    characters = 0
    for count, (labels, length) in enumerate(_labels_and_lengths(reader_input)):
        classes.update(labels)
        characters += length
        if len(classes) > MAX_DENSE_CLASSES:
            return True
        if count > _DOCUMENTS + _DOCUMENTS_A_CLASS * len(classes):
            break
        if characters > _CHARACTERS + _CHARACTERS_A_CLASS * len(classes):
            break
    return False


def _is_wide_subtree(reader_input: ReaderInput) -> bool:
    """A narrow MeSH subtree drops most records, so even a few documents take long to find."""
    from conceptbag.corpora.vocabularies.mesh import chosen_classes

    tree = reader_input.mesh_tree or reader_input.vocabulary
    if tree is None or tree.stat().st_size > _QUICK_TREE_BYTES:
        return False
    return len(set().union(*chosen_classes(reader_input).values())) > MAX_DENSE_CLASSES


def _labels_and_lengths(reader_input: ReaderInput) -> Iterator[tuple[list[str], int]]:
    """Each document's labels, and the number of characters that were read to find them."""
    if reader_input.settings.format == "folders":  # whose reader takes in all files at once
        return (([str(name.parent)], 0) for name, _ in members(reader_input))
    return ((each.labels or [], len(each.full_text())) for each in read_documents(reader_input))


def _confirmed_count(reader_input: ReaderInput) -> int:
    """Count again with all of the reader's steps, which may merge, drop or refuse labels."""
    from conceptbag.corpora.build import corpus_documents

    classes: set[str] = set()
    uses = 0
    for document in corpus_documents(reader_input):
        classes.update(document.labels or ())
        uses += len(document.labels or ())
        # Labels that hardly repeat may be ids, which the reader needs more documents to tell.
        if MAX_DENSE_CLASSES < len(classes) < _NEW_SHARE_OF_IDS * uses:
            break
    return len(classes)
