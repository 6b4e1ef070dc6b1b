import json

from conceptbag.corpora.corpus import read_corpus
from conceptbag.corpora.vocabularies.vocabulary import Vocabulary
from conceptbag.evaluate.advice.coverage import coverage_table
from conceptbag.evaluate.errors.sheets import MOST_SUSPECTS, LabelCells, write_sheet
from conceptbag.evaluate.held_out import HeldOutReader
from conceptbag.evaluate.study.described import described_files
from conceptbag.evaluate.study.study_review import CandidateFolds
from conceptbag.io.jobs import job
from conceptbag.io.spreadsheets import write_csv
from conceptbag.io.storage import write_text
from conceptbag.splitting.folds import Folds
from conceptbag.text.tokens import read_corpus_rows

with job(snakemake) as settings:
    files, output = snakemake.input, snakemake.output
    folds, vocabulary = Folds.load(files.folds), next(map(Vocabulary.load, files.vocabulary), None)
    candidate, models = described_files(settings, files.summary, files.models, folds)
    described = CandidateFolds(HeldOutReader(folds, files.splits), candidate, models)
    texts, rows = read_corpus(files.corpus).full_texts(), read_corpus_rows(files.tokens)[folds.rows]
    cells = LabelCells.of(settings["separator"], vocabulary)
    review = described.review([texts[row] for row in rows], cells)
    overview = review.overview(candidate, not files.summary, folds.leading_measure)
    write_text(output.overview, json.dumps(overview._asdict()))
    write_csv(output.confusions, review.confusions)
    write_sheet(output.suspects, review.suspects(MOST_SUSPECTS))
    write_sheet(output.conflicts, review.conflicts)
    write_csv(output.coverage, coverage_table(described.trials()))
