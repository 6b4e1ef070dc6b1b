import pandas as pd

from conceptbag.evaluate.study.tables import breakeven_by_features
from conceptbag.io.jobs import job
from conceptbag.io.spreadsheets import write_csv

with job(snakemake) as settings:
    summary = pd.read_csv(snakemake.input[0], dtype={"learner": str})
    write_csv(snakemake.output[0], breakeven_by_features(summary, settings["families"]))
