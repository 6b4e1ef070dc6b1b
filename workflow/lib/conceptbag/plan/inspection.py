"""Read a plan's corpora and describe its studies, without fitting anything."""

from collections import Counter
from collections.abc import Iterator, Mapping

from conceptbag.arrays.labels import classes_of
from conceptbag.corpora.build import load_corpus
from conceptbag.corpora.corpus import Corpus
from conceptbag.corpora.fetch.download import fetch
from conceptbag.corpora.raw.reader_input import listing
from conceptbag.corpora.stream import file_documents
from conceptbag.corpora.vocabularies.reading import read_vocabulary
from conceptbag.corpora.wordless import wordless_remarks
from conceptbag.evaluate.advice.warnings import group_warnings, repeated_test_texts
from conceptbag.evaluate.study.tables import thresholds_to_score
from conceptbag.learn.rules.label_bounds import label_bounds
from conceptbag.plan.plan import Plan
from conceptbag.plan.sizes import FoldSize
from conceptbag.plan.stages.files import Files
from conceptbag.plan.stages.labelled import cut_files, files_to_label, part_paths
from conceptbag.plan.stages.tables import TABLES
from conceptbag.report.words.wording import counted
from conceptbag.represent.own_vectors import read_own_vectors
from conceptbag.represent.word_vectors import find_word_vectors
from conceptbag.splitting.folds import TOO_FEW, TOO_FEW_NEGATIVES, make_folds
from conceptbag.splitting.related import related_in_study
from conceptbag.text.chosen_preprocessing import choosing_texts, chosen_language
from conceptbag.text.spellings import study_spellings
from conceptbag.text.tokenize_corpus import tokenize_corpus, too_short_reason
from conceptbag.text.tokens import Tokens

# Tokens, folds, the check, the fold "all", what to label, the paper, the report and `all`.
_JOBS_A_STUDY = 8
_ALL_LISTED = 300  # classes
_MOST_LISTED, _MOST_UNSCORED = 20, 5  # of more


def describe_plan(plan: Plan) -> Iterator[str]:
    corpora, names = {}, {}
    plan.check_own_learners()
    for name, source in plan.sources.items():
        settings = plan.config.corpora[name]
        if source.needs_fetch:
            fetch(name, settings, source.paths[0])
        if not any(name in study.corpora for study in plan.studies.values()):
            continue  # it is only labelled, and may be far too large to read here
        corpus = load_corpus(name, settings, source)
        corpora[name], names[name] = corpus, _class_names(plan, name, corpus)
        yield f"Corpus {name}, from {listing(map(str, source.paths))}"
        yield from (f"  {line}" for line in _describe_corpus(corpus, names[name]))
    for name, study in plan.studies.items():
        yield f"\nStudy {name}"
        lines = _describe_study(plan, name, corpora, names[study.corpus])
        yield from (f"  {line}" for line in lines)


def _class_names(plan: Plan, name: str, corpus: Corpus) -> dict[str, str]:
    """In the language of the first study of the corpus."""
    path = plan.sources[name].vocabulary
    studies = (study for study in plan.studies.values() if study.corpus == name)
    if path is None or (study := next(studies, None)) is None:
        return {}
    language = chosen_language(study.preprocessing.language, choosing_texts(corpus))
    vocabulary = read_vocabulary(path, language)
    return dict(zip(vocabulary.ids, vocabulary.names, strict=True))


def _class_lines(
    sizes: Mapping[str, int], names: Mapping[str, str], most: int | None, note: str = ""
) -> Iterator[str]:
    """The largest classes first."""
    for label, size in Counter(sizes).most_common(most):
        name = names.get(label, label)
        yield f"{size:9,}  {label}{'' if name == label else f' ({name})'}{note}"
    if most and len(sizes) > most:
        yield f"{'':9}  and {len(sizes) - most:,} more{note}"


