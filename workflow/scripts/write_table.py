from pathlib import Path
from pkgutil import resolve_name

from conceptbag.evaluate.study.results import Results
from conceptbag.evaluate.study.writing import write_table
from conceptbag.io.jobs import job
from conceptbag.io.layout import study_folder

with job(snakemake) as settings:
    paths = list(map(Path, snakemake.output))
    folder = study_folder(paths[0], snakemake.wildcards.study)
    tables = resolve_name(settings["function"])(Results.of_job(folder, settings))
    for path, table in zip(paths, tables if len(paths) > 1 else [tables], strict=True):
        write_table(path, table)
