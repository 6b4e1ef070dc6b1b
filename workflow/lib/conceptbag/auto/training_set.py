"""What either form of the automatic model is fitted on, and what fitting it returns."""

from collections.abc import Callable, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any, NamedTuple, Self

from conceptbag.arrays.matrices import Floats, Integers, Matrix
from conceptbag.artifacts import Record
from conceptbag.auto.pool.selection import Unlabelled
from conceptbag.corpora.ties import Ties
from conceptbag.represent.encoder import Encoder, lasting_name
from conceptbag.text.chunks import ChunkReader, token_reader
from conceptbag.text.tokenizer import Tokenizer


class Encoding(NamedTuple):
    """A sentence encoder, and its embeddings of the labelled texts."""

    name: str
    spec: Record
    embed: Callable[[Sequence[str]], Floats]
    embeddings: Floats

    @classmethod
    def of(
        cls,
        texts: Sequence[str],
        name: str,
        spec: Record | None,
        embeddings: Floats | None,
        threads: int,
    ) -> Self:
        """The texts are encoded only if their `embeddings` are not given."""
        encoder = Encoder(name, spec)
        embed = partial(encoder, threads=threads)
        embeddings = embed(texts) if embeddings is None else embeddings
        return cls(lasting_name(name), encoder.spec, embed, embeddings)


@dataclass(frozen=True)
class TrainingSet:
    texts: Sequence[str]
    labels: Matrix  # sparse, texts by classes
    exclusive: bool  # whether every text has exactly one class, but for a few strays
    weights: Floats  # of each text
    ties: Ties  # which texts are held out together
    unlabelled: Unlabelled
    tokenizer: Tokenizer
    encoding: Encoding | None
    workers: Executor
    seed: int

    @cached_property
    def read_tokens(self) -> ChunkReader:
        return token_reader(self.tokenizer)

    @property
    def embeddings(self) -> Floats | None:
        return self.encoding.embeddings if self.encoding else None

    def scorer_fields(self) -> dict[str, Any]:
        """The fields by which a fitted scorer reads new texts as these were read."""
        name, spec = (self.encoding.name, self.encoding.spec) if self.encoding else (None, None)
        return {"tokenizer": self.tokenizer, "encoder": name, "encoder_spec": spec}


class FittedScorer(NamedTuple):
    scorer: Any  # an Ensemble or a Ranker
    rows: Integers  # the training texts that the inner folds held out
    probabilities: Matrix  # those texts by classes, from models that were fitted without them
    notes: list[str]  # for the user: what became of the class names and the unlabelled texts
