from conceptbag.evaluate.tables import preprocessing_table
from conceptbag.jobs import job
from conceptbag.spreadsheets import write_csv
from conceptbag.text.tokens import read_description

with job(snakemake) as settings:
    write_csv(
        snakemake.output[0], preprocessing_table(read_description(snakemake.input[0])["counts"])
    )
