from conceptbag.corpora.corpus import read_corpus
from conceptbag.jobs import job
from conceptbag.settings.study import Preprocessing
from conceptbag.text.tokenize_corpus import tokenize_corpus, tokenizer_for

with job(snakemake) as settings:
    preprocessing = Preprocessing(**settings["preprocessing"])
    tokenizer = tokenizer_for(preprocessing, settings["stop_words"])
    corpus = read_corpus(snakemake.input.corpus)
    extra = read_corpus(snakemake.input.prebuild[0]) if snakemake.input.prebuild else None
    tokenize_corpus(corpus, tokenizer, preprocessing, extra).save(snakemake.output[0])
