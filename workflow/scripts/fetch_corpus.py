from pathlib import Path

from conceptbag.corpora.fetch.download import fetch
from conceptbag.io.jobs import job
from conceptbag.settings.corpus import CorpusSettings

with job(snakemake) as settings:
    fetch(settings["name"], CorpusSettings(**settings["corpus"]), Path(snakemake.output[0]))
