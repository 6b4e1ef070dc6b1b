from pathlib import Path

from conceptbag.corpora.fetch.download import fetch
from conceptbag.io.jobs import job

with job(snakemake) as settings:
    ((name, corpus),) = settings["corpora"].items()
    fetch(name, corpus, Path(snakemake.output[0]))
