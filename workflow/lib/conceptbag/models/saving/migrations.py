"""Bring the contents of a saved model of an earlier format version up to the present one."""

from collections.abc import Callable
from typing import Any

import numpy as np

from conceptbag.arrays.matrices import Integers, Matrix
from conceptbag.arrays.shortlists import best_in_rows
from conceptbag.artifacts import Record
from conceptbag.learn.class_model import rescaling_model
from conceptbag.learn.rules.decisions import DecisionRule
from conceptbag.learn.rules.held_out_scores import LIKELIEST_KEPT
from conceptbag.represent.encoding.spec import EncoderSpec
from conceptbag.settings.terms import Terms
from conceptbag.text.hashing import term_hashes
from conceptbag.text.tokenizer import normal_form

_FLATTERED = (
    "An earlier release tuned it on its held-out texts. Train it again for a fair estimate."
)


def _from_version_1(contents: Record) -> Record:
    scorer, kind = dict(contents["model"]), contents["kind"]
    classes = scorer.pop("classes")
    if kind == "candidate":
        rule = DecisionRule(scorer.pop("thresholds")).record()
        tokenizer = scorer["text_map"]["tokenizer"] if scorer["text_map"] else {}
    else:
        rule, tokenizer = scorer.pop("rule"), scorer["tokenizer"]
        scorer["members"] = {
            name: {"feature_map": member.pop("feature_map"), "model": rescaling_model(**member)}
            for name, member in scorer.pop("scorers").items()
        }
        # These models looked up the parts of "don't" in the list as written, so the other
        # entries never matched, and the weights were fitted without them.
        tokenizer["stop_words"] = [
            word
            for word in tokenizer["stop_words"]
            if word == normal_form(word) and "'" not in word
        ]
    tokenizer.pop("numbers", None)
    model = {"classes": classes, "kind": kind, "scorer": scorer, "rule": rule, "held_out": None}
    return {"estimator": contents["estimator"], "model": model}


def _from_version_2(contents: Record) -> Record:
    return contents | {"model": contents["model"] | {"names": None}}


def _from_version_3(contents: Record) -> Record:
    scorer = contents["model"]["scorer"]
    # Every encoder was read in this one way, whatever its files said, and no revision was kept.
    spec = EncoderSpec("onnx", max_tokens=256, pooling=["mean"], in_batches=False)
    scorer = scorer | {"encoder_spec": spec.record() if scorer["encoder"] else None}
    reader = scorer.get("text_map") or scorer
    if "tokenizer" in reader:  # a candidate on an encoder has none
        reader["tokenizer"] = reader["tokenizer"] | {"old_stems": True}
    added: Record = {"scorer": scorer, "notes": [], "origin": None, "familiarity": None}
    return contents | {"model": contents["model"] | added}


def _from_version_4(contents: Record) -> Record:
    model = contents["model"]
    familiarity = model["familiarity"]
    if familiarity:
        familiarity = familiarity | {"profiles": familiarity["profiles"] | {"mask": False}}
    scorer = _hashed_and_unmasked(model["scorer"])
    if model["kind"] == "ranker":
        from conceptbag.auto.ranking.unpacked import packed_ranker  # which brings in numba

        scorer = packed_ranker({"self_trained": None} | scorer)
    origin = model["origin"] and model["origin"] | {"passages": None}
    changed = {"scorer": scorer, "familiarity": familiarity, "origin": origin}
    return contents | {"model": _with_whole_held_out(model | changed)}


def _with_whole_held_out(model: Record) -> Record:
    """Work out the groups and decisions that the held-out scores were saved without."""
    if not (held_out := model["held_out"]):
        return model
    groups, rule = held_out.get("groups"), DecisionRule(**model["rule"])
    if groups is None:
        groups = _same_rows(best_in_rows(held_out["scores"], LIKELIEST_KEPT))
    added = {"groups": groups, "units": groups, "decisions": rule(held_out["scores"])}
    # A rule that gives the likeliest class has no thresholds that could flatter it.
    is_fair = rule.gives_one and model["kind"] != "candidate" and model["origin"]
    notes = model["notes"] if is_fair else [*model["notes"], _FLATTERED]
    return model | {"held_out": held_out | added, "notes": notes}


def _same_rows(scores: Matrix) -> Integers:
    """A number for each row, shared by those with the same scores, as identical texts have."""
    numbers: dict[bytes, int] = {}
    spans = map(slice, scores.indptr[:-1], scores.indptr[1:])
    keys = (scores.indices[span].tobytes() + scores.data[span].tobytes() for span in spans)
    return np.array([numbers.setdefault(key, len(numbers)) for key in keys], int)


def _hashed_and_unmasked(part: Any) -> Any:
    """Hash every vocabulary in a part of a scorer, and keep its tokenizer from masking."""
    if isinstance(part, list):
        return list(map(_hashed_and_unmasked, part))
    if not isinstance(part, dict):
        return part
    changed = {key: _hashed_and_unmasked(own) for key, own in part.items() if key != "vocabulary"}
    if "vocabulary" in part:
        terms = Terms(part["word_ngrams"], part["char_ngrams"])
        changed["hashes"] = term_hashes(part["vocabulary"], terms)
    if "tokenizer" in part:
        changed["tokenizer"] |= {"mask": False}
    return changed


# Each takes one version to the next.
MIGRATIONS: dict[int, Callable[[Record], Record]] = {
    1: _from_version_1,
    2: _from_version_2,
    3: _from_version_3,
    4: _from_version_4,
}
