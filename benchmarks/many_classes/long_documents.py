"""A model that learned from abstracts, asked about whole theses.

No thesis with subjects is at hand, so each is built from training-side records that the model has
not seen: a record's title and abstract, and then the abstracts of 60 others. Those are its nearest
by tf-idf cosine (related), or drawn at random (unrelated), or half of each. No label has a say.
The front matter is model-written.
"""

from collections import defaultdict
from dataclasses import replace
from typing import Any

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer

from benchmarks.shared import corpora, harness
from benchmarks.shared.labelled import Labelled, figures
from conceptbag.arrays.matrices import Integers
from conceptbag.models.model import Model
from conceptbag.models.saving.saved_form import load_model, save_model

TRAINING = {"medline": 2500, "tib-sid": 5000}
POOL, THESES, CHAPTERS = 8000, 150, 60
FRONT_MATTER = """Faculty of Graduate Studies

A thesis submitted in partial fulfilment of the requirements for the degree of Doctor of \
Philosophy. To be presented for public examination, with the permission of the faculty, in the \
main lecture hall at noon. All rights reserved. No part of this publication may be reproduced \
without the written permission of the author. Printed by the university press.

Declaration

I declare that this thesis is my own work, and that it has not been submitted for any other \
degree or qualification. Where I have drawn on the work of others, the source is given. Parts of \
the third and fourth chapters have appeared in joint publications, in which I wrote the first \
draft. I agree that the library may lend or copy this thesis on request.

Acknowledgements

I am deeply grateful to my supervisors for their patience, advice and encouragement over these \
years. I thank the two examiners, whose careful comments made the manuscript much better, and my \
colleagues at the department for many discussions over coffee. The staff of the library and of \
the office helped me more often than they know. This work was made possible by a grant from the \
doctoral programme, and by a travel award. Finally, I thank my parents, my friends and my family, \
who never doubted that I would finish. This book is dedicated to them.

Contents

Abstract 1. Introduction 3. Background and earlier work 9. Aims of the study 27. Materials and \
methods 29. Results 47. Discussion 81. Conclusions and future work 103. References 107. Appendices \
125. List of figures 131. List of tables 133. List of abbreviations 135.

"""


def theses(pool: Labelled) -> dict[str, list[str]]:
    """The theses of the pool's last records, in each shape."""
    vectors = TfidfVectorizer(sublinear_tf=True, stop_words="english").fit_transform(pool.texts)
    nearest = np.argsort(-(vectors[-THESES:] @ vectors.T).toarray(), axis=1, kind="stable")
    random, shapes = np.random.default_rng(0), defaultdict(list)

    def body(near: Integers, related: int) -> str:
        near = near[3:]  # the very nearest are the record itself, and perhaps its other editions
        others = random.choice(near[CHAPTERS:], CHAPTERS - related, replace=False)
        rows = random.permutation([*near[:related], *others])
        return "\n\n".join(pool.texts[row] for row in rows)

    for record, near in zip(pool.texts[-THESES:], nearest, strict=True):
        title, _, abstract = record.partition("\n")
        related, mixed = body(near, CHAPTERS), body(near, CHAPTERS // 2)
        own = {
            "related": f"{record}\n\n{related}",
            "unrelated": f"{record}\n\n{body(near, 0)}",
            "front matter": f"{FRONT_MATTER}{record}\n\n{mixed}",
            "title page": f"{title}\n\n{FRONT_MATTER}Abstract\n\n{abstract}\n\n{mixed}",
            "no line ends": " ".join(f"{record} {mixed}".split()),
            "no abstract": related,
        }
        for shape, text in own.items():
            shapes[shape].append(text)
    return shapes


def shuffled(pool: Labelled) -> Labelled:
    """A file may be sorted by the kind of record."""
    order = np.random.default_rng(2).permutation(len(pool.texts))
    return Labelled([pool.texts[row] for row in order], [pool.labels[row] for row in order])


def measure(model: Model, pool: Labelled) -> list[dict[str, Any]]:
    records = Labelled(pool.texts[-THESES:], pool.labels[-THESES:])
    truth, rows = records.truth(model.classes), []
    unlimited = replace(model, origin=None)  # with no record of its texts' length, it reads all
    for shape, texts in {"abstract": records.texts, **theses(pool)}.items():
        row: dict[str, Any] = {"shape": shape, "characters": np.median(list(map(len, texts)))}
        for name, own in {"": model, "whole ": unlimited}.items():
            scores, familiar = own.score_and_recognise(texts)
            found = figures(truth, scores, own.rule(scores))
            row |= {name + key: found[key] for key in ("ndcg_at_5", "micro_f1")}
            row[f"{name}unfamiliar"] = round(100 * (~familiar).mean())
        rows.append(row)
    return rows


def main() -> None:
    parser = harness.parser(__doc__)
    parser.add_argument("--corpora", nargs="*", default=list(TRAINING))
    arguments = parser.parse_args()
    for corpus in arguments.corpora:
        training, _ = corpora.split(corpus, arguments.corpora_dir)
        vocabulary = corpora.vocabulary(corpus, arguments.corpora_dir)
        turns = np.random.default_rng(0).permutation(len(training.texts)) - TRAINING[corpus]
        if not (folder := arguments.folder / corpus).exists():
            vocabulary = replace(vocabulary, offered=np.zeros_like(vocabulary.offered))
            save_model(folder, training.where(turns < 0).fit(vocabulary=vocabulary))
        print(corpus)
        pool = training.where((turns >= 0) & (turns < POOL))
        harness.show(measure(load_model(folder)[0], shuffled(pool)))


if __name__ == "__main__":
    main()
