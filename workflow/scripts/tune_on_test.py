from conceptbag.artifacts import save_record
from conceptbag.jobs import job
from conceptbag.learn.fold_models import scores_tuned_on_test
from conceptbag.represent.features import Features
from conceptbag.settings.learner import Learner
from conceptbag.splits import Split

with job(snakemake) as settings:
    features = Features.load_for_learning(snakemake.input.features)
    split, learner = Split.load(snakemake.input.split), Learner(**settings["learner"])
    scores = scores_tuned_on_test(features, split, learner, settings["beta"], settings["seed"])
    record = {"scores": scores, "tuned_decisions": scores > 0, "dimensions": features.dimensions}
    save_record(snakemake.output[0], record)
