from conceptbag.io.jobs import job
from conceptbag.io.storage import write_text
from conceptbag.plan.sizes import FoldSize
from conceptbag.settings.learner import Learner
from conceptbag.settings.representation import Representation
from conceptbag.splitting.folds import Folds

with job(snakemake) as settings:
    representations = [Representation(**entry) for entry in settings["representations"]]
    learners = [Learner(**entry) for entry in settings["learners"]]
    FoldSize.largest(Folds.load(snakemake.input[0])).check_limits(representations, learners)
    write_text(snakemake.output[0], "The study is within the limits.\n")
