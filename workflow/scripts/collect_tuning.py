from conceptbag.evaluate.folds import Folds
from conceptbag.evaluate.job_tables import tuning_table
from conceptbag.jobs import job
from conceptbag.storage import atomic_path

with job(snakemake.log[0], snakemake.params.settings) as settings:
    classes = Folds.load(snakemake.input.folds).scored_classes
    table = tuning_table(settings["candidates"], snakemake.input.models, classes)
    with atomic_path(snakemake.output[0]) as scratch:
        table.to_parquet(scratch, index=False)
