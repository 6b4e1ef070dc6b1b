from pathlib import Path

from conceptbag.corpora.vocabularies.reading import corpus_vocabulary, read_vocabulary
from conceptbag.io.jobs import job
from conceptbag.settings.corpus import CorpusSettings
from conceptbag.text.chosen_preprocessing import load_chosen

with job(snakemake) as settings:
    tree, own = (path and Path(path) for path in snakemake.params.paths)
    corpus = CorpusSettings(**settings["corpus"])
    language = load_chosen(snakemake.input.chosen).language
    vocabulary = corpus_vocabulary(corpus, own, tree, language) or read_vocabulary(tree, language)
    vocabulary.save(snakemake.output[0])
