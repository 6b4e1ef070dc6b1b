"""The tables of what to do next for a staged study, from its planted scores."""

import json

import numpy as np
import pandas as pd
from scipy.special import expit

from conceptbag.arrays.matrices import dense
from conceptbag.artifacts import load_record, save_record
from conceptbag.corpora.corpus import read_corpus
from conceptbag.evaluate.advice.coverage import coverage_table
from conceptbag.evaluate.advice.learning_curve import LearningCurve
from conceptbag.evaluate.errors.sheets import LabelCells
from conceptbag.evaluate.held_out import HeldOutReader
from conceptbag.evaluate.study.described import described_candidate
from conceptbag.evaluate.study.study_review import CandidateFolds
from conceptbag.io import layout
from conceptbag.io.spreadsheets import write_csv
from conceptbag.learn.rules.decisions import DecisionRule
from conceptbag.learn.rules.held_out_scores import HeldOutScores
from conceptbag.splitting.stratified import Split
from conceptbag.text.tokens import read_corpus_rows


def write_next_steps(results, to_label=()):
    """`to_label` has an id, a suggested class and a text for each row of label_next.csv."""
    study, folds = results.study, results.folds
    candidate = described_candidate(study.auto, results.table(layout.SUMMARY), folds, 1.0)
    names = dict(zip(("representation", "learner"), candidate, strict=False))
    each_fold = range(study.evaluation.fold_count)
    splits = [results.path(layout.SPLIT, fold) for fold in each_fold]
    models = [results.path(layout.MODELS, fold, **names) for fold in each_fold]
    for split, model in zip(splits, models, strict=True):
        _plant_held_out_scores(Split.load(split), model, study.auto)
    reader = HeldOutReader(folds, splits)
    described = CandidateFolds(reader, candidate, models)
    texts = read_corpus(results.corpus_file(study.corpus)).full_texts()
    rows = read_corpus_rows(results.path(layout.TOKENS))[folds.rows]
    review = described.review([texts[row] for row in rows], LabelCells(names=results.names))
    overview = review.overview(candidate, bool(study.auto), folds.leading_measure)
    results.path(layout.OVERVIEW).write_text(json.dumps(overview._asdict()))
    listed = pd.DataFrame(list(to_label), columns=["id", "suggested", "text"])
    tables = {
        layout.CONFUSIONS: review.confusions,
        layout.SUSPECTS: review.suspects(),
        layout.CONFLICTS: review.conflicts,
        layout.COVERAGE: coverage_table(described.trials()),
        layout.LABEL_NEXT: listed.assign(labels=""),
    }
    if shares := study.curve_shares:
        points = {s: [_plant_point(results, i, models[i], s) for i in each_fold] for s in shares}
        curve = LearningCurve(reader, candidate, models, points)
        tables |= {layout.CURVE: curve.table(), layout.CURVE_CLASSES: curve.class_table()}
    for pattern, table in tables.items():
        write_csv(results.path(pattern), table)


def _plant_held_out_scores(split, model_file, is_auto):
    """Unit noise around the mean scores of the test part's true classes and of its others."""
    record, rng = load_record(model_file), np.random.default_rng(0)
    tested, is_true = dense(record["scores"]), dense(split.test_labels)
    means = np.where(dense(split.train_labels), tested[is_true].mean(), tested[~is_true].mean())
    scores, thresholds = means + rng.standard_normal(means.shape), np.full(means.shape[1], 0.5)
    rows = np.arange(len(scores))
    held_out = HeldOutScores.of(rows, expit(scores) if is_auto else scores, split.train_labels)
    deciding = {"held_out": held_out.record(), "rule": DecisionRule(expit(thresholds)).record()}
    parts = {"classes": None, "thresholds": thresholds, "test_familiar": None}
    save_record(model_file, parts | record | {"deciding": deciding})


def _plant_point(results, fold, model_file, share):
    """The whole part's scores, with more noise the smaller the share."""
    record = load_record(model_file)
    noise = np.random.default_rng(fold).standard_normal(record["scores"].shape)
    scores = record["scores"] - np.log(share) * noise
    documents = max(1, round(share * (results.folds.fold_of != fold).sum()))
    path = results.path(layout.CURVE_POINT, fold, share=share)
    save_record(
        path, record | {"scores": scores, "tuned_decisions": scores > 0.5, "documents": documents}
    )
    return path
