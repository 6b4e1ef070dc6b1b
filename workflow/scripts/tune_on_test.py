from conceptbag.artifacts import save_record
from conceptbag.io.jobs import job
from conceptbag.learn.fold_models import scores_tuned_on_test
from conceptbag.represent.features import Features
from conceptbag.settings.learner import Learner
from conceptbag.splitting.stratified import Split

with job(snakemake) as settings:
    features = Features.load_for_learning(snakemake.input.features)
    split, learner = Split.load(snakemake.input.split), Learner(**settings["learner"])
    beta, seed, rules = settings["beta"], settings["seed"], settings["rules"]
    scores = scores_tuned_on_test(features, split, learner, beta, seed, rules)
    record = {"scores": scores, "tuned_decisions": scores > 0, "dimensions": features.dimensions}
    save_record(snakemake.output[0], record)
