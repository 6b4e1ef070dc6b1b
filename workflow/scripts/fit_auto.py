from conceptbag.artifacts import save_record
from conceptbag.jobs import job
from conceptbag.models.in_study import StudyTexts, fit_auto_on_fold
from conceptbag.splits import Split

with job(snakemake) as settings:
    files, options = snakemake.input, settings["classifier"]
    documents = StudyTexts.load(files.corpus, files.tokens, *files.embeddings)
    fitted = fit_auto_on_fold(
        documents, Split.load(files.split), threads=snakemake.threads, **options
    )
    save_record(snakemake.output[0], fitted)
