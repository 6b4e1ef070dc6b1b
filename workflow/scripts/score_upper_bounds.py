from conceptbag.evaluate.folds import Folds
from conceptbag.evaluate.held_out import HeldOutReader
from conceptbag.evaluate.tables import upper_bound_table
from conceptbag.jobs import job
from conceptbag.spreadsheets import write_csv

with job(snakemake) as settings:
    reader = HeldOutReader(Folds.load(snakemake.input.folds), snakemake.input.splits)
    results = reader.read(settings["candidates"], snakemake.input.models)
    write_csv(snakemake.output[0], upper_bound_table(results, settings["beta"]))
