from conceptbag.evaluate.folds import make_folds
from conceptbag.jobs import job
from conceptbag.settings.study import Evaluation
from conceptbag.text.tokens import Tokens

with job(snakemake) as settings:
    tokens = Tokens.load(snakemake.input[0])
    snakemake.params.class_limit.check(len(tokens.class_sizes))
    make_folds(tokens, Evaluation(**settings["evaluation"]), settings["seed"]).save(
        snakemake.output[0]
    )
