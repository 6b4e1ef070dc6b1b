from conceptbag.evaluate.costs import cost_table
from conceptbag.jobs import job
from conceptbag.spreadsheets import write_csv

with job(snakemake) as settings:
    write_csv(snakemake.output[0], cost_table(settings["candidates"], settings["logs"]))
