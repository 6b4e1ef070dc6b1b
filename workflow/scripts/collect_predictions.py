from conceptbag.evaluate.folds import Folds
from conceptbag.evaluate.held_out import read_held_out
from conceptbag.evaluate.predictions import write_predictions
from conceptbag.jobs import job

with job(snakemake.log[0], snakemake.params.settings) as settings:
    results = read_held_out(settings["candidates"], snakemake.input.models, snakemake.input.splits)
    write_predictions(snakemake.output[0], results, Folds.load(snakemake.input.folds))
