from conceptbag.artifacts import save_record
from conceptbag.corpora.vocabularies.vocabulary import Vocabulary
from conceptbag.io.jobs import job
from conceptbag.models.fitting.in_study import StudyTexts, fit_auto_on_fold
from conceptbag.splitting.stratified import Split
from conceptbag.text.chosen_preprocessing import load_chosen

with job(snakemake) as settings:
    files, options = snakemake.input, settings["classifier"]
    options["language"] = load_chosen(files.chosen).language
    documents = StudyTexts.load([files.corpus, *files.prebuild], files.tokens, files.embeddings)
    vocabulary = Vocabulary.load(files.vocabulary[0]) if files.vocabulary else None
    split, threads = Split.load(files.split), snakemake.threads
    fitted = fit_auto_on_fold(documents, split, vocabulary=vocabulary, threads=threads, **options)
    save_record(snakemake.output[0], fitted)
