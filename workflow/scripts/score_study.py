from conceptbag.evaluate.folds import Folds
from conceptbag.evaluate.held_out import HeldOutReader
from conceptbag.evaluate.tables import class_table, score_tables, summarise, thresholds_to_score
from conceptbag.jobs import job
from conceptbag.spreadsheets import write_csv
from conceptbag.storage import atomic_path
from conceptbag.text.tokens import read_description

with job(snakemake) as settings:
    reader = HeldOutReader(Folds.load(snakemake.input.folds), snakemake.input.splits)
    results = reader.read(settings["candidates"], snakemake.input.models)
    statuses, candidates = reader.folds.statuses, settings["candidates"]
    thresholds = thresholds_to_score(
        settings["thresholds"], candidates, reader.folds.one_label_each
    )
    scores, fold_scores = score_tables(results, statuses, thresholds, settings["beta"])
    with atomic_path(snakemake.output.scores) as scratch:
        scores.to_parquet(scratch, index=False)
    write_csv(snakemake.output.folds, fold_scores)
    write_csv(snakemake.output.summary, summarise(fold_scores))
    sizes = read_description(snakemake.input.tokens)["class_sizes"]
    write_csv(snakemake.output.classes, class_table(scores, sizes, statuses))
