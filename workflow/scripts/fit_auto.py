from conceptbag.artifacts import save_record
from conceptbag.io.jobs import job
from conceptbag.models.fitting.in_study import fit_auto_on_part
from conceptbag.splitting.parts import TrainingPart

with job(snakemake) as settings:
    part, files = TrainingPart.load(snakemake.input.training), dict(snakemake.input.items())
    model = fit_auto_on_part(part, files, settings, snakemake.threads)
    save_record(snakemake.output[0], model.record())
