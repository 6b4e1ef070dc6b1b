from conceptbag.io.jobs import job
from conceptbag.represent.bag import Bag
from conceptbag.represent.clusters import cluster_features
from conceptbag.settings.representation import Representation
from conceptbag.splitting.stratified import Split

with job(snakemake) as settings:
    representation = Representation(**settings["representation"])
    counts, split = Bag.load(snakemake.input.bow).rows("counts"), Split.load(snakemake.input.split)
    cluster_features(counts, split, representation, settings["seed"]).save(snakemake.output[0])
