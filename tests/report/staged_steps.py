"""The tables of what to do next and the page of a staged study, from its planted scores."""

import json
from contextlib import nullcontext

import numpy as np
import pandas as pd
from scipy.special import expit

from conceptbag.arrays.matrices import dense
from conceptbag.artifacts import load_record, save_record
from conceptbag.evaluate.advice.learning_curve import curve_tables
from conceptbag.evaluate.coders.of_study import coder_tables
from conceptbag.evaluate.study.model_folds import study_next_steps
from conceptbag.io import layout
from conceptbag.io.spreadsheets import write_csv
from conceptbag.learn.rules.decisions import DecisionRule
from conceptbag.learn.rules.held_out_scores import HeldOutScores
from conceptbag.report.build import build_report
from conceptbag.splitting.parts import TrainingPart
from report.staged import read_page
from shortcuts import figures_as_svg_only


def build_page(results, to_label=(), every_format=False, strong=(), **options):
    """`to_label` has an id, a suggested class and a text for each row of label_next.csv.

    `strong` has the places of suspects to mark so, since planted scores seldom make any.
    """
    files = results.fold_files(layout.TEST_SCORES, representation=results.model.representation)
    for fold, file in enumerate(files):
        _plant_held_out_scores(results, fold, file)
        for share in results.study.curve_shares:
            _plant_point(results, fold, file, share)
    steps = study_next_steps(results)
    steps.suspects.loc[list(strong), "strong"] = True
    overview = steps.overview._replace(strong_suspects=int(steps.suspects["strong"].sum()))
    results.path(layout.OVERVIEW).write_text(json.dumps(overview._asdict()))
    listed = pd.DataFrame(list(to_label), columns=["id", "suggested", "text"])
    tables = {
        layout.CONFUSIONS: steps.confusions,
        layout.SUSPECTS: steps.suspects,
        layout.CONFLICTS: steps.conflicts,
        layout.COVERAGE: steps.coverage,
        layout.LABEL_NEXT: listed.assign(labels=""),
    }
    tables[layout.AGREEMENT], tables[layout.DISAGREEMENTS] = coder_tables(results)
    if results.study.curve_shares:
        tables[layout.CURVE], tables[layout.CURVE_CLASSES] = curve_tables(results)
    for pattern, table in tables.items():
        write_csv(results.path(pattern), table)
    with nullcontext() if every_format else figures_as_svg_only():
        build_report(results.folder, results.study, **options)
    return read_page(results)


def _plant_held_out_scores(results, fold, file):
    """Unit noise around the mean scores of the test part's true classes and of its others."""
    record, own, rng = load_record(file), results.model.learner, np.random.default_rng(0)
    labels = TrainingPart.load(results.path(layout.TRAINING, fold)).labels
    is_true = dense(load_record(results.path(layout.TEST, fold), ["labels"])["labels"])
    tested = dense(record[f"{own}/scores"])
    means = np.where(dense(labels), tested[is_true].mean(), tested[~is_true].mean())
    scores, thresholds = means + rng.standard_normal(means.shape), np.full(means.shape[1], 0.5)
    rows = np.arange(len(scores))
    held_out = HeldOutScores.of(rows, expit(scores) if results.study.auto else scores, labels)
    deciding = {"held_out": held_out.record(), "rule": DecisionRule(expit(thresholds)).record()}
    save_record(file, record | {f"{own}/deciding": deciding})


def _plant_point(results, fold, file, share):
    """The whole part's scores, with more noise the smaller the share."""
    record, own = load_record(file), results.model.learner
    noise = np.random.default_rng(fold).standard_normal(record[f"{own}/scores"].shape)
    scores = record[f"{own}/scores"] - np.log(share) * noise
    record |= {f"{own}/scores": scores, f"{own}/tuned_decisions": scores > 0.5}
    record["documents"] = max(1, round(share * (results.folds.fold_of != fold).sum()))
    save_record(results.path(layout.CURVE_SCORES, fold, share=share), record)
