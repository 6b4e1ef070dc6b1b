from dataclasses import replace

from conceptbag.io.jobs import job
from conceptbag.splitting.parting import Parting, size_of
from conceptbag.splitting.parts import TestPart
from conceptbag.text.chosen_preprocessing import load_chosen

with job(snakemake) as settings:
    files, evaluation, seed = snakemake.input, settings["evaluation"], settings["seed"]
    parting = Parting.load(files.corpora, files.tokens, files.folds, evaluation, seed)
    test_texts = (TestPart.load(file).documents for file in files.test_texts)
    preprocessing = replace(settings["preprocessing"], language=load_chosen(files.chosen).language)
    part = parting.training_part(snakemake.wildcards.fold, preprocessing, *test_texts)
    part.save(snakemake.output[0], size_of(part))
