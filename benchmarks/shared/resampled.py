"""Large corpora, made by resampling the sentences of Ohsumed's abstracts."""

import numpy as np
import pandas as pd

from conceptbag.corpora.corpus import Corpus

CORPUS = "ohsumed-multi"


def abstracts(corpus: Corpus, count: int) -> pd.DataFrame:
    rng = np.random.default_rng(0)
    sentences = [text.split("\n") for text in corpus.texts]
    labels = [names or [] for names in corpus.labels]
    pools, rows = _sentences_by_class(corpus), []
    for row in rng.integers(len(labels), size=count):
        sources = (pools[labels[row][i % len(labels[row])]] for i in range(len(sentences[row])))
        text = " ".join(pool[rng.integers(len(pool))] for pool in sources)
        rows.append({"title": corpus.titles[row], "text": text, "labels": ";".join(labels[row])})
    return pd.DataFrame(rows)


def short_texts(corpus: Corpus, count: int) -> pd.DataFrame:
    pools, rng = _sentences_by_class(corpus), np.random.default_rng(0)
    total, parts = sum(map(len, pools.values())), []
    for name, sentences in pools.items():
        words = [sentence.split() for sentence in sentences]
        starts = np.array([" ".join(own[: len(own) // 2]) + " " for own in words], object)
        ends = np.array([" ".join(own[len(own) // 2 :]) for own in words], object)
        size = count * len(sentences) // total + 1
        texts = rng.choice(starts, size) + rng.choice(ends, size)
        parts.append(pd.DataFrame({"title": "", "text": texts, "labels": name}))
    return pd.concat(parts).sample(count, random_state=0)


def _sentences_by_class(corpus: Corpus) -> dict[str, list[str]]:
    pools: dict[str, list[str]] = {}
    for names, text in zip(corpus.labels, corpus.texts, strict=True):
        for name in names or ():
            pools.setdefault(name, []).extend(text.split("\n"))
    return pools
