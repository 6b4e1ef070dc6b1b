from conceptbag.auto.candidate import Candidate
from conceptbag.auto.model_files import save_model
from conceptbag.auto.text_map import TextMap
from conceptbag.jobs import job
from conceptbag.learn.fold_models import FoldModels
from conceptbag.represent.bag import Bag
from conceptbag.represent.features import Features
from conceptbag.settings.representation import Representation
from conceptbag.splits import Split
from conceptbag.text.tokens import read_description

with job(snakemake.log[0], snakemake.params.settings) as settings:
    representation = Representation(**settings["representation"])
    features = Features.load(snakemake.input.features)
    source: TextMap | str = representation.model
    if representation.kind != "encoder":
        tokenizer = read_description(snakemake.input.tokens)["tokenizer"]
        source = TextMap.of(
            tokenizer, Bag.load(snakemake.input.bow[0]), representation, features.feature_map
        )
    fitted, split = FoldModels.load(snakemake.input.models), Split.load(snakemake.input.split)
    tuned = "tuned" in settings["thresholds"]
    save_model(snakemake.output[0], Candidate.bundle(source, features, fitted, split, tuned))
