import pyarrow.parquet as pq

from conceptbag.artifacts import save_record
from conceptbag.io.jobs import job
from conceptbag.represent.own_vectors import read_own_vectors
from conceptbag.splitting.folds import Folds

with job(snakemake) as settings:
    ids = pq.ParquetFile(snakemake.input.corpora[0]).read(["id"])["id"].to_pylist()
    found = read_own_vectors(settings["path"], ids, Folds.load(snakemake.input.folds).ids)
    save_record(snakemake.output[0], {"vectors": found.vectors, "encoder_spec": None})
