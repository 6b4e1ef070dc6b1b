from conceptbag.corpora.vocabularies.vocabulary import Vocabulary
from conceptbag.evaluate.advice.label_next import label_next_table
from conceptbag.evaluate.errors.sheets import LabelCells, write_sheet
from conceptbag.io.jobs import job

with job(snakemake) as settings:
    files = dict(snakemake.input.items())
    vocabulary = next(map(Vocabulary.load, files["vocabulary"]), None)
    cells = LabelCells.of(settings["label_separator"], vocabulary)
    write_sheet(snakemake.output[0], label_next_table(files, settings, cells))
