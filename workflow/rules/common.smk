import os
import sys
from functools import partial
from pathlib import Path

# In a checkout, the rules and their jobs use the library that stands beside them.
library = Path(str(workflow.current_basedir)).parent / "lib"
if (library / "conceptbag").is_dir():
    sys.path.insert(0, str(library))
    paths = filter(None, [str(library), os.getenv("PYTHONPATH")])
    os.environ.update(PYTHONPATH=os.pathsep.join(paths))

from conceptbag.io import layout
from conceptbag.io.layout import fill, log_of, notes_of
from conceptbag.plan.class_counts import check_class_counts
from conceptbag.plan.edits import Edits
from conceptbag.plan.plan import one_of
from conceptbag.plan.refusals import exit_on_error
from conceptbag.plan.stages import ingredients as uses
from conceptbag.plan.stages import needs
from conceptbag.plan.stages.files import Files
from conceptbag.plan.stages.labelled import FILE_PATTERN, PIECE_PATTERN, Labelled, file_of
from conceptbag.plan.stages.recipes import Recipes
from conceptbag.plan.stages.resources import (
    Memory,
    encoding_threads,
    labelling_minutes,
    labelling_threads,
    learner_threads,
    memory_by_input,
    minutes,
    threads_by_size,
    word_vector_threads,
)
from conceptbag.plan.stages.tables import TABLES
from conceptbag.represent.representation import Representation
from conceptbag.represent.stored import OwnVectors, WordTable
from conceptbag.running.hooks import Run
from conceptbag.running.snakemake_internals import given_cores, module_prefix, will_be_made

this_run = Run(workflow, config)
plan = this_run.plan
files, memory = Files(plan), Memory(plan)
edits = Edits(plan, partial(will_be_made, workflow), module_prefix(workflow))
labelled = Labelled(plan, module_prefix(workflow))
recipes = Recipes(plan, rules, workflow.is_main_process, this_run.is_module, this_run.is_dry)


wildcard_constraints:
    corpus=one_of(plan.sources),
    study=one_of(plan.studies),
    fold=r"\d+|all",
    share=r"0\.\d+",
    representation=one_of(own.name for own in plan.needs(Representation)),
    learner=one_of(learner.name for study in plan.studies.values() for learner in study.learners),
