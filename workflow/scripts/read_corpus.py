from pathlib import Path

from conceptbag.corpora.build import build_corpus
from conceptbag.jobs import job
from conceptbag.settings.corpus import CorpusSettings

with job(snakemake.log[0], snakemake.params.settings) as settings:
    tree = snakemake.input.get("mesh_tree")
    build_corpus(
        settings["name"],
        CorpusSettings(**settings["corpus"]),
        Path(snakemake.input.raw),
        Path(tree) if tree else None,
        Path(snakemake.output[0]),
    )
