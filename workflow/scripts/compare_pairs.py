from pathlib import Path

from conceptbag.evaluate.named_pairs import comparison_table
from conceptbag.evaluate.study_results import Results
from conceptbag.jobs import job
from conceptbag.settings.study import Study
from conceptbag.settings.validation import validate
from conceptbag.spreadsheets import write_csv

with job(snakemake) as settings:
    results = Results(Path(snakemake.output[0]).parent, validate(Study, settings["study"], "study"))
    write_csv(snakemake.output[0], comparison_table(results))
