"""From a finished study's folder to report.html and figures/."""

from dataclasses import replace
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any

from conceptbag.corpora.vocabularies.mesh import read_tree
from conceptbag.evaluate.diagnosis import diagnose_study
from conceptbag.evaluate.errors.tree_mistakes import best_candidates_mistakes
from conceptbag.evaluate.study.class_reports import ClassReport, class_reports
from conceptbag.evaluate.study.comparisons import MEASURES, compare_classes, find_answer
from conceptbag.evaluate.study.heat_map import heat_map
from conceptbag.evaluate.study.model_folds import read_next_steps
from conceptbag.evaluate.study.results import Candidate, Results
from conceptbag.evaluate.study.telling_words import (
    cluster_mates,
    commonest_spellings,
    nearest_concepts,
)
from conceptbag.evaluate.study.verdicts import Verdicts
from conceptbag.io import layout
from conceptbag.io.storage import PathLike, write_text
from conceptbag.report.figures.canvas import save_charts
from conceptbag.report.figures.catalogue import study_charts
from conceptbag.report.figures.classes import heat_shades
from conceptbag.report.figures.learning import learning_curve
from conceptbag.report.names import describe_candidate, explain_candidate
from conceptbag.report.page import render_page
from conceptbag.report.provenance import corpus_record
from conceptbag.settings.study import Study


def build_report(
    folder: PathLike, study: Study, config: str = "", mesh_tree: PathLike | None = None
) -> None:
    """`folder` is results/{study}, and `config` the text to show as the study's settings."""
    results = Results(Path(folder), study)
    results = replace(results, has_names="name" in results.table(layout.CLASSES))
    # What the first screen shows is judged first.
    verdicts = Verdicts(results)
    answer, diagnosis = find_answer(results, verdicts), diagnose_study(results, verdicts)
    comparisons = compare_classes(results, verdicts)
    classes, heat = class_reports(results, comparisons), heat_map(results)
    steps = read_next_steps(results)
    in_tree = best_candidates_mistakes(results, read_tree(Path(mesh_tree))) if mesh_tree else None
    charts = chain(learning_curve(steps), study_charts(results, heat, classes, in_tree))
    corpora = filter(None, (study.corpus, study.prebuild_from))
    compared = [results.model, *(Candidate.of(row) for row in (answer.best, answer.rival) if row)]
    is_best = results.model == Candidate.of(answer.best)
    page = render_page(
        diagnosis,
        name=results.folder.name,
        steps=steps,
        failed=answer.failed if is_best else results.failed_classes(results.model, compared[1]),
        bands=results.by_examples(list(dict.fromkeys(compared))),
        figures=save_charts(charts, results.path(layout.FIGURES)),
        shades=heat_shades(),
        study=study,
        results=results,
        answer=answer,
        over_model=None if is_best else find_answer(results, verdicts, results.model),
        columns=MEASURES,
        describe=partial(describe_candidate, study),
        explain=partial(explain_candidate, study),
        candidates=results.summary.to_dict("records"),
        upper_bounds=results.upper_bounds.to_dict("records"),
        reports={report.name: report for report in classes},
        heat=heat,
        tree=in_tree,
        preprocessing=results.table(layout.PREPROCESSING).set_index("key").to_dict("index"),
        corpora=[corpus_record(results.corpus_file(name)) for name in corpora],
        config=config,
        **_words(results, classes),
    )
    write_text(results.path(layout.REPORT), page)


def _words(results: Results, classes: list[ClassReport]) -> dict[str, Any]:
    """The telling words' neighbours, and how all of them are spelt."""
    terms = sorted({word.term for c in classes if c.details for word in c.details.words})
    concepts, clusters = nearest_concepts(results, terms), cluster_mates(results, terms)
    spelt = commonest_spellings(results, set(chain(terms, *concepts.values(), *clusters.values())))
    return {"concepts": concepts, "clusters": clusters, "spelt": spelt}
