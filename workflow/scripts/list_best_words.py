from conceptbag.artifacts import load_record
from conceptbag.evaluate.held_out import HeldOutReader
from conceptbag.evaluate.study.word_tables import best_words
from conceptbag.io.jobs import job
from conceptbag.io.spreadsheets import write_csv
from conceptbag.reduce.ranking import Ranking
from conceptbag.splitting.folds import Folds

with job(snakemake) as settings:
    reader = HeldOutReader(Folds.load(snakemake.input.folds), snakemake.input.splits)
    results = reader.read([("", "")], snakemake.input.models)
    rankings = map(Ranking.load, snakemake.input.ranking)
    vocabularies = (load_record(path, ["vocabulary"])["vocabulary"] for path in snakemake.input.bow)
    folds = zip(results, reader.trained_classes, rankings, vocabularies, strict=True)
    write_csv(snakemake.output[0], best_words(folds))
