from pathlib import Path

from conceptbag.corpora.build import build_corpus
from conceptbag.io.jobs import job

with job(snakemake) as settings:
    ((name, corpus),) = settings["corpora"].items()
    build_corpus(name, corpus, snakemake.params.source, Path(snakemake.output[0]))
