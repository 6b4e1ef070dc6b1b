from conceptbag.evaluate.folds import Folds
from conceptbag.evaluate.held_out import HeldOutReader
from conceptbag.evaluate.tuning import tuning_table
from conceptbag.jobs import job
from conceptbag.storage import atomic_path

with job(snakemake) as settings:
    reader = HeldOutReader(Folds.load(snakemake.input.folds), snakemake.input.splits)
    table = tuning_table(settings["candidates"], snakemake.input.models, reader)
    with atomic_path(snakemake.output[0]) as scratch:
        table.to_parquet(scratch, index=False)
