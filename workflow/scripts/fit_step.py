from conceptbag.io.jobs import job
from conceptbag.represent.steps import Fitted
from conceptbag.splitting.parts import TrainingPart

with job(snakemake) as settings:
    fitted = Fitted(TrainingPart.load(snakemake.input.training), dict(snakemake.input.items()))
    settings["step"].fit(fitted).save(snakemake.output[0])
