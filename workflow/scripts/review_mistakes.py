import json
from pathlib import Path

from conceptbag.evaluate.errors.sheets import write_sheet
from conceptbag.evaluate.study.model_folds import study_next_steps
from conceptbag.evaluate.study.results import Results
from conceptbag.io.jobs import job
from conceptbag.io.spreadsheets import write_csv
from conceptbag.io.storage import write_text

with job(snakemake) as settings:
    output = snakemake.output
    steps = study_next_steps(Results.of_job(Path(output.overview).parent, settings))
    write_text(output.overview, json.dumps(steps.overview._asdict()))
    write_csv(output.confusions, steps.confusions)
    write_sheet(output.suspects, steps.suspects)
    write_sheet(output.conflicts, steps.conflicts)
    write_csv(output.coverage, steps.coverage)
