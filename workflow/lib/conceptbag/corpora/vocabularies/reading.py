"""From a vocabulary's file to its classes in a corpus's language."""

import re
from collections import Counter
from dataclasses import replace
from pathlib import Path

import numpy as np

from conceptbag.corpora.raw.reader_input import ReaderInput
from conceptbag.corpora.vocabularies.entry import Entry, Name
from conceptbag.corpora.vocabularies.formats import read_entries
from conceptbag.corpora.vocabularies.hierarchy import broader_matrix
from conceptbag.corpora.vocabularies.language_codes import ISO_CODES
from conceptbag.corpora.vocabularies.lookup import Lookup
from conceptbag.corpora.vocabularies.mesh import chosen_classes
from conceptbag.corpora.vocabularies.vocabulary import Vocabulary
from conceptbag.settings.corpus import CorpusSettings


def read_vocabulary(path: Path, language: str = "english") -> Vocabulary:
    """Every class of a file of any format, and all of them offered."""
    entries = read_entries(path)
    code = ISO_CODES.get(language)
    sizes = Counter(name.language for entry in entries for name in entry.names)
    preferred = dict.fromkeys([code, "", "en", *sorted(sizes, key=lambda c: (-sizes[c], c))])
    ranks = {each: rank for rank, each in enumerate(preferred)}
    names = [
        min(entry.names, key=lambda name: ranks[name.language], default=None) or _last_part(entry)
        for entry in entries
    ]
    return Vocabulary(
        [entry.id for entry in entries],
        [name.text for name in names],
        [_synonyms(entry, name, code) for entry, name in zip(entries, names, strict=True)],
        broader_matrix(entries),
        np.ones(len(entries), bool),
    )


def corpus_vocabulary(
    settings: CorpusSettings, vocabulary: Path | None, mesh_tree: Path | None, language: str
) -> Vocabulary | None:
    """A corpus's vocabulary. Where its settings choose the classes, only those are offered."""
    if vocabulary is None:
        return None
    whole = read_vocabulary(vocabulary, language)
    chosen = chosen_classes(ReaderInput(settings, None, mesh_tree=mesh_tree, vocabulary=vocabulary))
    if not chosen:
        return whole
    found = map(Lookup(read_entries(vocabulary)).find, set().union(*chosen.values()))
    offered = {class_id for ids in found if len(ids) == 1 for class_id in ids}
    return replace(whole, offered=np.array([class_id in offered for class_id in whole.ids]))


def _last_part(entry: Entry) -> Name:
    return Name(re.split("[/#]", entry.id.rstrip("/#"))[-1] or entry.id)


def _synonyms(entry: Entry, name: Name, code: str | None) -> list[str]:
    """Those in the corpus's language or the name's; all of them if the corpus has no language."""
    texts = (
        other.text
        for other in (*entry.names, *entry.synonyms)
        if code is None or other.language in (code, "", name.language)
    )
    return [text for text in dict.fromkeys(texts) if text != name.text]
