"""Made-up corpora whose classes have words of their own."""

import csv
import itertools

import numpy as np

from conceptbag.represent.bag import fit_bag
from conceptbag.settings.terms import Terms
from conceptbag.text.terms import Sequences

_SYLLABLES = [c + v for c in "bdgkmprtvz" for v in "aou"]
WORDS = ["".join(parts) + "k" for parts in itertools.product(_SYLLABLES, repeat=2)]


def class_words(label):
    return WORDS[200 + 12 * label : 212 + 12 * label]


def make_corpus(sizes, seed=0, second_labels=0.0, signal=0.25):
    """Texts, with a list of class names for each. `sizes` maps names to numbers of documents."""
    rng = np.random.default_rng(seed)
    names, texts, labels = list(sizes), [], []
    for label, size in enumerate(sizes.values()):
        for _ in range(size):
            own = {label, int(rng.integers(2))} if rng.random() < second_labels else {label}
            telling = [word for member in sorted(own) for word in class_words(member)]
            # `rng.choice` would make an array of the list for each word.
            sources = (telling if rng.random() < signal else WORDS[:120] for _ in range(30))
            words = [source[rng.integers(len(source))] for source in sources]
            texts.append(" ".join(words[:4]) + "\n" + " ".join(words[4:]))
            labels.append([names[member] for member in sorted(own)])
    return texts, labels


def make_vocabulary(classes):
    """Each class's id, and its name of two words. Ten classes in a row share their first word."""
    return {f"c{n}": f"{WORDS[200 + n // 10]} {WORDS[400 + n]}" for n in range(classes)}


def make_indexed(names, documents, seed=0, most_labels=3):
    """Texts in a long tail of classes. A class has its name in most texts, and two other words."""
    rng, ids = np.random.default_rng(seed), list(names)
    chances = 1 / np.arange(5, len(ids) + 5)
    texts, labels = [], []
    for _ in range(documents):
        own = set(rng.choice(len(ids), rng.integers(most_labels) + 1, p=chances / chances.sum()))
        words = list(rng.choice(WORDS[:200], 12))
        for number in sorted(own):
            words += [names[ids[number]]] * (rng.random() < 0.8)
            words += [WORDS[400 + number] + ending for ending in "ly" if rng.random() < 0.6]
        words = rng.permutation(words)
        texts.append(" ".join(words[:4]) + "\n" + " ".join(words[4:]))
        labels.append([ids[number] for number in sorted(own)])
    return texts, labels


def write_table(path, texts, labels, **columns):
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.writer(file)
        writer.writerow(["id", "body", "tags", *columns])
        ids = [f"d{row}" for row in range(len(texts))]
        writer.writerows(zip(ids, texts, map(";".join, labels), *columns.values(), strict=True))


def bag_of(texts, min_documents=1, terms=None):
    return fit_bag(Sequences.of(text.split() for text in texts), terms or Terms(), min_documents)


def make_threads(sizes, seed=0, signal=0.035):
    """Messages, each with two replies that quote it. Also the labels, and each text's thread."""
    openings, labels = make_corpus(sizes, seed, signal=signal)
    rng, texts = np.random.default_rng(seed), []
    for opening in openings:
        quote = "> " + opening.replace("\n", "\n> ")
        replies = (" ".join(rng.choice(WORDS[:120], 12)) for _ in range(2))
        texts += [opening, *(f"{reply}\n\nOn Monday you wrote:\n{quote}" for reply in replies)]
    return texts, [own for own in labels for _ in range(3)], np.arange(len(texts)) // 3
