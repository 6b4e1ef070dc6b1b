import os
import sys
from pathlib import Path

# In a checkout, the rules and their jobs use the library that stands beside them.
library = Path(str(workflow.current_basedir)).parent / "lib"
if (library / "conceptbag").is_dir():
    sys.path.insert(0, str(library))
    paths = filter(None, [str(library), os.getenv("PYTHONPATH")])
    os.environ.update(PYTHONPATH=os.pathsep.join(paths))

from conceptbag.plan.files import Files
from conceptbag.plan.messages import plan_or_exit, print_errors, print_outcome
from conceptbag.plan.params import Params
from conceptbag.plan.plan import one_of
from conceptbag.plan.resources import dense_memory, memory, minutes, model_memory, threads_by_size
from conceptbag.plan.scheduler import lift_default_rate_limit

plan = plan_or_exit(config, workflow.configfiles)
files = Files(plan)
settings_for = Params(plan)


wildcard_constraints:
    corpus=one_of(plan.sources),
    study=one_of(plan.studies),
    fold=r"\d+|all",
    representation=plan.names(),
    learner=one_of(learner.name for study in plan.studies.values() for learner in study.learners),
