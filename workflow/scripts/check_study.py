from conceptbag.evaluate.feasibility import check_feasible
from conceptbag.evaluate.folds import Folds
from conceptbag.jobs import job
from conceptbag.settings.learner import Learner
from conceptbag.settings.representation import Representation
from conceptbag.storage import write_text

with job(snakemake.log[0], snakemake.params.settings) as settings:
    folds = Folds.load(snakemake.input[0])
    representations = [Representation(**entry) for entry in settings["representations"]]
    learners = [Learner(**entry) for entry in settings["learners"]]
    check_feasible(representations, learners, len(folds.rows), folds.largest_training_part)
    write_text(snakemake.output[0], "The study is within the limits.\n")
