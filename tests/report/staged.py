"""A results folder whose texts and held-out scores are planted, so that no model is fitted."""

import itertools
import json
import string
from collections import defaultdict
from dataclasses import replace

import numpy as np
import pandas as pd
from lxml import html
from scipy.sparse import csr_array

from conceptbag.arrays.matrices import dense
from conceptbag.artifacts import save_record
from conceptbag.corpora.build import build_corpus
from conceptbag.corpora.corpus import read_corpus
from conceptbag.corpora.raw.sources import Source
from conceptbag.evaluate.advice.warnings import warnings_table
from conceptbag.evaluate.study import tables
from conceptbag.evaluate.study.preprocessing import preprocessing_table
from conceptbag.evaluate.study.results import Results
from conceptbag.evaluate.study.scoring import StudyScores
from conceptbag.evaluate.study.tuning import tuning_table
from conceptbag.io import layout
from conceptbag.io.spreadsheets import write_csv
from conceptbag.learn.fold_scores import FoldScores
from conceptbag.learn.tuning.grids import Point, SvmGrid
from conceptbag.represent.bag import BagStep
from conceptbag.represent.concepts import ConceptStep
from conceptbag.represent.features import FeatureMap, Features
from conceptbag.represent.kinds.clusters import ClusterCounts
from conceptbag.represent.steps import Fitted, with_their_needs
from conceptbag.settings.config import parse_config
from conceptbag.splitting.folds import make_folds
from conceptbag.text.chosen_preprocessing import save_chosen
from conceptbag.text.tokenize_corpus import tokenize_corpus
from parts import parts_of

FILLERS = ["".join(letters) for letters in itertools.product(string.ascii_lowercase, repeat=3)]


def keywords(place):
    """Every document of a class has the first word, and every other one has the second."""
    return f"key{FILLERS[place]}", f"mate{FILLERS[place]}"


def documents(sizes, suffix=""):
    rng = np.random.default_rng(0)
    for place, (name, size) in enumerate(sizes.items()):
        for number in range(size):
            words = [*keywords(place)[: 1 + number % 2], *rng.choice(FILLERS[:60], 8)]
            yield {"id": f"d{place}-{number}", "text": " ".join(words) + suffix, "labels": [name]}


def stage(root, records, skill=lambda representation, name: 1.5, **settings):
    """A score is unit noise around `skill` for a true class, and around `-skill` for another."""
    source = root / "texts.jsonl"
    source.write_text("".join(json.dumps(record) + "\n" for record in records))
    corpus = {"path": str(source), "text": "text", "labels": "labels", "id": "id"}
    settings = {"corpus": "texts", "preprocessing": {"language": "none"}} | settings
    config = parse_config({"corpora": {"texts": corpus}, "studies": {"staged": settings}})
    results = Results(root / "results" / "staged", config.studies["staged"])
    study, folder = results.study, results.folder
    build_corpus("texts", config.corpora["texts"], Source([source]), results.corpus_file("texts"))
    corpus = read_corpus(results.corpus_file("texts"))
    tokens, chosen = tokenize_corpus(corpus, study.preprocessing)
    tokens.save(folder / "tokens.parquet")
    save_chosen(results.path(layout.CHOSEN_PREPROCESSING), chosen)
    folds = make_folds(tokens, study.evaluation, study.seed)
    folds.save(folder / "folds.parquet")
    parts = parts_of(tokens, folds, study.evaluation, study.seed, corpus)
    for fold, (training, test) in enumerate(parts):
        training.save(results.path(layout.TRAINING, fold), folds.size)
        test.save(results.path(layout.TEST, fold), folds.size)
    write_csv(folder / "preprocessing.csv", preprocessing_table(results))
    _write_terms(results, Fitted(parts[0][0]))
    _write_tables(results, folds, [test for _, test in parts], skill)
    return results


def _write_terms(results, fitted):
    for step in with_their_needs(r for r in results.study.representations if r.kind != "encoder"):
        if isinstance(step, BagStep | ConceptStep):
            step.fit(fitted).save(results.path(step.artifact))
        if isinstance(step, ClusterCounts):  # a cluster holds the words that end alike
            bag = fitted[step.bag]
            clusters = pd.factorize(pd.Series([word[-3:] for word in bag.vocabulary]))[0]
            feature_map = FeatureMap([csr_array(np.eye(clusters.max() + 1)[clusters])], True)
            Features.mapped(bag.counts, feature_map).save(results.path(step.artifact))


def _write_tables(results, folds, tests, skill):
    study, folder = results.study, results.folder
    rng = np.random.default_rng(1 + study.seed)

    def plant(pattern, candidates, skill):
        records = defaultdict(dict)
        for (name, learner), (fold, test) in itertools.product(candidates, enumerate(tests)):
            margins = np.where(dense(test.labels), 1, -1) * [skill(name, c) for c in test.classes]
            scores = (margins + rng.standard_normal(margins.shape)).astype(np.float32)
            sizes = getattr(results.representations.get(name), "sizes", {"k": 0})
            dimensions = sizes.get("k", round(1000 * sizes.get("xi", 1)))
            trace = _trace(study, learner, test.classes.index(folds.scored_classes[0]))
            own = FoldScores(scores, scores > 0.5, np.full(len(test.classes), 0.5), dimensions)
            path = results.path(pattern, fold, representation=name, learner=learner)
            records[path] |= replace(own, trace=trace).entries(learner)
        for path, record in records.items():
            save_record(path, record)

    plant(layout.TEST_SCORES, study.candidates, skill)
    scores = StudyScores(results.all_held_out(), folds.statuses, study.thresholds, 1.0)
    fold_scores = scores.by_fold()
    scores.save_by_class(folder / "scores.parquet")
    write_csv(folder / "by_examples.csv", scores.by_examples(study.evaluation.repeats))
    write_csv(folder / "summary.csv", tables.summarise(fold_scores))
    tuning = tuning_table(results)
    tuning.to_parquet(folder / "tuning.parquet")
    write_csv(folder / "warnings.csv", warnings_table(results))
    write_csv(folder / "classes.csv", pd.DataFrame({"class": list(folds.statuses)}))
    costs = pd.DataFrame(study.candidates, columns=["representation", "learner"])
    write_csv(folder / "costs.csv", costs.assign(seconds=rng.lognormal(2, 1, len(costs))))
    if study.upper_bound_candidates:
        plant(layout.UPPER_BOUND, study.upper_bound_candidates, lambda *_: 99)
        write_csv(folder / "upper_bounds.csv", tables.upper_bound_table(results))
    if study.auto:
        shares = {"words": 0.25, "titles": 0.75, "unused": 0.0}
        members = [(name, *share) for name in folds.statuses for share in shares.items()]
        table = pd.DataFrame(members, columns=["class", "member", "weight"])
        write_csv(folder / "model" / "members.csv", table)


def _trace(study, learner, label):
    """F rises with C, as C / (C + 1), and falls with γ."""
    svms = [each for each in study.learners if each.name == learner and "svm" in each.kind]
    points = SvmGrid(svms[0]).coarse() if svms else [Point()]
    return np.array([(label, 0, *p, p.C / (p.C + 1) / (1 + p.gamma), 0) for p in points])


def read_page(results):
    return html.fromstring((results.folder / "report.html").read_text(encoding="utf-8"))


def text_of(element):
    return " ".join(element.text_content().split())


def table_rows(page, table):
    rows = page.get_element_by_id(table).iterfind(".//tbody/tr")
    return [[text_of(cell) for cell in row] for row in rows]