def _describe_corpus(corpus: Corpus, names: Mapping[str, str]) -> Iterator[str]:
    texts = corpus.full_texts()
    labelled = [labels for labels in corpus.labels if labels is not None]
    keys = [" ".join(text.casefold().split()) for text in texts if text.strip()]
    sizes = Counter(label for labels in labelled for label in labels)
    spread = sorted(Counter(map(len, labelled)).items())
    yield f"Documents:          {len(corpus):,}"
    yield f"Unlabelled:         {len(corpus) - len(labelled):,}"
    yield f"Empty texts:        {len(texts) - len(keys):,}"
    yield f"Duplicate texts:    {len(keys) - len(set(keys)):,}"
    if corpus.groups:
        yield f"Groups:             {len(set(corpus.groups) - {None}):,}"
    if dates := list(filter(None, corpus.dates or ())):
        yield f"Dates:              {min(dates)[:10]} to {max(dates)[:10]}"
    if labelled:
        shares = ", ".join(f"{documents:,} with {labels}" for labels, documents in spread)
        yield f"Labels a document:  {sizes.total() / len(labelled):.2f} ({shares})"
    yield from corpus.notes
    yield from wordless_remarks(corpus)
    yield f"Classes:            {len(sizes):,}"
    if names:
        unused = len(names.keys() - sizes)
        yield f"In the vocabulary:  {len(names):,}, of which {unused:,} have no document"
    yield from _class_lines(sizes, names, _MOST_LISTED if len(sizes) > _ALL_LISTED else None)


def _describe_study(
    plan: Plan, name: str, corpora: dict[str, Corpus], names: Mapping[str, str]
) -> Iterator[str]:
    study = plan.studies[name]
    plan.class_limit(name).check(len(classes_of(corpora[study.corpus].labels)))
    extra = corpora[study.prebuild_from] if study.prebuild_from else None
    tokens, chosen = tokenize_corpus(
        corpora[study.corpus], study.preprocessing, plan.own_stop_words[name], extra
    )
    counts = tokens.counts
    yield f"Documents:          {counts['documents']:,}"
    yield f"Language:           {chosen.language}"
    if counts["too_short"]:
        yield (
            f"Left out:           {counts['too_short']:,} with "
            f"{too_short_reason(study.preprocessing.min_words)}. To keep them, set "
            "preprocessing.min_words to 0."
        )
    yield f"Repeats:            {counts['duplicates']:,} have the same terms as another"
    if counts["unlabelled"] or counts["unlabelled_dropped"]:
        yield (
            f"Unlabelled texts:   {len(tokens.unlabelled):,}, after leaving out any that are too "
            "short, are marked test or repeat a labelled one"
        )
    yield f"Terms:              {counts['terms_after_threshold']:,}"
    yield from _describe_word_vectors(plan, name, corpora, tokens)
    related = related_in_study(corpora[study.corpus], tokens, study.evaluation)
    folds = make_folds(tokens, study.evaluation, study.seed, related, bool(names))
    if len(found := folds.related_sizes):
        yield f"Related texts:      {found.sum():,}, in {len(found):,} groups such as threads"
    for path in plan.own_vectors(name).values():
        vectors, unused = read_own_vectors(path, corpora[study.corpus].ids, folds.ids)
        others = f"; {unused:,} are of no document here" * bool(unused)
        yield f"Own vectors:        {vectors.shape[1]:,} dimensions, from {path}{others}"
    if not study.is_scored:
        yield "Scores:             none, for too few labels. It fits the automatic model."
        return
    yield f"Classes scored:     {len(folds.scored_classes):,}"
    most = _MOST_UNSCORED if len(folds.statuses) > _ALL_LISTED else None
    for status in (TOO_FEW, TOO_FEW_NEGATIVES):
        sizes = {c: tokens.class_sizes[c] for c, own in folds.statuses.items() if own == status}
        yield from _class_lines(sizes, names, most, f": {status}")
    yield from (
        f"Warning: {warning}" for warning in (*repeated_test_texts(folds), *group_warnings(folds))
    )
    size = FoldSize(*folds.size._replace(inner_folds=study.evaluation.inner_folds))
    size.check_limits(study.representations, study.learners)
    thresholds = thresholds_to_score(
        study.thresholds, study.candidates, label_bounds(folds.label_matrix).gives_one
    )
    candidates = len(study.candidates) * len(thresholds)
    memory, disk = _needs(plan, name, size)
    yield f"Candidates:         {candidates:,}, on {study.evaluation.fold_count} folds"
    if study.compare:
        yield f"Pairs to compare:   {len(study.pairs):,}"
    for corpus in dict.fromkeys(study.predict):
        yield f"To label:           {_describe_files(plan, name, corpus)}"
    yield f"Jobs:               {_job_count(plan, name):,}"
    yield f"Memory:             about {memory / 1e9:.1f} GB for the largest job"
    yield f"Disk:               about {disk / 1e6:,.0f} MB"


