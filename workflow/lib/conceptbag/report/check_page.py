"""The page of `conceptbag evaluate`."""

from conceptbag.corpora.corpus import Corpus
from conceptbag.evaluate.check_tables import bands_with_labels
from conceptbag.evaluate.diagnosis import diagnose_check
from conceptbag.evaluate.model_check import ModelCheck
from conceptbag.report.check_words import warnings
from conceptbag.report.model_words import model_facts
from conceptbag.report.page import render_page


def check_page(check: ModelCheck, corpus: Corpus) -> str:
    return render_page(
        diagnose_check(check),
        "check.html",
        name=check.models[0].name,
        steps=check.next_steps,
        bands=[[row] for row in bands_with_labels(check).to_dict("records")],
        shades=[],
        failed=check.whole.failed,
        check=check,
        corpus=corpus,
        warnings=list(warnings(check)),
        facts=[(each, model_facts(each.model)) for each in check.models],
    )
