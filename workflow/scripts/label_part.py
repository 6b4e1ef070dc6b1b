from conceptbag.corpora.cut_files import read_piece
from conceptbag.corpora.stream import file_documents
from conceptbag.io.jobs import job
from conceptbag.models.saving.saved_form import load_model
from conceptbag.predict.label_parts import write_notes, write_part
from conceptbag.predict.labelling import Labeller

with job(snakemake) as settings:
    corpus, file, notes = snakemake.wildcards.corpus, snakemake.params.file, list[str]()
    if "piece" in settings:
        documents = read_piece(snakemake.input.cut[0], *settings["piece"])
    else:
        documents = file_documents(corpus, settings["corpora"][corpus], file, notes)
    labeller = Labeller(load_model(snakemake.input.model)[0], cores=snakemake.threads)
    notes += write_part(snakemake.output[0], labeller, documents, file.path)
    write_notes(snakemake.log.notes, notes, file.path)
