import pandas as pd

from conceptbag.evaluate.folds import Folds
from conceptbag.evaluate.warnings import warnings_table
from conceptbag.jobs import job
from conceptbag.spreadsheets import write_csv

with job(snakemake) as settings:
    folds, summary = Folds.load(snakemake.input.folds), pd.read_csv(snakemake.input.summary)
    tuning = pd.read_parquet(snakemake.input.tuning)
    write_csv(snakemake.output[0], warnings_table(folds, summary, tuning, settings["beta"]))
