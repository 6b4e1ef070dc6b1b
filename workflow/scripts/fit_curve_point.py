from conceptbag.artifacts import save_record
from conceptbag.evaluate.study.described import best_candidate
from conceptbag.io.jobs import job
from conceptbag.models.fitting.refitting import Refitter
from conceptbag.settings.study import AUTO
from conceptbag.splitting.parts import TrainingPart
from conceptbag.splitting.shares import share_of

with job(snakemake) as settings:
    files, share = snakemake.input, float(snakemake.wildcards.share)
    candidate = (AUTO, AUTO) if settings["auto"] else best_candidate(*files.best)[:2]
    part = share_of(TrainingPart.load(files.training), share, settings["evaluation"])
    fitted = Refitter(dict(files.items()), settings).fit_share(candidate, part, snakemake.threads)
    save_record(snakemake.output[0], fitted)
