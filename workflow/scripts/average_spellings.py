from conceptbag.io.jobs import job
from conceptbag.represent.bag import Bag, fold_rows
from conceptbag.represent.pretrained import pretrained_concepts
from conceptbag.represent.word_vectors import WordVectors
from conceptbag.splitting.stratified import Split
from conceptbag.text.tokens import Tokens

with job(snakemake) as settings:
    files = snakemake.input
    unlabelled = Tokens.load(files.tokens).unlabelled if settings["prebuild"] else None
    rows = fold_rows(Split.load(files.split), unlabelled)
    concepts = pretrained_concepts(Bag.load(files.bow), WordVectors.load(files.words), rows)
    concepts.save(snakemake.output[0])
