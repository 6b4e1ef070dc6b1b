from conceptbag.io.jobs import job
from conceptbag.settings.study import Evaluation
from conceptbag.splitting.folds import Folds

with job(snakemake) as settings:
    folds, evaluation = Folds.load(snakemake.input[0]), Evaluation(**settings["evaluation"])
    folds.split(snakemake.wildcards.fold, evaluation, settings["seed"]).save(snakemake.output[0])
