from conceptbag.io.jobs import job
from conceptbag.reduce.projection import fit_projection
from conceptbag.represent.bag import Bag
from conceptbag.represent.concepts import Concepts
from conceptbag.represent.features import Features
from conceptbag.settings.representation import Representation

with job(snakemake) as settings:
    representation = Representation(**settings["representation"])
    bag = Bag.load(snakemake.input.bow)
    concepts = Concepts.load(snakemake.input.concepts) if representation.kind == "boc" else None
    feature_map = fit_projection(bag, concepts, representation, settings["seed"])
    Features.mapped(bag.rows(representation.weighting), feature_map).save(snakemake.output[0])
