from conceptbag.artifacts import load_record
from conceptbag.evaluate.held_out import read_held_out
from conceptbag.evaluate.word_tables import best_words
from conceptbag.jobs import job
from conceptbag.reduce.ranking import Ranking
from conceptbag.spreadsheets import write_csv

with job(snakemake.log[0], snakemake.params.settings) as settings:
    results = read_held_out([("", "")], snakemake.input.models, snakemake.input.splits)
    rankings = map(Ranking.load, snakemake.input.ranking)
    vocabularies = (load_record(path, ["vocabulary"])["vocabulary"] for path in snakemake.input.bow)
    write_csv(snakemake.output[0], best_words(zip(results, rankings, vocabularies, strict=True)))
