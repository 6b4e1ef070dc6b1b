from conceptbag.jobs import job
from conceptbag.represent.bag import Bag
from conceptbag.represent.clusters import fit_clusters
from conceptbag.represent.features import Features
from conceptbag.settings.representation import Representation
from conceptbag.splits import Split

with job(snakemake.log[0], snakemake.params.settings) as settings:
    representation = Representation(**settings["representation"])
    counts = Bag.load(snakemake.input.bow).rows("counts")
    labels = Split.load(snakemake.input.split).train_labels
    feature_map = fit_clusters(counts[: len(labels)], labels, representation, settings["seed"])
    Features.mapped(counts, feature_map).save(snakemake.output[0])
