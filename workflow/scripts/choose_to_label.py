import pandas as pd

from conceptbag.artifacts import load_record
from conceptbag.corpora.vocabularies.vocabulary import Vocabulary
from conceptbag.evaluate.advice.label_next import COLUMNS, Pool
from conceptbag.evaluate.errors.sheets import LabelCells, write_sheet
from conceptbag.evaluate.study.described import best_candidate
from conceptbag.io.jobs import job
from conceptbag.io.layout import ALL
from conceptbag.models.fitting.in_study import StudyTexts
from conceptbag.models.fitting.refitting import Refitter
from conceptbag.models.model import Model
from conceptbag.settings.study import Evaluation
from conceptbag.splitting.folds import Folds
from conceptbag.text.chosen_preprocessing import load_chosen
from conceptbag.text.tokens import Tokens

with job(snakemake) as settings:
    files, seed = snakemake.input, settings["seed"]
    tokens, table = Tokens.load(files.tokens), pd.DataFrame(columns=COLUMNS)
    if len(tokens.unlabelled):
        documents = StudyTexts.load([files.corpus, *files.prebuild], files.tokens, files.embeddings)
        pool = Pool(tokens, documents, seed)
        if files.summary:
            representation, learner, threshold = best_candidate(files.summary[0])
            whole = Folds.load(files.folds).split(ALL, Evaluation(**settings["evaluation"]), seed)
            min_documents = int(load_chosen(files.chosen).min_documents)
            refitter = Refitter.named(representation, learner, settings["sweep"], min_documents)
            scored = pool.scored_by_candidate(refitter, threshold, whole)
        else:
            scored = pool.scored_by_model(Model.from_record(load_record(files.model[0])))
        vocabulary = next(map(Vocabulary.load, files.vocabulary), None)
        table = pool.table(scored, LabelCells.of(settings["separator"], vocabulary))
    write_sheet(snakemake.output[0], table)
