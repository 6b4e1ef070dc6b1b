"""The sentences of a paper's methods on how a corpus's config chose its documents and labels."""

from collections.abc import Iterator, Sequence
from pathlib import PurePath

from conceptbag.settings.corpus import CorpusSettings

_REUTERS = {
    "modapte": "all stories",
    "slides": "the stories with a topic and a body",
    "top10": "the 10 largest classes, and the stories with a topic and a body,",
    "ninety": "the stories in the 90 classes that occur on both sides",
}


def corpus_choices(corpus: CorpusSettings) -> Iterator[str]:
    if corpus.archive:
        yield f"The documents are those of the public archive {corpus.archive}."
    if corpus.format == "reuters":
        yield f"We used {_REUTERS[corpus.subset]} of the ModApte split."
    if corpus.headings or corpus.subtree:
        yield from _medline(corpus)
    elif corpus.text:
        fields = [f"“{name}”" for name in filter(None, [corpus.title, *corpus.text])]
        labels = f", and the labels from “{corpus.labels}”" * bool(corpus.labels)
        named = f"field{'s' * (len(fields) > 1)} {joined(fields)}"
        yield f"The text was taken from the {named}{labels}."
    if corpus.drop_binary_lines:
        yield "Lines of more than 50 characters without a blank were removed."
    if corpus.corrections:
        yield "Some labels were corrected or added before the study."
    if corpus.rename:
        yield f"We renamed or merged {len(corpus.rename):,} of the original classes."
    if corpus.exclude:
        yield f"We excluded {len(corpus.exclude):,} of the original classes."
    if corpus.single_label:
        yield "Only documents with exactly one label were kept."
    if sample := corpus.sample:
        unlabelled = f" and {sample.unlabelled_per_class:,} unlabelled"
        yield (
            f"We drew {sample.per_class:,} labelled{unlabelled * bool(sample.unlabelled_per_class)}"
            f" documents at random from each class (seed {sample.seed})."
        )


def _medline(corpus: CorpusSettings) -> Iterator[str]:
    files = joined([PurePath(path).name for path in corpus.path])
    found = f"found in PubMed by the query “{corpus.query}”" if corpus.query else f"from {files}"
    below = f" under {joined(corpus.subtree)}" * bool(corpus.subtree)
    major = ", counted only where they were major topics" * corpus.major_only
    yield f"The documents are MEDLINE records {found}."
    yield f"The classes are MeSH headings{below}{major}."
    if corpus.depth is not None:
        yield f"Narrower headings were mapped to their ancestors at depth {corpus.depth}."
    demands = ["an abstract"] * corpus.require_abstract
    demands += [f"the language code {joined(corpus.languages, 'or')}"] if corpus.languages else []
    demands += ["at least one of the classes"] * (corpus.others != "negative")
    if demands:
        yield f"A labelled record had to have {joined(demands)}."


def joined(words: Sequence[str], last: str = "and") -> str:
    return f"{', '.join(words[:-1])} {last} {words[-1]}" if words[1:] else "".join(words)
