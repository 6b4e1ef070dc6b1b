"""Which encoder made some vectors, and how it was read."""

from dataclasses import dataclass, field
from typing import Literal

from conceptbag.artifacts import Artifact

Runtime = Literal["onnx", "sentence-transformers"]

_CHARACTERS_A_TOKEN = 20  # at most, in any text worth reading


@dataclass(frozen=True)
class EncoderSpec(Artifact):
    """All that it takes, besides the encoder's name, to get the same vectors again."""

    runtime: Runtime
    max_tokens: int  # with the prompt and the tokenizer's own marks
    prompt: str = ""
    include_prompt: bool = True  # in the pooling
    pooling: list[str] = field(default_factory=list)  # the modes, whose vectors are joined
    lowercase: bool = False
    keeps_end: bool = False  # of a text that is too long
    dimensions: int | None = None  # the first so many are kept

    revision: str | None = None  # the commit on the hub
    content_hash: str | None = None  # of a folder's `files`
    files: list[str] = field(default_factory=list)

    # For ONNX alone.
    subfolder: str = ""  # of the tokenizer and the network
    output: str | None = None  # the graph's; None for its first
    first_position: int = 0
    in_batches: bool = True

    def cut(self, text: str) -> str:
        """The prompt and the text, without what the tokenizer would read only to drop it."""
        text, most = self.prompt + text, _CHARACTERS_A_TOKEN * self.max_tokens
        text = text[-most:] if self.keeps_end else text[:most]
        return text.encode(errors="replace").decode()  # no tokenizer takes a lone surrogate
