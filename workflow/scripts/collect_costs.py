from conceptbag.evaluate.study.costs import cost_table
from conceptbag.io.jobs import job
from conceptbag.io.spreadsheets import write_csv

with job(snakemake) as settings:
    write_csv(snakemake.output[0], cost_table(settings["candidates"], settings["logs"]))
