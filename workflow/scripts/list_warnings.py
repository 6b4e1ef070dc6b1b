from pathlib import Path

from conceptbag.evaluate.advice.warnings import warnings_table
from conceptbag.evaluate.study.results import Results
from conceptbag.io.jobs import job
from conceptbag.io.spreadsheets import write_csv

with job(snakemake) as settings:
    results = Results.of_job(Path(snakemake.output[0]).parent, settings)
    write_csv(snakemake.output[0], warnings_table(results))
