from pathlib import Path

from conceptbag.evaluate.study.results import Results
from conceptbag.io.jobs import job
from conceptbag.io.recipes import note_content
from conceptbag.io.storage import write_text
from conceptbag.report.paper.texts import paper_texts

with job(snakemake) as settings:
    results = Results.of_job(Path(snakemake.output[0]).parents[1], settings)
    texts = paper_texts(results, settings["group"], settings["estimators"], settings["choices"])
    for pattern, text in texts.items():
        write_text(results.path(pattern), text)
        note_content(str(results.path(pattern)))
