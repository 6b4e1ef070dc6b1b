from conceptbag.jobs import job
from conceptbag.learn.fold_models import fit_fold
from conceptbag.represent.features import Features
from conceptbag.settings.learner import Learner
from conceptbag.splits import Split

with job(snakemake) as settings:
    features = Features.load_for_learning(snakemake.input.features)
    split, learner = Split.load(snakemake.input.split), Learner(**settings["learner"])
    fitted = fit_fold(
        features, split, learner, settings["beta"], settings["seed"], snakemake.threads
    )
    fitted.save(snakemake.output[0])
