from conceptbag.auto.in_study import StudyTexts, evaluate_on_fold
from conceptbag.jobs import job
from conceptbag.splits import Split

with job(snakemake.log[0], snakemake.params.settings) as settings:
    documents = StudyTexts.load(
        snakemake.input.corpus, snakemake.input.tokens, *snakemake.input.embeddings
    )
    split, options = Split.load(snakemake.input.split), settings["classifier"]
    evaluate_on_fold(documents, split, threads=snakemake.threads, **options).save(
        snakemake.output[0]
    )
