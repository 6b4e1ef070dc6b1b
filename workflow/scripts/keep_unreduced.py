from conceptbag.io.jobs import job
from conceptbag.represent.bag import Bag
from conceptbag.represent.concepts import Concepts, unreduced
from conceptbag.represent.features import Features
from conceptbag.settings.representation import Representation

with job(snakemake) as settings:
    representation = Representation(**settings["representation"])
    bag = Bag.load(snakemake.input.bow)
    concepts = Concepts.load(snakemake.input.concepts) if representation.kind == "boc" else None
    feature_map = unreduced(bag, concepts, representation)
    Features.mapped(bag.rows(representation.weighting), feature_map).save(snakemake.output[0])
