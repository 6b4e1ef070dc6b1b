from conceptbag.io.jobs import job
from conceptbag.splitting.parting import Parting

with job(snakemake) as settings:
    files, evaluation, seed = snakemake.input, settings["evaluation"], settings["seed"]
    parting = Parting.load(files.corpora, files.tokens, files.folds, evaluation, seed)
    parting.test_part(snakemake.wildcards.fold).save(snakemake.output[0], parting.folds.size)
