from conceptbag.io.jobs import job
from conceptbag.represent.bag import fit_fold_bag
from conceptbag.settings.representation import Terms
from conceptbag.splitting.stratified import Split
from conceptbag.text.chosen_preprocessing import load_chosen
from conceptbag.text.tokens import Tokens

with job(snakemake) as settings:
    tokens = Tokens.load(snakemake.input.tokens)
    fit_fold_bag(
        tokens.sequences,
        Split.load(snakemake.input.split),
        tokens.unlabelled if settings["prebuild"] else None,
        Terms(**settings["terms"]),
        int(load_chosen(snakemake.input.chosen).min_documents),
        settings["fit_on"],
    ).save(snakemake.output[0])
