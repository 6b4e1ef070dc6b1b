"""Models from a study's artifacts: the automatic one on a fold, and any candidate for export."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

from conceptbag.arrays.matrices import Floats, Integers, Matrix, is_sparse
from conceptbag.arrays.shortlists import with_values
from conceptbag.artifacts import Record, load_record
from conceptbag.auto.pool.selection import Unlabelled
from conceptbag.corpora.corpus import read_corpus
from conceptbag.corpora.vocabularies.vocabulary import Vocabulary
from conceptbag.errors import InputError, ModelError
from conceptbag.learn.fold_models import TRACE_COLUMNS, FoldModels
from conceptbag.learn.rules.cuts import tuned_cut
from conceptbag.learn.rules.decisions import DecisionRule
from conceptbag.learn.rules.label_bounds import label_bounds
from conceptbag.learn.rules.skill import lacks_skill, withholding
from conceptbag.models.candidate import CandidateScorer
from conceptbag.models.fitting.auto import fit_auto, with_familiarity
from conceptbag.models.fitting.cross_fitting import fair_decisions
from conceptbag.models.fitting.holding_out import HoldingOut
from conceptbag.models.fitting.tuned_rule import skill_notes
from conceptbag.models.glossary import Glossary
from conceptbag.models.model import Model
from conceptbag.models.naming import shown_names
from conceptbag.models.origin import DataSource, Origin
from conceptbag.models.precision.deciding import marked_answers
from conceptbag.represent.encoder import lasting_name
from conceptbag.represent.features import Features
from conceptbag.represent.text_map import TextMap
from conceptbag.splitting.stratified import NEVER_HELD_OUT, Split
from conceptbag.text.tokens import Tokens

_SUREST = 1e-12


@dataclass(frozen=True)
class StudyTexts:
    """The raw texts, and any embeddings, of the rows of a study's tokens table."""

    texts: list[str]
    embeddings: Floats | None
    encoder_spec: Record | None  # of the encoder that made them
    unlabelled: Integers
    source: DataSource
    own_ids: Sequence[str]  # of the study's corpus, whose rows are the first

    @classmethod
    def load(
        cls, corpus_files: Sequence[str], tokens_file: str, embeddings_files: Sequence[str] = ()
    ) -> "StudyTexts":
        """The study's corpus comes first, and then any that it pre-builds from."""
        tokens = Tokens.load(tokens_file)
        corpora = list(map(read_corpus, corpus_files))
        source = DataSource(Path(corpus_files[0]).stem, corpora[0].sha256)
        texts = [text for corpus in corpora for text in corpus.full_texts()]
        texts = [texts[row] for row in tokens.rows]
        rest = (tokens.unlabelled, source, corpora[0].ids)
        if not embeddings_files:
            return cls(texts, None, None, *rest)
        embedded = list(map(load_record, embeddings_files))
        if embedded[0]["encoder_spec"] != embedded[-1]["encoder_spec"]:
            raise InputError(
                f"{' and '.join(embeddings_files)} come from two revisions of the encoder. Remove "
                "both, and run again."
            )
        vectors = np.vstack([each["vectors"] for each in embedded])[tokens.rows]
        return cls(texts, vectors, embedded[0]["encoder_spec"], *rest)

    def take(self, rows: Integers) -> tuple[list[str], Floats | None]:
        embeddings = None if self.embeddings is None else self.embeddings[rows]
        return [self.texts[row] for row in rows], embeddings


