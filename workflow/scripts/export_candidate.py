from conceptbag.corpora.vocabularies.vocabulary import Vocabulary
from conceptbag.io.jobs import job
from conceptbag.learn.fold_models import FoldModels
from conceptbag.models.fitting.export import candidate_model
from conceptbag.models.saving.saved_form import save_model
from conceptbag.represent.steps import Fitted
from conceptbag.splitting.parts import TrainingPart

with job(snakemake) as settings:
    files = snakemake.input
    model = candidate_model(
        settings["representation"],
        Fitted(TrainingPart.load(files.training), dict(files.items())),
        FoldModels.load(files.models),
        settings["thresholds"],
        settings["evaluation"],
        *map(Vocabulary.load, files.vocabulary),
    )
    save_model(snakemake.output[0], model)
