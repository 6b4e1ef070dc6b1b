from conceptbag.evaluate.study.word_tables import cluster_contents
from conceptbag.io.jobs import job
from conceptbag.io.spreadsheets import write_csv
from conceptbag.represent.bag import Bag
from conceptbag.represent.features import Features
from conceptbag.splitting.stratified import Split

with job(snakemake) as settings:
    (membership,) = Features.load(snakemake.input.features).feature_map["factors"]
    bag, split = Bag.load(snakemake.input.bow), Split.load(snakemake.input.split)
    write_csv(snakemake.output[0], cluster_contents(bag, membership, split))
