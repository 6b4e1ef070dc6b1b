from conceptbag.corpora.corpus import read_corpus
from conceptbag.io.jobs import job
from conceptbag.represent.word_vectors import find_word_vectors
from conceptbag.text.spellings import study_spellings
from conceptbag.text.tokens import Tokens

with job(snakemake) as settings:
    files = snakemake.input
    corpora = map(read_corpus, files.corpora)
    min_documents = settings["preprocessing"].lowest_min_documents
    spellings = study_spellings(
        corpora, Tokens.load(files.tokens), min_documents, settings["prebuild"]
    )
    find_word_vectors(spellings, settings["model"], snakemake.threads).save(snakemake.output[0])
