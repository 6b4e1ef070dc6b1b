"""Read a plan's corpora and describe its studies, without fitting anything."""

from collections import Counter
from collections.abc import Iterator

from conceptbag.corpora.build import load_corpus
from conceptbag.corpora.corpus import Corpus
from conceptbag.corpora.fetch import fetch
from conceptbag.evaluate.feasibility import check_feasible
from conceptbag.evaluate.folds import SCORED, make_folds
from conceptbag.plan.needs import StudySize, estimate_needs
from conceptbag.plan.plan import Plan
from conceptbag.text.duplicates import text_groups
from conceptbag.text.tokenize_corpus import tokenize_corpus, tokenizer_for


def describe_plan(plan: Plan) -> Iterator[str]:
    corpora = {}
    for name, source in plan.sources.items():
        settings = plan.config.corpora[name]
        if not source.path.exists():
            fetch(name, settings, source.path)
        corpora[name] = load_corpus(name, settings, source.path, source.mesh_tree)
        yield f"Corpus {name}, from {source.path}"
        yield from (f"  {line}" for line in _describe_corpus(corpora[name]))
    for name in plan.studies:
        yield f"\nStudy {name}"
        yield from (f"  {line}" for line in _describe_study(plan, name, corpora))


def _describe_corpus(corpus: Corpus) -> Iterator[str]:
    texts = corpus.full_texts()
    labelled = [labels for labels in corpus.labels if labels is not None]
    keys = text_groups(text for text in texts if text.strip())
    sizes = Counter(label for labels in labelled for label in labels)
    spread = sorted(Counter(map(len, labelled)).items())
    yield f"Documents:          {len(corpus):,}"
    yield f"Unlabelled:         {len(corpus) - len(labelled):,}"
    yield f"Empty texts:        {len(texts) - len(keys):,}"
    yield f"Duplicate texts:    {len(keys) - len(set(keys)):,}"
    if labelled:
        shares = ", ".join(f"{documents:,} with {labels}" for labels, documents in spread)
        yield f"Labels a document:  {sizes.total() / len(labelled):.2f} ({shares})"
    yield from corpus.notes
    yield f"Classes:            {len(sizes):,}"
    yield from (f"{size:9,}  {label}" for label, size in sizes.most_common())


def _describe_study(plan: Plan, name: str, corpora: dict[str, Corpus]) -> Iterator[str]:
    study = plan.studies[name]
    tokenizer = tokenizer_for(study.preprocessing, plan.own_stop_words[name])
    extra = corpora[study.prebuild_from] if study.prebuild_from else None
    tokens = tokenize_corpus(corpora[study.corpus], tokenizer, study.preprocessing, extra)
    counts = tokens.counts
    yield (
        f"Documents:          {counts['documents']:,}, after leaving out {counts['too_short']:,} "
        f"with fewer than {study.preprocessing.min_words} words"
    )
    yield f"Terms:              {counts['terms_after_threshold']:,}"
    folds = make_folds(tokens, study.evaluation, study.seed)
    yield f"Classes scored:     {len(folds.scored_classes):,}"
    for label, status in folds.statuses.items():
        if status != SCORED:
            yield f"{tokens.class_sizes[label]:9,}  {label}: {status}"
    check_feasible(
        study.representations, study.learners, len(folds.rows), folds.largest_training_part
    )
    size = StudySize(
        documents=counts["documents"],
        training=folds.largest_training_part,
        unlabelled=counts["unlabelled"],
        terms=counts["terms_after_threshold"],
        occurrences=counts["occurrences_kept"],
        classes=len(folds.scored_classes),
    )
    candidates = len(study.candidates) * len(study.thresholds)
    needs = estimate_needs(plan, name, size)
    yield f"Candidates:         {candidates:,}, on {study.evaluation.fold_count} folds"
    yield f"Jobs:               {needs.jobs:,}"
    yield f"Memory:             about {needs.memory_bytes / 1e9:.1f} GB for the largest job"
    yield f"Disk:               about {needs.disk_bytes / 1e6:,.0f} MB"
