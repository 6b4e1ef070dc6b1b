import pandas as pd

from conceptbag.corpora.vocabularies.vocabulary import Vocabulary
from conceptbag.evaluate.held_out import HeldOutReader
from conceptbag.evaluate.stats.hierarchy import Hierarchy
from conceptbag.evaluate.study.scoring import StudyScores
from conceptbag.evaluate.study.tables import class_table, summarise, thresholds_to_score
from conceptbag.io.jobs import job
from conceptbag.io.spreadsheets import write_csv
from conceptbag.learn.rules.label_bounds import label_bounds
from conceptbag.splitting.folds import Folds
from conceptbag.text.tokens import read_description

with job(snakemake) as settings:
    files, candidates = snakemake.input, settings["candidates"]
    folds, vocabulary = Folds.load(files.folds), next(map(Vocabulary.load, files.vocabulary), None)
    scores = StudyScores(
        HeldOutReader(folds, files.splits).read(candidates, files.models),
        folds.statuses,
        thresholds_to_score(
            settings["thresholds"], candidates, label_bounds(folds.label_matrix).gives_one
        ),
        settings["beta"],
        Hierarchy.of(vocabulary),
    )
    scores.save_by_class(snakemake.output.scores)
    write_csv(snakemake.output.folds, scores.by_fold())
    write_csv(snakemake.output.summary, summarise(scores.by_fold(), folds.leading_measure))
    write_csv(snakemake.output.by_examples, scores.by_examples(settings["repeats"]))
    scored = pd.concat(scores.by_class(only_scored=True))
    sizes = read_description(files.tokens)["class_sizes"]
    named = vocabulary if settings["has_names"] else None
    write_csv(snakemake.output.classes, class_table(scored, sizes, folds.statuses, named))
