from pathlib import Path

from conceptbag.corpora.build import build_corpus
from conceptbag.jobs import job
from conceptbag.settings.corpus import CorpusSettings

with job(snakemake) as settings:
    raw, *tree = map(Path, snakemake.params.paths)
    build_corpus(
        settings["name"],
        CorpusSettings(**settings["corpus"]),
        raw,
        tree[0] if tree else None,
        Path(snakemake.output[0]),
    )
