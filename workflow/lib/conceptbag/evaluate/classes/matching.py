"""One id for each class, where a file and some models may each know it by its id or its name."""

from collections import Counter
from collections.abc import Iterable, Sequence

from conceptbag.corpora.labels.spellings import spelling_key
from conceptbag.corpora.vocabularies.entry import Entry, Name
from conceptbag.corpora.vocabularies.lookup import Lookup
from conceptbag.corpora.vocabularies.vocabulary import Vocabulary
from conceptbag.models.model import Model


def class_names(models: Sequence[Model], vocabulary: Vocabulary | None) -> dict[str, str]:
    """The name of each id that has one. The first model's names count before the others."""
    names = dict(zip(vocabulary.ids, vocabulary.names, strict=True)) if vocabulary else {}
    for model in reversed(models):
        pairs = zip(map(str, model.classes), model.names or (), strict=False)
        names |= {label: name for label, name in pairs if name != label}
    return names


def common_ids(
    models: Sequence[Model], labels: Iterable[str], names: dict[str, str]
) -> dict[str, str]:
    """The id of each label, and of each model's classes. What names no one class stays as it is."""
    lookup = Lookup([Entry(label, [Name(name)]) for label, name in names.items()])
    classes = [list(map(str, model.classes)) for model in models]
    ids = {}
    for label in set(labels).union(*classes):
        found = lookup.find(label)
        ids[label] = found.pop() if len(found) == 1 else label
    # A file may spell as 1.0 the class that a model knows as 1.
    known = {label: ids[label] for own in classes for label in own}
    spelt = {spelling_key(label): own for label, own in known.items()}
    for label in ids.keys() - known.keys() - names.keys():
        ids[label] = spelt.get(spelling_key(ids[label]), ids[label])
    for own in classes:  # two classes of one model stay two
        uses = Counter(ids[label] for label in own)
        ids |= {label: label for label in own if uses[ids[label]] > 1}
    return ids
