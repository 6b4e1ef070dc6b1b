"""What a saved model is and how good it should be, for `train` and `inspect`."""

from collections.abc import Iterator, Sequence
from itertools import compress

import numpy as np

from conceptbag.corpora.random_order import RANDOM_EVERY
from conceptbag.evaluate.classes.class_words import ClassWords
from conceptbag.evaluate.errors.documents import NamedTexts
from conceptbag.evaluate.errors.suspects import conflicting_rows
from conceptbag.evaluate.evaluation import LEAST_TO_BE_WEAK
from conceptbag.evaluate.saved.estimate import held_out_estimate, held_out_texts
from conceptbag.learn.rules.held_out_scores import LEAST_HELD_OUT
from conceptbag.models.model import NO_LABELS_TO_CHECK, Model
from conceptbag.report.words.result import result_lines, weakest_lines
from conceptbag.report.words.wording import counted, percent, printable, some

MOST_MEANINGS = 200  # classes whose words are all shown

_KINDS = {
    "auto": "the automatic model, which stacks its members",
    "ranker": "the automatic model, which shortlists and ranks",
    "candidate": "a candidate exported from a study; its scores are not probabilities",
}
_LABELS_GIVEN = {
    (True, True): "exactly one label",
    (True, False): "one label or more",
    (False, True): "one label or none",
    (False, False): "any number of labels, or none",
}
_CONFLICTS, _CLASSES = 5, 30


def estimate_lines(model: Model) -> Iterator[str]:
    if model.has_only_guesses:
        yield f"No estimate. {NO_LABELS_TO_CHECK}"
        return
    estimate = held_out_estimate(model)
    if estimate is None:
        yield "No estimate: it was saved without held-out scores. Train it again to get one."
        return
    texts = held_out_texts(model)
    if texts < LEAST_HELD_OUT:  # the choices that were made on so few scores flatter them too much
        yield (
            f"No estimate: only {counted(texts, 'different labelled text')} can test the model, "
            f"and it takes {LEAST_HELD_OUT}. Only texts that were drawn at random count. Label "
            "more of those in the corpus's own file. Without --find, conceptbag next and label "
            f"also pick one text in {RANDOM_EVERY} at random."
        )
        return
    which = "" if model.rule.unchecked is None else " of the classes that have labels"
    yield f"Estimate for new texts{which}, from {estimate.size:,} held out in training:"
    yield from (f"  {line}" for line in result_lines(estimate))
    sizes = estimate.class_counts["documents"]
    if small := int(sizes.between(1, LEAST_TO_BE_WEAK - 1).sum()):
        yield (
            f"  Classes with under {LEAST_TO_BE_WEAK} of those texts, too few to judge one by "
            f"one: {small:,}."
        )
    yield from weakest_lines(estimate)


def meaning_lines(model: Model, meanings: Sequence[ClassWords]) -> Iterator[str]:
    """The words of the classes that have only a name. Of very many, only the commonest."""
    assert model.rule.unchecked is not None
    unchecked = set(compress(model.classes, model.rule.unchecked))
    own = [each for each in meanings if each.label in unchecked]
    shown = own if len(own) <= MOST_MEANINGS else [each for each in own[:_CLASSES] if each.share]
    yield "What it took each name to mean, with the share of the unlabelled texts that get it:"
    width = max((len(some([each.name])) for each in shown), default=0)
    for each in shown:
        words = some(each.words, len(each.words), ", ") if each.share else "(no text)"
        yield f"  {some([each.name]):{width}} {percent(each.share):>5}  {words}".rstrip()
    if len(shown) < len(own):
        yield f"  and {len(own) - len(shown):,} more classes"
    yield "  If a class's words are wrong, mend its name in the vocabulary, or describe it there."


def empty_lines(documents: NamedTexts) -> Iterator[str]:
    pairs = zip(documents.ids, documents.texts, strict=True)
    if ids := [own for own, text in pairs if not text.strip()]:
        yield f"Labelled documents with no text: {len(ids):,} (id {some(ids, separator=', ')})."


def conflict_lines(documents: NamedTexts) -> Iterator[str]:
    conflicts, labels = conflicting_rows(documents.texts, documents.labels), documents.labels
    if conflicts:
        yield f"Texts that come more than once, with different labels: {len(conflicts):,}."
    for rows in conflicts[:_CONFLICTS]:
        ids_of: dict[str, list[str]] = {}
        for row in rows:
            ids_of.setdefault(some(labels[row], 3, ", ") or "none", []).append(documents.ids[row])
        sides = [f"{own} (id {some(ids, 3, ', ')})" for own, ids in ids_of.items()]
        shown = " against ".join(sides[:3]) + (" and others" if len(sides) > 3 else "")
        yield f'  "{some([documents.texts[rows[0]]])}": {shown}'
    if len(conflicts) > _CONFLICTS:
        yield "  `conceptbag evaluate` on this file lists them all."


def model_facts(model: Model) -> dict[str, str]:
    """What a model is, under a heading each."""
    origin, scorer, rule = model.origin, model.scorer, model.rule
    facts = {
        "Kind": _KINDS[model.record()["kind"]],
        "Gives a text": _LABELS_GIVEN[rule.at_least_one, rule.at_most_one],
        "Language": scorer.language,
        "Encoder": _encoder(model),
        "Classes": _classes(model),
    }
    if origin is None:
        return facts | {"Trained on": "not recorded in format versions 1 to 3"}
    source = f" of {printable(origin.source)}" if origin.source else ", given in Python"
    facts["Trained on"] = counted(len(origin.text_hashes), "labelled document") + source
    facts |= {"Data's SHA-256": origin.sha256} if origin.sha256 else {}
    return facts | {"Trained by": f"conceptbag {origin.version}"}


def _encoder(model: Model) -> str:
    revision = (model.scorer.encoder_spec or {}).get("revision")
    return (model.scorer.encoder or "none") + (f", revision {revision}" if revision else "")


def _classes(model: Model) -> str:
    names = model.names or list(map(str, model.classes))
    if model.origin is None:
        return f"{len(names):,}: {some(names, _CLASSES)}"
    sizes = model.origin.class_sizes
    largest = np.argsort(-sizes, kind="stable")[:_CLASSES]
    shown = "; ".join(f"{some([names[column]])} ({sizes[column]:,})" for column in largest)
    rest = f" and {len(names) - _CLASSES:,} more" if len(names) > _CLASSES else ""
    unseen = int((sizes == 0).sum())
    by_name = f", of which {unseen:,} from the vocabulary alone" if unseen else ""
    return f"{len(names):,}{by_name}. With their training documents: {shown}{rest}"
