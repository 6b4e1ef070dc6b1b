from pathlib import Path

from conceptbag.corpora.build import build_corpus
from conceptbag.io.jobs import job
from conceptbag.settings.corpus import CorpusSettings

with job(snakemake) as settings:
    raw, tree, vocabulary, *corrections = (path and Path(path) for path in snakemake.params.paths)
    corpus, target = CorpusSettings(**settings["corpus"]), Path(snakemake.output[0])
    build_corpus(settings["name"], corpus, raw, tree, target, vocabulary, corrections)
