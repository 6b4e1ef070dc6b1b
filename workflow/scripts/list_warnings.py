import pandas as pd

from conceptbag.artifacts import load_record
from conceptbag.evaluate.advice.warnings import warnings_table, withheld_classes
from conceptbag.evaluate.held_out import HeldOutReader
from conceptbag.io.jobs import job
from conceptbag.io.spreadsheets import write_csv
from conceptbag.splitting.folds import Folds

with job(snakemake) as settings:
    folds, summary = Folds.load(snakemake.input.folds), pd.read_csv(snakemake.input.summary)
    tuning = pd.read_parquet(snakemake.input.tuning)
    notes = (load_record(path, ["missing_note"])["missing_note"] for path in snakemake.input.words)
    reader = HeldOutReader(folds, snakemake.input.splits)
    withheld = withheld_classes(settings["candidates"], snakemake.input.models, reader)
    missing = list(filter(None, notes))
    table = warnings_table(folds, summary, tuning, settings["beta"], missing, withheld)
    write_csv(snakemake.output[0], table)
