import pandas as pd

from conceptbag.evaluate.study.tables import preprocessing_table
from conceptbag.io.jobs import job
from conceptbag.io.spreadsheets import write_csv
from conceptbag.text.chosen_preprocessing import chosen_rows, load_chosen
from conceptbag.text.tokens import read_description

with job(snakemake) as settings:
    counts = read_description(snakemake.input.tokens)["counts"]
    table = preprocessing_table(counts)
    chosen = chosen_rows(load_chosen(snakemake.input.chosen), counts["documents"])
    write_csv(snakemake.output[0], pd.concat([table, pd.DataFrame(chosen, columns=table.columns)]))
