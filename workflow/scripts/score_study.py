from conceptbag.evaluate.folds import Folds
from conceptbag.evaluate.held_out import read_held_out
from conceptbag.evaluate.tables import class_table, score_tables, summarise
from conceptbag.jobs import job
from conceptbag.spreadsheets import write_csv
from conceptbag.storage import atomic_path
from conceptbag.text.tokens import read_description

with job(snakemake.log[0], snakemake.params.settings) as settings:
    results = read_held_out(settings["candidates"], snakemake.input.models, snakemake.input.splits)
    statuses = Folds.load(snakemake.input.folds).statuses
    scores, fold_scores = score_tables(results, statuses, settings["thresholds"], settings["beta"])
    with atomic_path(snakemake.output.scores) as scratch:
        scores.to_parquet(scratch, index=False)
    write_csv(snakemake.output.folds, fold_scores)
    write_csv(snakemake.output.summary, summarise(fold_scores))
    sizes = read_description(snakemake.input.tokens)["class_sizes"]
    write_csv(snakemake.output.classes, class_table(scores, sizes, statuses))
