import pandas as pd

from conceptbag.evaluate.study.across_studies import rank_table
from conceptbag.evaluate.study.scoring import CANDIDATE
from conceptbag.io.jobs import job
from conceptbag.io.recipes import note_content
from conceptbag.io.spreadsheets import write_csv
from conceptbag.io.storage import write_text
from conceptbag.report.paper.markup import latex_tables, markdown_tables
from conceptbag.report.paper.tables import rank_tables
from conceptbag.splitting.folds import Folds

with job(snakemake) as settings:
    files, studies = snakemake.input, settings["studies"]
    names = dict.fromkeys(CANDIDATE, str)
    summaries = [
        pd.read_csv(file, dtype=names, keep_default_na=False, na_values=[""])
        for file in files.summaries
    ]
    leading = [Folds.load(file).leading_measure for file in files.folds]
    by_study = dict(zip(studies, summaries, strict=True))
    table = rank_table(by_study, dict(zip(studies, leading, strict=True)))
    write_csv(snakemake.output.table, table)
    tables = list(rank_tables(table, studies, settings["titles"]))
    write_text(snakemake.output.latex, latex_tables(tables))
    write_text(snakemake.output.markdown, markdown_tables(tables))
    for path in (snakemake.output.latex, snakemake.output.markdown):
        note_content(path)
