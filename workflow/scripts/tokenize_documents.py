from conceptbag.corpora.corpus import read_corpus
from conceptbag.io.jobs import job
from conceptbag.settings.study import Preprocessing
from conceptbag.text.chosen_preprocessing import save_chosen
from conceptbag.text.tokenize_corpus import tokenize_corpus

with job(snakemake) as settings:
    preprocessing = Preprocessing(**settings["preprocessing"])
    corpus = read_corpus(snakemake.input.corpus)
    extra = read_corpus(snakemake.input.prebuild[0]) if snakemake.input.prebuild else None
    tokens, chosen = tokenize_corpus(corpus, preprocessing, settings["stop_words"], extra)
    tokens.save(snakemake.output.tokens)
    save_chosen(snakemake.output.chosen, chosen)
