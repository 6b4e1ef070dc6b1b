from conceptbag.corpora.cut_files import write_cut_file
from conceptbag.corpora.stream import file_documents
from conceptbag.io.jobs import job
from conceptbag.models.batches import in_batches
from conceptbag.predict.label_parts import write_notes

with job(snakemake) as settings:
    corpus, file, notes = snakemake.wildcards.corpus, snakemake.params.file, list[str]()
    documents = file_documents(corpus, settings["corpora"][corpus], file, notes)
    write_cut_file(snakemake.output[0], in_batches(documents, lambda each: len(each.full_text())))
    write_notes(snakemake.log.notes, notes, file.path)
