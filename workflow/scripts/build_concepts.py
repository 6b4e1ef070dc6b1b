from conceptbag.io.jobs import job
from conceptbag.represent.bag import Bag
from conceptbag.represent.concepts import fit_concepts

with job(snakemake) as settings:
    bag = Bag.load(snakemake.input[0])
    fit_concepts(bag, settings["context"], settings["window"]).save(snakemake.output[0])
