"""A results folder whose texts and held-out scores are planted, so that no model is fitted."""

import itertools
import json
import string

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
from conceptbag.evaluate.held_out import HeldOutReader
from conceptbag.evaluate.study import tables
from conceptbag.evaluate.study.results import Results
from conceptbag.evaluate.study.scoring import StudyScores
from conceptbag.evaluate.study.tuning import tuning_table
from conceptbag.io import layout
from conceptbag.io.spreadsheets import write_csv
from conceptbag.learn.tuning.grids import Point, SvmGrid
from conceptbag.represent.bag import fit_fold_bag
from conceptbag.represent.concepts import fit_concepts
from conceptbag.represent.features import FeatureMap, Features
from conceptbag.settings.config import parse_config
from conceptbag.splitting.folds import make_folds
from conceptbag.text.tokenize_corpus import tokenize_corpus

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
    tokens, _ = tokenize_corpus(read_corpus(results.corpus_file("texts")), study.preprocessing)
    tokens.save(folder / "tokens.parquet")
    write_csv(folder / "preprocessing.csv", tables.preprocessing_table(tokens.counts))
    folds = make_folds(tokens, study.evaluation, study.seed)
    folds.save(folder / "folds.parquet")
    count = study.evaluation.fold_count
    splits = [folds.split(str(fold), study.evaluation, study.seed) for fold in range(count)]
    for fold, split in enumerate(splits):
        split.save(results.path(layout.SPLIT, fold))
    _write_terms(results, tokens, splits[0])
    _write_tables(results, folds, splits, skill)
    return results


def _write_terms(results, tokens, split):
    swept = [r for r in results.study.representations if r.kind != "encoder"]
    for r in {(r.concepts_name, r.kind, r.kind == "ib" and r.k): r for r in swept}.values():
        bag = fit_fold_bag(tokens.sequences, split, None, r.terms, 1, "training")
        bag.save(results.path(layout.BAG, bag=r.bag_name))
        if r.kind == "boc":
            path = results.path(layout.CONCEPTS, concepts=r.concepts_name)
            fit_concepts(bag, r.context, r.window).save(path)
        if r.kind == "ib":  # a cluster holds the words that end alike
            clusters = pd.factorize(pd.Series([word[-3:] for word in bag.vocabulary]))[0]
            feature_map = FeatureMap([csr_array(np.eye(clusters.max() + 1)[clusters])], True)
            Features.mapped(bag.counts, feature_map).save(
                results.path(layout.FEATURES, representation=r.name)
            )


def _write_tables(results, folds, splits, skill):
    study, folder = results.study, results.folder
    rng = np.random.default_rng(1 + study.seed)

    reader = HeldOutReader(folds, [results.path(layout.SPLIT, i) for i in range(len(splits))])

    def plant(pattern, candidates, skill):
        for (name, learner), (fold, split) in itertools.product(candidates, enumerate(splits)):
            margins = np.where(dense(split.test_labels), 1, -1) * [
                skill(name, c) for c in split.classes
            ]
            scores = (margins + rng.standard_normal(margins.shape)).astype(np.float32)
            r = results.representations.get(name)
            dimensions = (r and (r.k or round(1000 * (r.xi or 1)))) or 0
            record = {"scores": scores, "tuned_decisions": scores > 0.5, "dimensions": dimensions}
            record |= {"classes": None, "thresholds": np.full(len(split.classes), 0.5)}
            path = results.path(pattern, fold, representation=name, learner=learner)
            label = split.classes.index(folds.scored_classes[0])
            save_record(path, record | {"trace": _trace(study, learner, label)})
            yield path

    files = list(plant(layout.MODELS, study.candidates, skill))
    fair = reader.read(study.candidates, files)
    scores = StudyScores(fair, folds.statuses, study.thresholds, 1.0)
    fold_scores = scores.by_fold()
    scores.save_by_class(folder / "scores.parquet")
    write_csv(folder / "by_examples.csv", scores.by_examples(study.evaluation.repeats))
    write_csv(folder / "summary.csv", tables.summarise(fold_scores))
    tuning = tuning_table(study.candidates, files, reader)
    tuning.to_parquet(folder / "tuning.parquet")
    write_csv(folder / "warnings.csv", warnings_table(results))
    write_csv(folder / "classes.csv", pd.DataFrame({"class": list(folds.statuses)}))
    costs = pd.DataFrame(study.candidates, columns=["representation", "learner"])
    write_csv(folder / "costs.csv", costs.assign(seconds=rng.lognormal(2, 1, len(costs))))
    if study.upper_bound_candidates:
        bounds = study.upper_bound_candidates
        perfect = reader.read(bounds, list(plant(layout.UPPER_BOUND, bounds, lambda *_: 99)))
        write_csv(folder / "upper_bounds.csv", tables.upper_bound_table(perfect, 1.0))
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
