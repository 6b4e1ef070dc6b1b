import numpy as np

from conceptbag.artifacts import save_record
from conceptbag.io.jobs import job
from conceptbag.learn.fold_models import scores_tuned_on_test
from conceptbag.learn.fold_scores import FoldScores
from conceptbag.represent.steps import Fitted
from conceptbag.splitting.parts import TestPart, TrainingPart

with job(snakemake) as settings:
    files = snakemake.input
    representation, learner = settings["representation"], settings["learner"]
    fitted, test = Fitted(files=dict(files.items())), TestPart.load(files.test)
    features = fitted[representation]
    scores = scores_tuned_on_test(
        features,
        TrainingPart.load(files.training),
        representation.transform(test.documents, fitted),
        test.labels,
        learner,
        settings["evaluation.beta"],
        settings["thresholds"],
    )
    bound = FoldScores(scores, scores > 0, np.zeros(len(test.classes)), features.dimensions)
    save_record(snakemake.output[0], bound.entries(learner.name))
