"""Fit the ranking model: its members on inner folds, the networks on those, then the members."""

from collections.abc import Collection, Iterator, Sequence
from functools import partial

import numpy as np
from scipy.sparse import vstack

from conceptbag.arrays.matrices import (
    Booleans,
    Floats,
    Integers,
    Matrix,
    check_dense_size,
    with_values,
)
from conceptbag.arrays.shortlists import values_at
from conceptbag.auto.inner_folds import folds_for_ranking
from conceptbag.auto.parts import Parts, some_parts, words_to_learn
from conceptbag.auto.pool.pool import open_pool, unused_note
from conceptbag.auto.ranking.beam import Beam
from conceptbag.auto.ranking.class_terms import CLASS_TERMS, MOST_WITH_TERMS
from conceptbag.auto.ranking.classes import Classes
from conceptbag.auto.ranking.evidence import gather_evidence
from conceptbag.auto.ranking.examples import Examples, TrainingMatrices
from conceptbag.auto.ranking.members import MEMBERS, SELF_TRAINED, Case
from conceptbag.auto.ranking.names import fit_names
from conceptbag.auto.ranking.networks import Judged, fit_networks
from conceptbag.auto.ranking.ranker import TEXTS_AT_ONCE, Ranker, as_probabilities
from conceptbag.auto.ranking.self_trained import (
    MOST_CLASSES,
    SelfTrained,
    compare_shortlists,
    taught_classes,
)
from conceptbag.auto.ranking.spaces import Space, fit_spaces
from conceptbag.auto.ranking.texts import Texts
from conceptbag.auto.training_set import FittedScorer, TrainingSet
from conceptbag.io.progress import progress

_NAMES_A_TEXT = 60


def fit_ranker(
    training: TrainingSet,
    names: Sequence[Sequence[str]],
    broader: Matrix,
    without: Collection[str] = (),
) -> FittedScorer:
    """`names` has each class's name and then its synonyms, and `broader` marks its parents.

    `without` leaves members out, to measure what they add.
    """
    labels, workers, seed = training.labels, training.workers, training.seed
    parts, name_embeddings = words_to_learn(training.texts, training.read_tokens), None
    if encoding := training.encoding:
        check_dense_size(2 * len(names), encoding.embeddings.shape[1], "Leave the encoder out.")
        name_embeddings = encoding.embed([own[0] for own in names])
    classes = Classes.of(fit_names(names, parts, training.read_tokens), broader, name_embeddings)
    spaces, rows = zip(*fit_spaces(training.texts, parts, training.tokenizer), strict=True)
    unlabelled, taught = len(training.unlabelled.texts), int(np.count_nonzero(labels.sum(axis=0)))
    in_pool = [names[column] for column in taught_classes(labels).tolist()]
    pool = open_pool(training, parts, in_pool) if unlabelled and taught <= MOST_CLASSES else None
    lacking = {"hierarchy": not broader.nnz, "encoder": not encoding}
    lacking[CLASS_TERMS] = taught > MOST_WITH_TERMS
    lacking[SELF_TRAINED] = not (pool and pool.members)
    members = [name for name in MEMBERS if not lacking.get(name) and name not in without]
    matrices = _matrices(parts, spaces, list(rows), labels, classes, training.embeddings)
    fit_examples = partial(
        Examples.fit, broader=broader, members=members, workers=workers, seed=seed
    )
    beam = Beam()

    def self_trained(used: Booleans) -> SelfTrained | None:
        return SelfTrained.fit(pool.members, labels, used) if pool and pool.members else None

    def judge_fold(parts: Parts, used: Booleans, held_out: Booleans) -> Iterator[Judged]:
        """The members' evidence on the held-out texts, in batches."""
        examples = fit_examples(matrices.take(np.flatnonzero(used)))
        from_pool = self_trained(used)

        def judge(chosen: Integers) -> Judged:
            own, own_parts = matrices.take(chosen), some_parts(parts, chosen)
            texts = Texts.of(own_parts, own.rows, classes.names, own.embeddings, from_pool)
            case = Case(texts, examples, classes, beam.budget)
            evidence = gather_evidence(case, members).halved()
            truth, weights = values_at(own.labels, evidence.pairs), training.weights[chosen]
            return Judged(evidence, truth, examples.follows, weights.astype(np.float32))

        return workers.map(judge, _in_batches(np.flatnonzero(held_out)))

    folds, judged = folds_for_ranking(labels, training.ties, seed), list[Judged]()
    for fold in progress(folds, "Fitting members"):
        judged += judge_fold(parts, *fold)
    del parts
    held_out = np.concatenate([np.flatnonzero(own) for _, own in folds])
    sizes = labels.sum(axis=0)
    fit = partial(fit_networks, classes=classes, sizes=sizes, beam=beam, workers=workers, seed=seed)
    fitted, trial = fit(judged, members=members), None
    if SELF_TRAINED in members:
        others = [member for member in members if member != SELF_TRAINED]
        plain = fit([batch.without(SELF_TRAINED) for batch in judged], members=others)
        trial = compare_shortlists(plain.log_odds, fitted.log_odds, labels[held_out])
        fitted, members = (fitted, members) if trial.share else (plain, others)
    del judged
    every = np.ones(labels.shape[0], bool)
    ranker = Ranker(
        spaces=list(spaces),
        classes=classes,
        examples=fit_examples(matrices),
        members=members,
        common=fitted.common,
        networks=fitted.networks,
        shares=fitted.shares,
        exclusive=training.exclusive,
        self_trained=self_trained(every) if SELF_TRAINED in members else None,
        beam=beam,
        second_share=fitted.second_share,
        **training.scorer_fields(),
    )
    notes = [pool.note(trial)] if pool else []
    if unlabelled and not pool:
        why = f"over {MOST_CLASSES:,} classes have examples, too many for self-training"
        notes = [unused_note(unlabelled, why)]
    order = np.argsort(held_out)
    probabilities = as_probabilities(fitted.log_odds[order], training.exclusive)
    return FittedScorer(ranker, held_out[order], probabilities, notes)


def _in_batches(rows: Integers) -> Iterator[Integers]:
    return (rows[start : start + TEXTS_AT_ONCE] for start in range(0, len(rows), TEXTS_AT_ONCE))


def _matrices(
    parts: Parts,
    spaces: Sequence[Space],
    rows: list[Matrix],
    labels: Matrix,
    classes: Classes,
    embeddings: Floats | None,
) -> TrainingMatrices:
    stems, characters = classes.names["stems"], classes.names["characters"]

    def of_batch(chosen: Integers) -> tuple[Matrix, ...]:
        batch, own = some_parts(parts, chosen), labels[chosen]
        in_text, in_title = (stems.frequencies(batch, place).sign() for place in ("", "title "))
        spelt = with_values(own, characters.held(characters.frequencies(batch).sign(), own))
        return in_text, in_title, stems.held_whole(in_text, _NAMES_A_TEXT), spelt

    batches = map(of_batch, _in_batches(np.arange(labels.shape[0])))
    *in_texts, named, spelt = map(partial(vstack, format="csr"), zip(*batches, strict=True))
    by_relevance = [not space.is_typed for space in spaces]  # rf does short n-grams harm
    return TrainingMatrices(labels, rows, in_texts, named, spelt, embeddings, by_relevance)
