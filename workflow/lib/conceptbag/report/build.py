"""From a finished study's folder to report.html and figures/."""

from functools import partial
from pathlib import Path

from conceptbag import layout
from conceptbag.corpora.mesh import read_tree
from conceptbag.evaluate import gains
from conceptbag.evaluate.bootstrap import RESAMPLES
from conceptbag.evaluate.class_index import class_index, needs_index
from conceptbag.evaluate.class_reports import class_reports
from conceptbag.evaluate.comparisons import MEASURES, compare_classes, find_answer
from conceptbag.evaluate.heat_map import heat_map
from conceptbag.evaluate.study_results import Candidate, Results
from conceptbag.evaluate.telling_words import cluster_mates, nearest_concepts
from conceptbag.evaluate.tree_mistakes import best_candidates_mistakes
from conceptbag.report.figures.canvas import save_charts
from conceptbag.report.figures.catalogue import study_charts
from conceptbag.report.figures.classes import heat_shades
from conceptbag.report.names import describe_candidate
from conceptbag.report.page import render_page
from conceptbag.report.provenance import corpus_record, versions
from conceptbag.settings.study import Study
from conceptbag.storage import PathLike, write_text


def build_report(
    folder: PathLike, study: Study, config: str = "", mesh_tree: PathLike | None = None
) -> None:
    """`folder` is results/{study}, and `config` the text to show as the study's settings."""
    results = Results(Path(folder), study)
    answer, comparisons = find_answer(results), compare_classes(results)
    classes, heat = class_reports(results, comparisons), heat_map(results)
    terms = sorted({word.term for c in classes if c.details for word in c.details.words})
    in_tree = best_candidates_mistakes(results, read_tree(Path(mesh_tree))) if mesh_tree else None
    charts = study_charts(results, heat, classes, in_tree)
    corpora = filter(None, (study.corpus, study.prebuild_from))
    index = class_index(results, classes) if needs_index(results) else None
    compared = [Candidate.of(row) for row in (answer.best, answer.rival) if row]
    page = render_page(
        index,
        name=results.folder.name,
        study=study,
        results=results,
        answer=answer,
        columns=MEASURES,
        describe=partial(describe_candidate, study),
        candidates=results.summary.to_dict("records"),
        upper_bounds=results.upper_bounds.to_dict("records"),
        classes=classes,
        bands=results.by_examples(compared),
        heat=heat,
        shades=heat_shades(),
        concepts=nearest_concepts(results, terms),
        clusters=cluster_mates(results, terms),
        tree=in_tree,
        figures=save_charts(charts, results.path(layout.FIGURES)),
        preprocessing=results.table(layout.PREPROCESSING).set_index("key").to_dict("index"),
        corpora=[corpus_record(results.corpus_file(name)) for name in corpora],
        config=config,
        versions=versions(),
        resamples=RESAMPLES,
        least_examples=gains.LEAST_EXAMPLES,
        Verdict=gains.Verdict,
    )
    write_text(results.path(layout.REPORT), page)
