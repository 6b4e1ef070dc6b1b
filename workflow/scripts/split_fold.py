from conceptbag.evaluate.folds import Folds
from conceptbag.jobs import job
from conceptbag.settings.study import Evaluation

with job(snakemake) as settings:
    folds, evaluation = Folds.load(snakemake.input[0]), Evaluation(**settings["evaluation"])
    folds.split(snakemake.wildcards.fold, evaluation, settings["seed"]).save(snakemake.output[0])
