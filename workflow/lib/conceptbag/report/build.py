"""From a finished study's folder to report.html and figures/."""

from functools import partial
from pathlib import Path

from conceptbag.corpora.mesh import read_tree
from conceptbag.report import gains
from conceptbag.report.bootstrap import RESAMPLES
from conceptbag.report.classes import class_reports
from conceptbag.report.comparisons import compare_classes, find_answer
from conceptbag.report.figures.canvas import save_charts
from conceptbag.report.figures.catalogue import study_charts
from conceptbag.report.figures.classes import heat_shades
from conceptbag.report.heat_map import heat_map
from conceptbag.report.names import describe_candidate
from conceptbag.report.page import render_page
from conceptbag.report.provenance import corpus_record, versions
from conceptbag.report.results import Candidate, Results
from conceptbag.report.tree_mistakes import TreeMistakes, tree_mistakes
from conceptbag.report.words import cluster_mates, nearest_concepts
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
    in_tree = _tree_mistakes(results, Path(mesh_tree)) if mesh_tree else None
    charts = study_charts(results, heat, classes, in_tree)
    corpora = filter(None, (study.corpus, study.prebuild_from))
    page = render_page(
        name=results.folder.name,
        study=study,
        results=results,
        answer=answer,
        describe=partial(describe_candidate, study),
        candidates=results.summary.to_dict("records"),
        upper_bounds=results.upper_bounds.to_dict("records"),
        classes=classes,
        heat=heat,
        shades=heat_shades(),
        concepts=nearest_concepts(results, terms),
        clusters=cluster_mates(results, terms),
        tree=in_tree,
        figures=save_charts(charts, results.folder / "figures"),
        preprocessing=results.table("preprocessing").set_index("key").to_dict("index"),
        corpora=[corpus_record(results.corpus_file(name)) for name in corpora],
        config=config,
        versions=versions(),
        resamples=RESAMPLES,
        least_examples=gains.LEAST_EXAMPLES,
        Verdict=gains.Verdict,
    )
    write_text(results.folder / "report.html", page)


def _tree_mistakes(results: Results, mesh_tree: Path) -> TreeMistakes:
    accepted = results.outputs(Candidate.of(results.summary.iloc[0])).decisions
    labels = [results.folds.labels[place] for place in results.tested]
    return tree_mistakes(read_tree(mesh_tree), results.classes, labels, accepted & ~results.truth)
