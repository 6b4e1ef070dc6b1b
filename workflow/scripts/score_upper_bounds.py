from conceptbag.evaluate.held_out import read_held_out
from conceptbag.evaluate.tables import upper_bound_table
from conceptbag.jobs import job
from conceptbag.spreadsheets import write_csv

with job(snakemake.log[0], snakemake.params.settings) as settings:
    results = read_held_out(settings["candidates"], snakemake.input.models, snakemake.input.splits)
    write_csv(snakemake.output[0], upper_bound_table(results, settings["beta"]))
