from conceptbag.evaluate.held_out import HeldOutReader
from conceptbag.evaluate.study.tables import upper_bound_table
from conceptbag.io.jobs import job
from conceptbag.io.spreadsheets import write_csv
from conceptbag.splitting.folds import Folds

with job(snakemake) as settings:
    reader = HeldOutReader(Folds.load(snakemake.input.folds), snakemake.input.splits)
    results = reader.read(settings["candidates"], snakemake.input.models)
    write_csv(snakemake.output[0], upper_bound_table(results, settings["beta"]))
