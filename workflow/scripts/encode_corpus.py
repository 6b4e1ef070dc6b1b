from conceptbag.artifacts import save_record
from conceptbag.corpora.corpus import read_corpus
from conceptbag.io.jobs import job
from conceptbag.represent.encoder import Encoder

with job(snakemake) as settings:
    texts = read_corpus(snakemake.input.corpus).full_texts()
    encode = Encoder(settings["model"])
    vectors = encode(texts, snakemake.threads)
    save_record(snakemake.output[0], {"vectors": vectors, "encoder_spec": encode.spec})
