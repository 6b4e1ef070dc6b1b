from pathlib import Path

from conceptbag.io.jobs import job
from conceptbag.io.layout import log_of, notes_of, recipe_of
from conceptbag.io.storage import write_text

with job(snakemake):
    for path in snakemake.params.stale:
        for own in (path, recipe_of(path), log_of(path), notes_of(path)):
            Path(own).unlink(missing_ok=True)
    write_text(snakemake.output[0], "".join(f"{path}\n" for path in snakemake.params.stale))
