from conceptbag.corpora.corpus import read_corpus
from conceptbag.io.jobs import job
from conceptbag.text.chosen_preprocessing import save_chosen
from conceptbag.text.tokenize_corpus import tokenize_corpus

with job(snakemake) as settings:
    corpus, *extra = map(read_corpus, snakemake.input.corpora)
    stop_words = snakemake.params.stop_words
    tokens, chosen = tokenize_corpus(corpus, settings["preprocessing"], stop_words, *extra)
    tokens.save(snakemake.output.tokens)
    save_chosen(snakemake.output.chosen, chosen)
