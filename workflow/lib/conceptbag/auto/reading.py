"""How both forms of the automatic model read texts."""

from functools import cached_property
from typing import Any

from conceptbag.represent.encoder import UsesEncoder
from conceptbag.text.chunks import ChunkReader
from conceptbag.text.tokenizer import Tokenizer


class ReadsTexts(UsesEncoder):
    """Starts the tokenizer and any encoder on first use, and leaves them out of a copy."""

    tokenizer: Tokenizer

    @property
    def language(self) -> str:
        return self.tokenizer.stem_language

    @cached_property
    def _read_tokens(self) -> ChunkReader:
        return ChunkReader(self.tokenizer.tokens, self.tokenizer.mask)

    def __getstate__(self) -> dict[str, Any]:
        return {key: value for key, value in vars(self).items() if not key.startswith("_")}
