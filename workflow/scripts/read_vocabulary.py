from conceptbag.corpora.vocabularies.reading import corpus_vocabulary, read_vocabulary
from conceptbag.io.jobs import job
from conceptbag.text.chosen_preprocessing import load_chosen

with job(snakemake) as settings:
    tree, own = snakemake.params.source.mesh_tree, snakemake.params.source.vocabulary
    (corpus,) = settings["corpora"].values()
    language = load_chosen(snakemake.input.chosen).language
    vocabulary = corpus_vocabulary(corpus, own, tree, language) or read_vocabulary(tree, language)
    vocabulary.save(snakemake.output[0])
