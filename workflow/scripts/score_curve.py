from conceptbag.corpora.vocabularies.vocabulary import Vocabulary
from conceptbag.evaluate.advice.learning_curve import LearningCurve
from conceptbag.evaluate.held_out import HeldOutReader
from conceptbag.evaluate.stats.hierarchy import Hierarchy
from conceptbag.evaluate.study.described import described_files
from conceptbag.io.jobs import job
from conceptbag.io.spreadsheets import write_csv
from conceptbag.splitting.folds import Folds

with job(snakemake) as settings:
    files, shares = snakemake.input, settings["shares"]
    folds, vocabulary = Folds.load(files.folds), next(map(Vocabulary.load, files.vocabulary), None)
    count = len(files.splits)
    curve = LearningCurve(
        HeldOutReader(folds, files.splits),
        *described_files(settings, files.summary, files.models, folds),
        {share: files.points[at * count : (at + 1) * count] for at, share in enumerate(shares)},
        settings["beta"],
        settings["seed"],
        Hierarchy.of(vocabulary),
    )
    named = vocabulary if settings["has_names"] else None
    names = dict(zip(named.ids, named.names, strict=True)) if named else None
    write_csv(snakemake.output.curve, curve.table())
    write_csv(snakemake.output.classes, curve.class_table(names))
