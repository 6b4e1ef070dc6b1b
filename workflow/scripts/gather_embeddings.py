from conceptbag.artifacts import load_record
from conceptbag.io.jobs import job
from conceptbag.represent.features import Features
from conceptbag.splitting.stratified import Split
from conceptbag.text.tokens import read_corpus_rows

with job(snakemake) as settings:
    vectors = load_record(snakemake.input.embeddings)["vectors"]
    rows, split = read_corpus_rows(snakemake.input.tokens), Split.load(snakemake.input.split)
    Features.embedded(vectors, rows, split).save(snakemake.output[0])
