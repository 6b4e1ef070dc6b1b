from pathlib import Path

from conceptbag.evaluate.advice.learning_curve import curve_tables
from conceptbag.evaluate.study.results import Results
from conceptbag.io.jobs import job
from conceptbag.io.spreadsheets import write_csv

with job(snakemake) as settings:
    curve, classes = curve_tables(Results.of_job(Path(snakemake.output.curve).parent, settings))
    write_csv(snakemake.output.curve, curve)
    write_csv(snakemake.output.classes, classes)
