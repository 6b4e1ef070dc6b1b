from pathlib import Path

from conceptbag.evaluate.study.named_pairs import comparison_table
from conceptbag.evaluate.study.results import Results
from conceptbag.io.jobs import job
from conceptbag.io.spreadsheets import write_csv
from conceptbag.settings.study import Study
from conceptbag.settings.validation import validate

with job(snakemake) as settings:
    results = Results(Path(snakemake.output[0]).parent, validate(Study, settings["study"], "study"))
    write_csv(snakemake.output[0], comparison_table(results))
