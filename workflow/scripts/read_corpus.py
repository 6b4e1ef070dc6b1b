from pathlib import Path

from conceptbag.corpora.build import build_corpus
from conceptbag.corpora.raw.sources import Source
from conceptbag.io.jobs import job
from conceptbag.settings.corpus import CorpusSettings

with job(snakemake) as settings:
    source = Source.from_params(snakemake.params.paths)
    corpus, target = CorpusSettings(**settings["corpus"]), Path(snakemake.output[0])
    build_corpus(settings["name"], corpus, source, target)
