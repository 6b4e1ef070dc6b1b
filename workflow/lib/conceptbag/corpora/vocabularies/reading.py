"""From a vocabulary's file to its classes in a corpus's language."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from conceptbag.artifacts import Record
from conceptbag.corpora.labels.renaming import Renaming
from conceptbag.corpora.raw.reader_input import ReaderInput
from conceptbag.corpora.vocabularies.entry import Entry, Name
from conceptbag.corpora.vocabularies.formats import read_entries
from conceptbag.corpora.vocabularies.hierarchy import broader_matrix
from conceptbag.corpora.vocabularies.language_codes import ISO_CODES, language_code
from conceptbag.corpora.vocabularies.lookup import Lookup
from conceptbag.corpora.vocabularies.mesh import chosen_classes
from conceptbag.corpora.vocabularies.vocabulary import Vocabulary
from conceptbag.settings.corpus import CorpusSettings


def read_vocabulary(path: Path, language: str = "english") -> Vocabulary:
    """Every class in use of a file of any format, and all of them offered."""
    return vocabulary_of(read_entries(path), language)


def vocabulary_of(every: list[Entry], language: str) -> Vocabulary:
    lookup, code = Lookup(every), ISO_CODES.get(language)
    entries = [entry for entry in every if not entry.is_deprecated]
    names = _chosen_names(entries, code)
    pairs = list(zip(entries, names, strict=True))
    descriptions = [_others(entry.descriptions, name, code) for entry, name in pairs]
    notations = [list(entry.notations) for entry in entries]
    return Vocabulary(
        ids=[entry.id for entry in entries],
        names=[name.text for name in names],
        synonyms=[_others([*entry.names, *entry.synonyms], name, code) for entry, name in pairs],
        broader=broader_matrix(entries),
        offered=np.ones(len(entries), bool),
        language=Counter(name.language for name in names).most_common(1)[0][0],
        translations=_translations(entries),
        notations=notations if any(notations) else [],
        deprecated=[_deprecated(entry, lookup) for entry in lookup.deprecated.values()],
        descriptions=descriptions if any(descriptions) else [],
    )


def corpus_vocabulary(
    settings: CorpusSettings, vocabulary: Path | None, mesh_tree: Path | None, language: str
) -> Vocabulary | None:
    """A corpus's vocabulary. Where its settings choose the classes, only those are offered."""
    if vocabulary is None:
        return None
    whole = read_vocabulary(vocabulary, language)
    chosen = chosen_classes(ReaderInput(settings, None, mesh_tree=mesh_tree, vocabulary=vocabulary))
    if not (chosen or settings.rename or settings.exclude):
        return whole
    lookup = Lookup(read_entries(vocabulary))
    found = map(lookup.find, set().union(*chosen.values(), settings.rename.values()))
    offered = {class_id for ids in found if len(ids) == 1 for class_id in ids}
    offered = (offered if chosen else lookup.ids) - Renaming(settings, lookup).gone
    return replace(whole, offered=np.array([class_id in offered for class_id in whole.ids]))


def _chosen_names(entries: list[Entry], code: str | None) -> list[Name]:
    """In the language `code`; failing that in none, in English, or in the file's commonest."""
    sizes = Counter(language_code(name.language) for entry in entries for name in entry.names)
    preferred = dict.fromkeys([code, "", "en", *sorted(sizes, key=lambda c: (-sizes[c], c))])
    ranks = {each: rank for rank, each in enumerate(preferred)}
    return [
        min(entry.names or [_last_part(entry)], key=lambda n: ranks[language_code(n.language)])
        for entry in entries
    ]


def _translations(entries: list[Entry]) -> dict[str, list[str]]:
    found: dict[str, list[str]] = defaultdict(lambda: [""] * len(entries))
    for row, entry in enumerate(entries):
        for text, tag in reversed(entry.names):  # so that a language's first name is kept
            if tag:
                found[tag][row] = text
    return dict(sorted(found.items()))


def _deprecated(entry: Entry, lookup: Lookup) -> Record:
    return {
        "id": entry.id,
        "names": [name.text for name in entry.names],
        "notations": list(entry.notations),
        "replaced_by": lookup.in_use(entry.id),
    }


def _last_part(entry: Entry) -> Name:
    return Name(re.split("[/#]", entry.id.rstrip("/#"))[-1] or entry.id)


def _others(others: Sequence[Name], name: Name, code: str | None) -> list[str]:
    """Those in the corpus's language or the name's; all of them if the corpus has no language."""
    wanted = (code, "", language_code(name.language))
    texts = (
        other.text for other in others if code is None or language_code(other.language) in wanted
    )
    return [text for text in dict.fromkeys(texts) if text != name.text]
