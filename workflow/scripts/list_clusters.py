from conceptbag.evaluate.word_tables import cluster_contents
from conceptbag.jobs import job
from conceptbag.represent.bag import Bag
from conceptbag.represent.features import Features
from conceptbag.splits import Split
from conceptbag.spreadsheets import write_csv

with job(snakemake) as settings:
    (membership,) = Features.load(snakemake.input.features).feature_map["factors"]
    bag, split = Bag.load(snakemake.input.bow), Split.load(snakemake.input.split)
    write_csv(snakemake.output[0], cluster_contents(bag, membership, split))
