"""From a finished study's folder to report.html and figures/."""

from dataclasses import replace
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any

from conceptbag.corpora.vocabularies.mesh import read_tree
from conceptbag.evaluate.coders.tables import CoderTables
from conceptbag.evaluate.errors.tree_mistakes import best_candidates_mistakes
from conceptbag.evaluate.stats.sampling import document_ratios, intervals
from conceptbag.evaluate.study import by_class, telling_words
from conceptbag.evaluate.study.comparisons import Comparisons
from conceptbag.evaluate.study.model_folds import evaluate_study, read_next_steps
from conceptbag.evaluate.study.results import Candidate, Results
from conceptbag.io import layout
from conceptbag.io.storage import PathLike, write_text
from conceptbag.report.figures.canvas import save_charts
from conceptbag.report.figures.catalogue import study_charts
from conceptbag.report.figures.classes import heat_shades
from conceptbag.report.names import describe_candidate, explain_candidate
from conceptbag.report.page import MOST_CLASSES, render_page
from conceptbag.report.provenance import corpus_record
from conceptbag.report.unscored import build_unscored_report
from conceptbag.represent.kinds.clusters import ClusterCounts
from conceptbag.represent.kinds.concepts import SummedConcepts
from conceptbag.settings.study import Study


def build_report(
    folder: PathLike, study: Study, config: str = "", mesh_tree: PathLike | None = None
) -> None:
    """`folder` is results/{study}, and `config` the text to show as the study's settings."""
    results = Results(Path(folder), study)
    if not study.is_scored:
        build_unscored_report(results, config)
        return
    results = replace(results, has_names="name" in results.table(layout.CLASSES))
    model, evaluation, steps = results.model, evaluate_study(results), read_next_steps(results)
    # What the first screen shows is judged first.
    comparisons = Comparisons(results)
    standing = comparisons.standing()
    classes = by_class.class_figures(results, evaluation, comparisons.model_by_class())
    over_words, shown = comparisons.over_words(), classes["class"][:MOST_CLASSES].tolist()
    best, *rivals = map(Candidate.of, standing.measures)
    heat = by_class.heat_map(results, shown)
    tree = best_candidates_mistakes(results, read_tree(Path(mesh_tree))) if mesh_tree else None
    charts = study_charts(results, steps, heat, over_words, tree)
    ratios = document_ratios(results.held_out(model), model.threshold, results.drawing)
    corpora = filter(None, (study.corpus, study.prebuild_from))
    page = render_page(
        evaluation,
        classes,
        steps,
        name=results.folder.name,
        intervals=intervals(ratios),
        failed=standing.failed if model == best else comparisons.failed(model, best),
        bands=results.by_examples(list(dict.fromkeys([model, best, *rivals]))),
        warnings=results.table(layout.WARNINGS)["message"].tolist(),
        corpora=[corpus_record(results.corpus_file(name)) for name in corpora],
        coders=CoderTables(results.table(layout.AGREEMENT), results.table(layout.DISAGREEMENTS)),
        figures=save_charts(charts, results.path(layout.FIGURES)),
        study=study,
        results=results,
        standing=standing,
        over_model=None if model == best else comparisons.standing(model),
        over_words=over_words,
        describe=partial(describe_candidate, study),
        explain=partial(explain_candidate, study),
        heat=heat,
        shades=heat_shades(),
        tree=tree,
        preprocessing=results.table(layout.PREPROCESSING).set_index("key").to_dict("index"),
        config=config,
        **_inside_classes(results, shown),
    )
    write_text(results.path(layout.REPORT), page)


def _inside_classes(results: Results, shown: list[str]) -> dict[str, Any]:
    """The candidates and telling words of each class, and the words' neighbours and spellings."""
    families = by_class.best_of_families(results, shown)
    words = telling_words.telling_words(results, list(families))
    terms = sorted({word.term for own in words.values() for word in own})
    concepts = telling_words.nearest_concepts(results, terms)
    clusters = telling_words.cluster_mates(results, terms)
    every_term = set(chain(terms, *concepts.values(), *clusters.values()))
    return {
        "families": families,
        "members": by_class.member_weights(results),
        "words": words,
        "concepts": concepts,
        "clusters": clusters,
        "best_concepts": results.best_representation(SummedConcepts),
        "best_clusters": results.best_representation(ClusterCounts),
        "spelt": telling_words.commonest_spellings(results, every_term),
    }
