from conceptbag.io.jobs import job
from conceptbag.learn.fold_models import fit_models
from conceptbag.represent.features import Features
from conceptbag.splitting.parts import TrainingPart

with job(snakemake) as settings:
    fit_models(
        Features.load_for_learning(snakemake.input.features),
        TrainingPart.load(snakemake.input.training),
        settings["learner"],
        settings["evaluation.beta"],
        settings["thresholds"],
        snakemake.threads,
    ).save(snakemake.output[0])
