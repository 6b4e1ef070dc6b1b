import pandas as pd

from conceptbag.artifacts import load_record
from conceptbag.evaluate.folds import Folds
from conceptbag.evaluate.warnings import warnings_table
from conceptbag.jobs import job
from conceptbag.spreadsheets import write_csv

with job(snakemake) as settings:
    folds, summary = Folds.load(snakemake.input.folds), pd.read_csv(snakemake.input.summary)
    tuning = pd.read_parquet(snakemake.input.tuning)
    notes = (load_record(path, ["missing_note"])["missing_note"] for path in snakemake.input.words)
    table = warnings_table(folds, summary, tuning, settings["beta"], list(filter(None, notes)))
    write_csv(snakemake.output[0], table)
