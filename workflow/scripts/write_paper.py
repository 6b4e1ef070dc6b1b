from dataclasses import replace
from pathlib import Path

from conceptbag.evaluate.study.results import Results
from conceptbag.io.jobs import job
from conceptbag.io.recipes import note_content
from conceptbag.io.storage import write_text
from conceptbag.report.paper.markup import latex_tables, markdown_tables
from conceptbag.report.paper.methods import Methods
from conceptbag.report.paper.tables import study_tables
from conceptbag.settings.study import Study
from conceptbag.settings.validation import validate
from conceptbag.text.chosen_preprocessing import load_chosen

with job(snakemake) as settings:
    output, study = snakemake.output, validate(Study, settings["study"], "study")
    study = replace(study, preprocessing=load_chosen(snakemake.input.chosen))
    results = Results(Path(snakemake.input.summary).parent, study)
    tables = list(study_tables(results))
    write_text(output.latex_tables, latex_tables(tables))
    write_text(output.markdown_tables, markdown_tables(tables))
    methods = Methods(results, settings["group"], settings["estimators"]).text()
    write_text(output.latex_methods, methods.latex())
    write_text(output.markdown_methods, methods.markdown())
    write_text(output.references, methods.bibtex())
    for path in output:
        note_content(path)
