from conceptbag.evaluate.held_out import HeldOutReader
from conceptbag.evaluate.study.predictions import write_predictions
from conceptbag.io.jobs import job
from conceptbag.splitting.folds import Folds

with job(snakemake) as settings:
    reader = HeldOutReader(Folds.load(snakemake.input.folds), snakemake.input.splits)
    results = reader.read(settings["candidates"], snakemake.input.models)
    write_predictions(snakemake.output[0], results, reader)
