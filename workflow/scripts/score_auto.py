from conceptbag.artifacts import load_record, save_record
from conceptbag.io.jobs import job
from conceptbag.models.fitting.in_study import score_auto, texts_and_embeddings
from conceptbag.models.model import Model
from conceptbag.settings.study import AUTO
from conceptbag.splitting.parts import TestPart

with job(snakemake) as settings:
    files, model = snakemake.input, Model.from_record(load_record(snakemake.input.model))
    documents = TestPart.load(files.test).documents
    texts = texts_and_embeddings(documents, dict(files.items()), settings["auto.encoder"])
    save_record(snakemake.output[0], score_auto(model, *texts).entries(AUTO))
