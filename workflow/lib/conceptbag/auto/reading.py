"""How both forms of the automatic model read new texts."""

from collections.abc import Iterable, Sequence
from functools import cached_property

from conceptbag.auto.parts import PackedParts, Parts, typed_parts
from conceptbag.auto.views import View
from conceptbag.represent.encoder import UsesEncoder
from conceptbag.text.tokenizer import Tokenizer


class ReadsTexts(UsesEncoder):
    """For a fitted scorer: starts its tokenizer, and any encoder, on first use."""

    tokenizer: Tokenizer

    @property
    def language(self) -> str:
        return self.tokenizer.stem_language

    @cached_property
    def _packed_parts(self) -> PackedParts:
        return PackedParts(self.tokenizer)

    def _parts(self, texts: Sequence[str], views: Iterable[View]) -> Parts:
        """The texts' parts, with the typed ones only if one of the views counts them."""
        parts = self._packed_parts(texts)
        if any(view.is_typed for view in views):
            parts |= typed_parts(texts, self.tokenizer)
        return parts
