from conceptbag.evaluate.folds import Folds
from conceptbag.evaluate.held_out import HeldOutReader
from conceptbag.evaluate.predictions import write_predictions
from conceptbag.jobs import job

with job(snakemake) as settings:
    reader = HeldOutReader(Folds.load(snakemake.input.folds), snakemake.input.splits)
    results = reader.read(settings["candidates"], snakemake.input.models)
    write_predictions(snakemake.output[0], results, reader)
