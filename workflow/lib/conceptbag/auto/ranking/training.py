"""Fit the ranking model: its members on inner folds, the networks on those, then the members."""

from collections.abc import Collection, Iterator, Sequence
from concurrent.futures import Executor, ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial

import numpy as np
from scipy.sparse import vstack
from threadpoolctl import threadpool_limits

from conceptbag.arrays.matrices import Floats, Integers, Matrix, check_dense_size
from conceptbag.arrays.shortlists import values_at, with_values
from conceptbag.artifacts import Record
from conceptbag.auto.pool.pool import open_pool, unused_note
from conceptbag.auto.pool.selection import Unlabelled
from conceptbag.auto.pool.trial import compare_shortlists
from conceptbag.auto.ranking.classes import Classes
from conceptbag.auto.ranking.evidence import gather_evidence
from conceptbag.auto.ranking.examples import Examples, TrainingTexts
from conceptbag.auto.ranking.inner_folds import inner_folds
from conceptbag.auto.ranking.members import MEMBERS, SELF_TRAINED, Case
from conceptbag.auto.ranking.names import fit_names
from conceptbag.auto.ranking.networks import Judged, fit_networks
from conceptbag.auto.ranking.ranker import TEXTS_AT_ONCE, Ranker, as_probabilities
from conceptbag.auto.ranking.self_trained import MOST_CLASSES, SelfTrained
from conceptbag.auto.ranking.spaces import Space, fit_spaces
from conceptbag.auto.ranking.texts import Texts
from conceptbag.auto.views import Parts, some_parts, words_to_learn
from conceptbag.corpora.ties import NO_TIES, Ties
from conceptbag.io.progress import progress
from conceptbag.learn.rules.label_bounds import label_bounds
from conceptbag.represent.encoder import Encoder, lasting_name
from conceptbag.text.chunks import ChunkReader
from conceptbag.text.tokenizer import Tokenizer

_NAMES_A_TEXT = 60


@dataclass(frozen=True)
class HeldOutShortlists:
    rows: Integers  # which of the training documents
    probabilities: Matrix  # from networks that did not learn them, where that matters
    notes: list[str]  # what became of any unlabelled texts


