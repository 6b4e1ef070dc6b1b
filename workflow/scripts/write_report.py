from pathlib import Path

from conceptbag.io.jobs import job
from conceptbag.report.build import build_report

with job(snakemake) as settings:
    folder, tree = Path(snakemake.output.page).parent, snakemake.params.source.mesh_tree
    build_report(folder, settings["study"], settings["config"], tree)
