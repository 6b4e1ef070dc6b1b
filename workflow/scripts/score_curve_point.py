from conceptbag.artifacts import load_record, save_record
from conceptbag.io.jobs import job
from conceptbag.models.fitting.refitting import Refitter
from conceptbag.splitting.parts import TestPart

with job(snakemake) as settings:
    files, fitted = snakemake.input, load_record(snakemake.input.model)
    point = {"documents": fitted["documents"]}
    if fitted["documents"]:
        scores = Refitter(dict(files.items()), settings).score(
            fitted, TestPart.load(files.test).documents
        )
        point |= scores.entries(learner=fitted["candidate"][1])
    save_record(snakemake.output[0], point)