def fit_ranker(
    texts: Sequence[str],
    labels: Matrix,
    names: Sequence[Sequence[str]],
    broader: Matrix,
    *,
    unlabelled: Unlabelled | None = None,
    weights: Floats | None = None,
    language: str = "english",
    encoder: str | None = None,
    encoder_spec: Record | None = None,
    embeddings: Floats | None = None,
    threads: int = 1,
    seed: int = 0,
    without: Collection[str] = (),
    ties: Ties = NO_TIES,
) -> tuple[Ranker, HeldOutShortlists]:
    """`labels` is sparse, texts by classes. `names` has each class's own, and then its synonyms.

    `without` leaves members out, to measure what they add.
    """
    tokenizer = Tokenizer.for_language(language)
    read_tokens = ChunkReader(tokenizer.tokens)
    parts = words_to_learn(texts, read_tokens)
    name_embeddings, embed = None, None
    if encoder:
        encode = Encoder(encoder, encoder_spec)
        encoder_spec, embed = encode.spec, partial(encode, threads=threads)
        check_dense_size(2 * len(names), embed([""]).shape[1], "Leave the encoder out.")
        name_embeddings = embed([own[0] for own in names])
        embeddings = embed(texts) if embeddings is None else embeddings
    classes = Classes(fit_names(names, parts, read_tokens), broader, name_embeddings)
    spaces, rows = zip(*fit_spaces(texts, parts, tokenizer), strict=True)
    folds = inner_folds(labels, seed, ties)
    exclusive = label_bounds(labels).gives_one
    # One BLAS thread, so that sums are made in one order whatever the number of cores.
    with threadpool_limits(1), ThreadPoolExecutor(threads) as workers:
        pool, taught = None, int(np.count_nonzero(labels.sum(axis=0)))
        if unlabelled and len(unlabelled.texts) and taught <= MOST_CLASSES:
            pool = open_pool(unlabelled, texts, parts, taught, read_tokens, embeddings, embed, seed)

        def self_trained(used: Integers) -> SelfTrained | None:
            is_used = np.isin(np.arange(len(texts)), used)
            return SelfTrained.fit(pool.members, labels, is_used) if pool and pool.members else None

        lacking = {"hierarchy": not broader.nnz, "encoder": not encoder}
        lacking[SELF_TRAINED] = not (pool and pool.members)
        members = [m for m in MEMBERS if not lacking.get(m) and m not in without]
        training = _training_texts(parts, spaces, list(rows), labels, classes, embeddings)
        counts = np.ones(len(texts), np.float32) if weights is None else weights.astype(np.float32)
        judged: list[Judged] = []
        for used, held_out in progress(folds, "Fitting members"):
            examples = Examples.fit(training.take(used), workers, seed)
            judged += _judge(
                parts,
                training,
                counts,
                held_out,
                examples,
                self_trained(used),
                classes,
                members,
                workers,
            )
        del parts, examples
        held_out = np.concatenate([fold.held_out for fold in folds])
        fit = partial(
            fit_networks, classes=classes, sizes=labels.sum(axis=0), pool=workers, seed=seed
        )
        fitted, trial = fit(judged, members=members), None
        if SELF_TRAINED in members:
            others = [member for member in members if member != SELF_TRAINED]
            plain = fit([batch.without(SELF_TRAINED) for batch in judged], members=others)
            trial = compare_shortlists(plain.log_odds, fitted.log_odds, labels[held_out])
            fitted, members = (fitted, members) if trial.share else (plain, others)
        del judged
        examples = Examples.fit(training, workers, seed)
        last = self_trained(np.arange(len(texts))) if SELF_TRAINED in members else None
    ranker = Ranker(
        tokenizer,
        list(spaces),
        classes,
        examples,
        members,
        fitted.common,
        fitted.networks,
        fitted.shares,
        exclusive,
        encoder and lasting_name(encoder),
        encoder_spec,
        last,
    )
    notes = [pool.note(trial)] if pool else []
    if unlabelled and len(unlabelled.texts) and not pool:
        why = f"over {MOST_CLASSES:,} classes have examples, too many for self-training"
        notes = [unused_note(len(unlabelled.texts), why)]
    order = np.argsort(held_out)
    fair = as_probabilities(fitted.log_odds[order], exclusive)
    return ranker, HeldOutShortlists(held_out[order], fair, notes)


def _in_batches(rows: Integers) -> Iterator[Integers]:
    return (rows[start : start + TEXTS_AT_ONCE] for start in range(0, len(rows), TEXTS_AT_ONCE))


def _training_texts(
    parts: Parts,
    spaces: Sequence[Space],
    rows: list[Matrix],
    labels: Matrix,
    classes: Classes,
    embeddings: Floats | None,
) -> TrainingTexts:
    stems, characters = classes.names["stems"], classes.names["characters"]

    def of_batch(chosen: Integers) -> tuple[Matrix, ...]:
        batch, own = some_parts(parts, chosen), labels[chosen]
        in_text, in_title = (stems.frequencies(batch, place).sign() for place in ("", "title "))
        spelt = with_values(own, characters.held(characters.frequencies(batch).sign(), own))
        return in_text, in_title, stems.held_whole(in_text, _NAMES_A_TEXT), spelt

    batches = map(of_batch, _in_batches(np.arange(labels.shape[0])))
    *in_texts, named, spelt = map(partial(vstack, format="csr"), zip(*batches, strict=True))
    by_relevance = [not space.is_typed for space in spaces]  # rf does short n-grams harm
    return TrainingTexts(labels, rows, in_texts, named, spelt, embeddings, by_relevance)


def _judge(
    parts: Parts,
    training: TrainingTexts,
    weights: Floats,
    held_out: Integers,
    examples: Examples,
    self_trained: SelfTrained | None,
    classes: Classes,
    members: list[str],
    workers: Executor,
) -> list[Judged]:
    """The members' evidence on documents that they have not seen."""

    def judge(chosen: Integers) -> Judged:
        own = training.take(chosen)
        texts = Texts.of(
            some_parts(parts, chosen), own.rows, classes.names, own.embeddings, self_trained
        )
        evidence = gather_evidence(Case(texts, examples, classes), members)
        truth = values_at(own.labels, evidence.pairs)
        return Judged(evidence, truth, examples.follows, weights[chosen])

    return list(workers.map(judge, _in_batches(held_out)))
