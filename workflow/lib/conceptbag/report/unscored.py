"""The report of a study that has too few labels to score."""

from conceptbag.corpora.corpus import read_corpus
from conceptbag.evaluate.classes.class_words import class_words
from conceptbag.evaluate.study.results import Results
from conceptbag.io import layout
from conceptbag.io.storage import write_text
from conceptbag.models.saving.saved_form import load_model
from conceptbag.report.page import render
from conceptbag.report.provenance import corpus_record
from conceptbag.report.words.model import MOST_MEANINGS


def build_unscored_report(results: Results, config: str) -> None:
    model = load_model(results.path(layout.MODEL))[0]
    files = list(map(results.corpus_file, results.study.corpora))
    texts = [text for file in files for text in read_corpus(file).full_texts()]
    meanings = class_words(model, texts, count=12)
    page = render(
        "unscored.html",
        name=results.folder.name,
        study=results.study,
        model=model,
        labelled=len(results.folds.ids),
        meanings=meanings[:MOST_MEANINGS],
        label_next=results.table(layout.LABEL_NEXT),
        corpora=list(map(corpus_record, files)),
        config=config,
    )
    results.path(layout.FIGURES).mkdir(exist_ok=True)
    write_text(results.path(layout.REPORT), page)
