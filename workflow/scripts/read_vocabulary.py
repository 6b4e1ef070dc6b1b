from pathlib import Path

from conceptbag.corpora.vocabularies.reading import corpus_vocabulary, read_vocabulary
from conceptbag.jobs import job
from conceptbag.settings.corpus import CorpusSettings

with job(snakemake) as settings:
    tree, own = (path and Path(path) for path in snakemake.params.paths)
    corpus, language = CorpusSettings(**settings["corpus"]), settings["language"]
    vocabulary = corpus_vocabulary(corpus, own, tree, language) or read_vocabulary(tree, language)
    vocabulary.save(snakemake.output[0])
