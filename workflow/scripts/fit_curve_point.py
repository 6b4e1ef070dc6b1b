from functools import partial

from conceptbag.artifacts import save_record
from conceptbag.corpora.vocabularies.vocabulary import Vocabulary
from conceptbag.evaluate.advice.curve_points import curve_point
from conceptbag.evaluate.study.described import best_candidate
from conceptbag.io.jobs import job
from conceptbag.models.fitting.in_study import StudyTexts, fit_auto_on_fold
from conceptbag.models.fitting.refitting import Refitter
from conceptbag.settings.study import Evaluation
from conceptbag.splitting.folds import Folds
from conceptbag.text.chosen_preprocessing import load_chosen
from conceptbag.text.tokens import Tokens

with job(snakemake) as settings:
    files, place = snakemake.input, snakemake.wildcards
    chosen = load_chosen(files.chosen)
    if files.summary:
        names = best_candidate(files.summary[0])[:2]
        refitter = Refitter.named(*names, settings["sweep"], int(chosen.min_documents))
        fit = partial(refitter.fit, Tokens.load(files.tokens))
    else:
        documents = StudyTexts.load([files.corpus, *files.prebuild], files.tokens, files.embeddings)
        vocabulary = next(map(Vocabulary.load, files.vocabulary), None)
        options = settings["classifier"] | {"language": chosen.language, "vocabulary": vocabulary}
        fit = partial(fit_auto_on_fold, documents, **options)
    point = curve_point(
        partial(fit, threads=snakemake.threads),
        Folds.load(files.folds),
        int(place.fold),
        float(place.share),
        Evaluation(**settings["evaluation"]),
        settings["seed"],
    )
    save_record(snakemake.output[0], point)
