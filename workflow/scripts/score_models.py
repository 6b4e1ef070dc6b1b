from conceptbag.artifacts import Record, save_record
from conceptbag.io.jobs import job
from conceptbag.learn.fold_models import FoldModels
from conceptbag.learn.fold_scores import score_models
from conceptbag.represent.steps import Fitted
from conceptbag.splitting.parts import TestPart

with job(snakemake) as settings:
    representation, fitted = settings["representation"], Fitted(files=dict(snakemake.input.items()))
    matrix = representation.transform(TestPart.load(snakemake.input.test).documents, fitted)
    record: Record = {}
    for learner, file in zip(settings["learners"], snakemake.input.models, strict=True):
        scores = score_models(FoldModels.load(file), learner, fitted[representation], matrix)
        record |= scores.entries(learner.name)
    save_record(snakemake.output[0], record)
