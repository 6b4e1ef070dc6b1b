from conceptbag.io.jobs import job
from conceptbag.reduce.ranking import rank_features
from conceptbag.represent.bag import Bag
from conceptbag.represent.concepts import Concepts, concept_factors
from conceptbag.settings.representation import Representation
from conceptbag.splitting.stratified import Split

with job(snakemake) as settings:
    representation = Representation(**settings["representation"])
    bag = Bag.load(snakemake.input.bow)
    concepts = Concepts.load(snakemake.input.concepts) if representation.kind == "boc" else None
    labels = Split.load(snakemake.input.split).train_labels
    rank_features(bag, concept_factors(concepts, representation), labels, representation).save(
        snakemake.output[0]
    )
