import pandas as pd

from conceptbag.evaluate.tables import breakeven_by_features
from conceptbag.jobs import job
from conceptbag.spreadsheets import write_csv

with job(snakemake) as settings:
    summary = pd.read_csv(snakemake.input[0], dtype={"learner": str})
    write_csv(snakemake.output[0], breakeven_by_features(summary, settings["families"]))