def fit_auto_on_fold(documents: StudyTexts, split: Split, fit_on: str, **options: Any) -> Record:
    """The test part's scores as `FoldModels` holds them; with no test part, the model itself.

    The scores are log odds, so that the threshold zero is a probability of one half.
    """
    texts, embeddings = documents.take(split.train)
    options |= {"embeddings": embeddings, "encoder_spec": documents.encoder_spec}
    options |= {"source": documents.source, "ties": split.ties, "keep_related": split.keep_related}
    pool = split.may_see(documents.unlabelled)
    pool = np.append(pool, split.test) if fit_on == "corpus" else pool
    unlabelled = Unlabelled(*documents.take(pool))
    model = fit_auto(texts, split.train_labels, split.classes, unlabelled=unlabelled, **options)
    if not len(split.test):
        return model.record()
    with threadpool_limits(1):
        probabilities, familiar = model.score_and_recognise(*documents.take(split.test))
    assert model.held_out
    deciding = {
        "held_out": model.held_out.record(),
        "rule": model.rule.record(),
        "familiar": marked_answers(model).familiar,
    }
    return FoldModels(
        models=[],
        thresholds=withholding(_log_odds(model.rule.thresholds), np.isinf(model.rule.thresholds)),
        trace=np.empty((0, len(TRACE_COLUMNS))),
        scores=_log_odds(probabilities),
        tuned_decisions=model.rule(probabilities),
        dimensions=model.scorer.dimensions,
        classes=model.classes if len(model.classes) > len(split.classes) else None,
        deciding=deciding,
        test_familiar=familiar,
    ).record()


def candidate_model(
    source: TextMap | str,
    features: Features,
    fitted: FoldModels,
    split: Split,
    thresholds: Sequence[str],
    documents: StudyTexts,
    vocabulary: Vocabulary | None = None,
    encoder_spec: Record | None = None,
    beta: float = 1.0,
) -> Model:
    """`source` takes texts to the features, or names the encoder that did, as in `encoder_spec`.

    Of the study's `thresholds`, the model takes the one that best suits its training labels.
    """
    if foreign := next((model for model in fitted.models if model["form"] == "foreign"), None):
        raise ModelError(
            f"{foreign['estimator']} cannot be exported. Its scores are no weighted sum of these "
            "features, so it could be saved only with pickle, which runs code when it is opened. "
            "Its figures in the study stand. Export a linear learner, or the automatic model."
        )
    has_kernel = any(model["form"] == "kernel" for model in fitted.models)
    scorer = CandidateScorer(
        None if isinstance(source, str) else source.record(),
        lasting_name(source) if isinstance(source, str) else None,
        encoder_spec,
        features.columns,
        features.unit_after_selection,
        features.matrix if has_kernel else None,
        fitted.models,
    )
    bounds = label_bounds(split.train_labels)
    order = [*["top"] * bounds.gives_one, "tuned-or-top", "tuned", "zero", "top"]
    threshold = min(thresholds, key=order.index)
    rule = DecisionRule.named(threshold, fitted.thresholds)
    at_most_one = rule.at_most_one or bounds.at_most_one
    rule = replace(rule, at_most_one=at_most_one, exclusions=bounds.exclusions)
    # A label tree holds out the first inner fold alone.
    is_tree = is_sparse(fitted.inner_scores)
    rows = np.flatnonzero(split.inner_fold == 0 if is_tree else split.inner_fold != NEVER_HELD_OUT)
    texts, labels = documents.take(split.train)[0], split.train_labels
    holding = HoldingOut.of(texts, labels, scorer.language, split.ties, split.keep_related)

    def tune(scores: Matrix, truth: Matrix) -> DecisionRule:
        if is_tree or threshold in ("zero", "top"):  # one threshold for all classes fits no text
            return rule
        cuts = [tuned_cut(*columns, beta) for columns in zip(truth.T, scores.T, strict=True)]
        return replace(rule, thresholds=withholding(np.array(cuts), lacks_skill(scores, truth)))

    decisions = fair_decisions(tune, fitted.inner_scores, labels[rows], holding.units[rows])
    held_out = holding.scores(rows, fitted.inner_scores, labels[rows], decisions)
    names = shown_names(split.classes, vocabulary)
    origin = Origin.of(texts, labels, holding.passages, documents.source)
    notes = [
        *skill_notes(rule, names or split.classes, np.isinf(fitted.thresholds)),
        *holding.notes(),
    ]
    model = Model(split.classes, scorer, rule, held_out, names, notes, origin)
    model = replace(model, glossary=Glossary.of(split.classes, vocabulary))
    return with_familiarity(model, texts, split.train_labels, features.matrix)


def _log_odds(probabilities: Matrix) -> Matrix:
    if is_sparse(probabilities):
        return with_values(probabilities, _log_odds(probabilities.data))
    clipped = np.clip(probabilities, _SUREST, 1 - _SUREST)
    return np.log(clipped / (1 - clipped)).astype(np.float32)
