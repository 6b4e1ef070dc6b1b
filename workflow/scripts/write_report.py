from pathlib import Path

from conceptbag.io.jobs import job
from conceptbag.report.build import build_report
from conceptbag.settings.study import Study
from conceptbag.settings.validation import validate

with job(snakemake) as settings:
    folder, study = Path(snakemake.output.page).parent, validate(Study, settings["study"], "study")
    build_report(folder, study, settings["config"], *snakemake.params.mesh_tree)
