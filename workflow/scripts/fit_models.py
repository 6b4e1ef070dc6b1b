from conceptbag.io.jobs import job
from conceptbag.learn.fold_models import fit_fold
from conceptbag.represent.features import Features
from conceptbag.settings.learner import Learner
from conceptbag.splitting.stratified import Split

with job(snakemake) as settings:
    features = Features.load_for_learning(snakemake.input.features)
    split, learner = Split.load(snakemake.input.split), Learner(**settings["learner"])
    beta, seed, rules = settings["beta"], settings["seed"], settings["rules"]
    fitted = fit_fold(features, split, learner, beta, seed, snakemake.threads, rules)
    fitted.save(snakemake.output[0])
