"""The page of `conceptbag evaluate`."""

from typing import Any

import pandas as pd

from conceptbag.corpora.corpus import Corpus
from conceptbag.evaluate.bootstrap import RESAMPLES
from conceptbag.evaluate.check_tables import bands_with_labels, class_table
from conceptbag.evaluate.confusions import confused_rows
from conceptbag.evaluate.gains import LEAST_EXAMPLES, Verdict
from conceptbag.evaluate.mistakes import opening
from conceptbag.evaluate.model_check import ModelCheck
from conceptbag.report.check_words import comparison_sentences, warnings
from conceptbag.report.model_words import model_facts, plain_result
from conceptbag.report.page import render_page
from conceptbag.report.provenance import versions

_CLASSES, _PAIRS, _SUSPECTS, _CONFLICTS = 2000, 30, 50, 20
_EXAMPLES_A_PAIR, _CHARACTERS = 2, 240


def check_page(check: ModelCheck, corpus: Corpus) -> str:
    classes, suspects = class_table(check), check.suspects[:_SUSPECTS]
    if "gain" in check.whole.classes:
        classes = classes.join(check.whole.classes["gain"])
    return render_page(
        template="check.html",
        name=check.models[0].name,
        shades=[],
        check=check,
        corpus=corpus,
        plain_result=plain_result,
        comparison_sentences=lambda part: list(comparison_sentences(check, part)),
        warnings=list(warnings(check)),
        class_count=len(classes),
        classes=classes[:_CLASSES].to_dict("records"),
        bands=[[row] for row in bands_with_labels(check).to_dict("records")],
        pairs=_with_examples(check, check.confusions[:_PAIRS]),
        suspects=suspects.to_dict("records"),
        conflicts=check.conflicts[:_CONFLICTS],
        excerpt=lambda text: opening(text, _CHARACTERS),
        facts=[(each, model_facts(each.model)) for each in check.models],
        versions=versions(),
        resamples=RESAMPLES,
        least_examples=LEAST_EXAMPLES,
        Verdict=Verdict,
    )


def _with_examples(check: ModelCheck, pairs: pd.DataFrame) -> list[dict[str, Any]]:
    rows = confused_rows(check.models[0].result, pairs)
    return [
        pair | {"rows": own[:_EXAMPLES_A_PAIR].tolist()}
        for pair, own in zip(pairs.to_dict("records"), rows, strict=True)
    ]
