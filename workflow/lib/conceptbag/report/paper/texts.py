"""The files of a study's folder `paper`."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from conceptbag.evaluate.study.results import Results
from conceptbag.io import layout
from conceptbag.report.paper.citations import bibliography
from conceptbag.report.paper.markup import latex_tables, markdown_tables
from conceptbag.report.paper.methods import Methods
from conceptbag.report.paper.tables import study_tables
from conceptbag.text.chosen_preprocessing import load_chosen


def paper_texts(
    results: Results, group: str | None, estimators: Mapping[str, str], choices: Sequence[str]
) -> dict[str, str]:
    """Each file's text, by its pattern in `layout`. The arguments are those of `Methods`."""
    chosen = load_chosen(results.path(layout.CHOSEN_PREPROCESSING))
    results = replace(results, study=replace(results.study, preprocessing=chosen))
    tables = list(study_tables(results))
    methods = Methods(results, group, estimators, choices).text()
    return {
        layout.LATEX_TABLES: latex_tables(tables),
        layout.MARKDOWN_TABLES: markdown_tables(tables),
        layout.LATEX_METHODS: methods.latex(),
        layout.MARKDOWN_METHODS: methods.markdown(),
        layout.REFERENCES: bibliography(),
    }
