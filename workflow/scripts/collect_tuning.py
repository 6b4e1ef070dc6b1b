from conceptbag.evaluate.held_out import HeldOutReader
from conceptbag.evaluate.study.tuning import tuning_table
from conceptbag.io.jobs import job
from conceptbag.io.storage import atomic_path
from conceptbag.splitting.folds import Folds

with job(snakemake) as settings:
    reader = HeldOutReader(Folds.load(snakemake.input.folds), snakemake.input.splits)
    table = tuning_table(settings["candidates"], snakemake.input.models, reader)
    with atomic_path(snakemake.output[0]) as scratch:
        table.to_parquet(scratch, index=False)
