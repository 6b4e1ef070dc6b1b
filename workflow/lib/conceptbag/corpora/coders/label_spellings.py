"""One class that coders type in different letter case."""

from collections import Counter, defaultdict

from conceptbag.corpora.coders.answers import Answers
from conceptbag.corpora.raw.reader_input import ReaderInput, listing


def with_usual_spellings(texts: list[Answers], reader_input: ReaderInput) -> list[Answers]:
    """A spelling gives way to the commonest if other coders mostly give that to the same texts.

    So classes that truly differ only in letter case stay apart.
    """
    counts = Counter(label for each in texts for labels in each.values() for label in labels)
    commonest: dict[str, str] = {}
    for label, _ in counts.most_common():
        commonest.setdefault(label.casefold(), label)
    usual = {own: commonest[own.casefold()] for own in counts if commonest[own.casefold()] != own}
    if not usual:
        return texts
    beside_usual = defaultdict(list)
    for each in texts:
        given = set().union(*each.values())
        for label in given & usual.keys() if len(each) > 1 else ():
            beside_usual[label].append(usual[label] in given)
    merged = {own: usual[own] for own, met in beside_usual.items() if 2 * sum(met) > len(met)}
    if merged:
        pairs = listing(sorted(f"{own} as {name}" for own, name in merged.items()), "; ")
        reader_input.remarks.append(f"Coders' spellings of one class, read alike: {pairs}.")
    return [
        {coder: sorted({merged.get(own, own) for own in labels}) for coder, labels in each.items()}
        for each in texts
    ]
