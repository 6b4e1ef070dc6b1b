from conceptbag.io.jobs import job
from conceptbag.io.storage import write_text
from conceptbag.plan.sizes import FoldSize
from conceptbag.splitting.folds import Folds

with job(snakemake) as settings:
    size = FoldSize(*Folds.load(snakemake.input.folds).size)
    size.check_limits(settings["representations"], settings["learners"])
    write_text(snakemake.output[0], "The study is within the limits.\n")
