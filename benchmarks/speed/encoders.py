"""Our sentence vectors beside those of sentence-transformers: how alike, and how fast.

Needs the extra "sentence-transformers", and downloads the models. The long texts are posts of 20
Newsgroups and the short ones their subjects. The two take turns, and each one's median run counts.
"""

import time
from collections.abc import Callable
from functools import partial
from statistics import median
from typing import Any

import numpy as np
import torch
from sentence_transformers import SentenceTransformer

from benchmarks.shared import corpora, harness
from conceptbag.represent.encoder import Encoder

MODELS = (
    "Xenova/all-MiniLM-L6-v2",
    "sentence-transformers/all-MiniLM-L6-v2",
    "sentence-transformers/all-mpnet-base-v2",
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
    "intfloat/e5-small-v2",
)
# This export has ONNX weights alone, so the library reads its original, to the export's length.
ORIGINALS = {"Xenova/all-MiniLM-L6-v2": ("sentence-transformers/all-MiniLM-L6-v2", 512)}
CORPUS = "20ng-bydate"
ODD_TEXTS = ["", " ", "Wo bleibt meine Karte?", "我的卡在哪里？", "Où est ma carte ? 😀", "a" * 300]


def seconds(work: Callable[[], Any]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def compare(model: str, samples: dict[str, list[str]], runs: int) -> list[dict[str, Any]]:
    original, length = ORIGINALS.get(model, (model, None))
    encoder, peer = Encoder(model), SentenceTransformer(original, device="cpu")
    peer.max_seq_length = length or peer.max_seq_length
    ours = partial(encoder, threads=harness.CORES)
    theirs = partial(peer.encode, normalize_embeddings=True)
    rows = []
    for kind, texts in samples.items():
        cosines = (ours(texts + ODD_TEXTS) * theirs(texts + ODD_TEXTS)).sum(axis=1, dtype=float)
        times = [[seconds(partial(one, texts)) for one in (ours, theirs)] for _ in range(runs)]
        our_time, their_time = map(median, zip(*times, strict=True))
        rows.append(
            {
                "model": model,
                "runtime": encoder.spec["runtime"],
                "tokens": encoder.spec["max_tokens"],
                "texts": f"{len(texts)} {kind}",
                "least_cosine": f"{cosines.min():.6f}",
                "ours_a_second": len(texts) / our_time,
                "theirs_a_second": len(texts) / their_time,
                "ratio": their_time / our_time,
            }
        )
    return rows


def main() -> None:
    parser = harness.parser(__doc__, folder=False)
    parser.add_argument("--models", nargs="+", default=MODELS)
    parser.add_argument("--short", type=int, default=1000, help="how many short texts")
    parser.add_argument("--long", type=int, default=100, help="how many long texts")
    parser.add_argument("--runs", type=int, default=3)
    arguments = parser.parse_args()
    posts = corpora.read(CORPUS, arguments.corpora_dir).full_texts()
    posts = [posts[row] for row in np.random.default_rng(0).permutation(len(posts))]
    subjects = [post.partition("\n")[0] for post in posts[: arguments.short]]
    samples = {"short": subjects, "long": posts[: arguments.long]}
    torch.set_num_threads(harness.CORES)
    harness.show([row for m in arguments.models for row in compare(m, samples, arguments.runs)])


if __name__ == "__main__":
    main()
