"""One of a study's candidates, fitted on all labelled documents, as a model to hand over."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from conceptbag.arrays.matrices import Matrix, is_sparse
from conceptbag.corpora.vocabularies.vocabulary import Vocabulary
from conceptbag.errors import ModelError
from conceptbag.learn.fold_models import FoldModels, final_cuts
from conceptbag.learn.rules.cuts import tuned_cut
from conceptbag.learn.rules.decisions import DecisionRule
from conceptbag.learn.rules.label_bounds import label_bounds
from conceptbag.models.candidate import CandidateScorer
from conceptbag.models.fitting.auto import with_familiarity
from conceptbag.models.fitting.cross_fitting import fair_decisions
from conceptbag.models.fitting.holding_out import HoldingOut
from conceptbag.models.fitting.tuned_rule import skill_notes
from conceptbag.models.glossary import Glossary
from conceptbag.models.model import Model
from conceptbag.models.naming import shown_names
from conceptbag.models.origin import DataSource, Origin
from conceptbag.represent.encoder import lasting_name
from conceptbag.represent.kinds.embedded import Encoded
from conceptbag.represent.kinds.of_terms import OfTerms
from conceptbag.represent.kinds.union import Union
from conceptbag.represent.representation import Representation
from conceptbag.represent.steps import Fitted
from conceptbag.represent.text_map import TextMap
from conceptbag.settings.study import EvaluationSettings
from conceptbag.splitting.stratified import NEVER_HELD_OUT


def candidate_model(
    representation: Representation,
    fitted: Fitted,
    learned: FoldModels,
    thresholds: Sequence[str],
    evaluation: EvaluationSettings,
    vocabulary: Vocabulary | None = None,
) -> Model:
    """Of the study's `thresholds`, the model takes the one that best suits its training labels."""
    if foreign := next((model for model in learned.models if model["form"] == "foreign"), None):
        raise ModelError(
            f"{foreign['estimator']} cannot be exported. Its scores are no weighted sum of these "
            "features, so it could be saved only with pickle, which runs code when it is opened. "
            "Its figures in the study stand. Export a linear learner, or the automatic model."
        )
    has_kernel = any(model["form"] == "kernel" for model in learned.models)
    part, features = fitted.part, fitted[representation]
    text_maps = [
        TextMap.of(own, fitted).record() if isinstance(own, OfTerms) else None
        for own in representation.parts
    ]
    encoded = next((own for own in representation.parts if isinstance(own, Encoded)), None)
    scorer = CandidateScorer(
        text_map=text_maps[0],
        encoder=lasting_name(encoded.model) if encoded else None,
        encoder_spec=fitted[encoded.stored].encoder_spec if encoded else None,
        columns=features.columns,
        unit_after_selection=features.unit_after_selection,
        training_matrix=features.matrix if has_kernel else None,
        models=learned.models,
    )
    if isinstance(representation, Union):
        scorer = replace(scorer, text_map=None, parts=text_maps, weight=representation.weight)
    bounds = label_bounds(part.labels)
    order = [*["top"] * bounds.gives_one, "tuned-or-top", "tuned", "zero", "top"]
    threshold = min(thresholds, key=order.index)
    rule = DecisionRule.named(threshold, learned.thresholds)
    at_most_one = rule.at_most_one or bounds.at_most_one
    rule = replace(rule, at_most_one=at_most_one, exclusions=bounds.exclusions)
    # A label tree holds out the first inner fold alone.
    is_tree = is_sparse(learned.inner_scores)
    rows = np.flatnonzero(part.inner_fold == 0 if is_tree else part.inner_fold != NEVER_HELD_OUT)
    texts, labels = part.documents.texts, part.labels
    holding = HoldingOut.of(texts, labels, scorer.language, part.ties, evaluation.keep_related)

    def tune(scores: Matrix, truth: Matrix) -> DecisionRule:
        if is_tree or threshold in ("zero", "top"):  # no class has a threshold of its own to tune
            return rule
        beta = evaluation.beta
        cuts = np.array([tuned_cut(*own, beta) for own in zip(truth.T, scores.T, strict=True)])
        return replace(rule, thresholds=final_cuts(cuts, truth, scores, beta, learned.on_one_scale))

    decisions = fair_decisions(tune, learned.inner_scores, labels[rows], holding.units[rows])
    held_out = holding.scores(rows, learned.inner_scores, labels[rows], decisions)
    names = shown_names(part.classes, vocabulary)
    origin = Origin.of(texts, labels, holding.passages, DataSource(*part.whole_corpus or ()))
    notes = [
        *skill_notes(rule, names or part.classes, np.isinf(learned.thresholds)),
        *holding.notes(),
    ]
    model = Model(part.classes, scorer, rule, held_out, names, notes, origin)
    model = replace(model, glossary=Glossary.of(part.classes, vocabulary))
    return with_familiarity(model, texts, part.labels, fitted[encoded].matrix if encoded else None)