def _describe_files(plan: Plan, study: str, corpus: str) -> str:
    """The first text is read, so that a mistyped column is told before any model is fitted."""
    files = list(files_to_label(plan, corpus).values())
    next(file_documents(corpus, plan.config.corpora[corpus], files[0], []), None)
    megabytes = sum(file.size() for file in files) / 1e6
    parts = counted(len(part_paths(plan, study, corpus)), "part")
    return f"{corpus}, {megabytes:,.1f} MB in {counted(len(files), 'file')}, into {parts}"


def _describe_word_vectors(
    plan: Plan, name: str, corpora: dict[str, Corpus], tokens: Tokens
) -> Iterator[str]:
    """An encoder has a vector for any word, so it need not be fetched."""
    study = plan.studies[name]
    own = [corpora[corpus] for corpus in study.corpora]
    for source in plan.word_sources(name).values():
        if not source.file:
            yield f"Word vectors:       from the encoder {source.model}"
            continue
        least = study.preprocessing.lowest_min_documents
        spellings = study_spellings(own, tokens, least, source.prebuild)
        found = find_word_vectors(spellings, source.model)
        yield (
            f"Word vectors:       {found.vectors.shape[1]:,} dimensions, for "
            f"{len(set(found.terms)):,} terms, from {source.model}"
        )
        if found.missing_note:
            yield f"Warning: {found.missing_note}"


def _needs(plan: Plan, name: str, size: FoldSize) -> tuple[float, float]:
    """The bytes that a study's largest job declares, and its bytes on disk."""
    study = plan.studies[name]
    auto_memory = FoldSize(*size._replace(training=size.documents)).auto_memory
    memory = [size.table_memory, auto_memory * bool(study.auto)]
    memory += [size.candidate_memory(r, study.learners) for r in study.swept]
    shared = {need.key: r.footprint(size).shared_bytes for r in study.swept for need in r.needs}
    a_fold = size.parts_bytes + sum(shared.values()) + size.auto_model_bytes * bool(study.auto)
    for r in study.swept:
        a_fold += r.footprint(size).features_bytes
        a_fold += max(size.model_bytes(r, learner) for learner in study.learners)
    disk = study.evaluation.fold_count * a_fold + size.scores_bytes * len(study.candidates)
    return max(memory), disk + size.parts_bytes + 2 * size.auto_model_bytes * bool(study.auto)


def _job_count(plan: Plan, name: str) -> int:
    """Count jobs by the files that they make, since Snakemake is slow to plan a large study."""
    study, files = plan.studies[name], Files(plan)
    made: set[str] = set()  # a file of each job
    for table in TABLES.values():
        if view := table.view(study):
            made.update(files.of_study(name, table.outputs[0], view=view))
            made.update(files.of_folds(name, view))
    saving = 2 * bool(study.auto) + len(plan.auto_embeddings(name))
    for parts in (part_paths(plan, name, corpus) for corpus in study.predict):
        made.update(parts, cut_files(parts))
    return _JOBS_A_STUDY + len(made) + saving
