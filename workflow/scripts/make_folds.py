from conceptbag.corpora.corpus import read_corpus
from conceptbag.io.jobs import job
from conceptbag.settings.study import EvaluationSettings
from conceptbag.splitting.folds import make_folds
from conceptbag.splitting.related import related_in_study
from conceptbag.text.tokens import Tokens

with job(snakemake) as settings:
    tokens = Tokens.load(snakemake.input.tokens)
    keys = ("split", "folds", "keep_related")
    evaluation = EvaluationSettings(**{key: settings[f"evaluation.{key}"] for key in keys})
    snakemake.params.class_limit.check(len(tokens.class_sizes))
    related = related_in_study(read_corpus(snakemake.input.corpora[0]), tokens, evaluation)
    folds = make_folds(tokens, evaluation, settings["seed"], related, snakemake.params.has_names)
    folds.save(snakemake.output[0])
