from conceptbag.artifacts import load_record
from conceptbag.io.jobs import job
from conceptbag.models.model import Model
from conceptbag.models.saving.saved_form import save_model

with job(snakemake) as settings:
    save_model(snakemake.output[0], Model.from_record(load_record(snakemake.input.model)))
