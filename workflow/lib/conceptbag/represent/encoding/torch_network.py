"""Run an encoder with sentence-transformers. Needs the extra of that name."""

import os
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from conceptbag.arrays.matrices import Floats
from conceptbag.errors import InputError
from conceptbag.represent.encoding.files import EncoderFiles
from conceptbag.represent.encoding.spec import EncoderSpec


def libraries(model: str) -> tuple[Any, Any, Any]:
    # The tokenizer would start a thread for each core, whatever the number that was given.
    os.environ.setdefault("TOKENIZERS_PARALLELISM", "false")
    try:
        import sentence_transformers
        import torch
        import transformers
    except ImportError:
        raise InputError(
            f"The encoder {model} cannot be run from ONNX alone. It needs the extra "
            '"sentence-transformers": pip install ".[sentence-transformers]" in the checkout.'
        ) from None
    return sentence_transformers, torch, transformers


class TorchNetwork:
    def __init__(self, files: EncoderFiles, spec: EncoderSpec, is_new: bool) -> None:
        """A spec that `is_new` is completed from the loaded model."""
        sentence_transformers, self._torch, transformers = libraries(files.model)
        paths = [files.path(name) for name in spec.files]
        folder = paths[0].parents[spec.files[0].count("/")]
        try:
            with _no_progress_bar(transformers.logging):
                self._model = sentence_transformers.SentenceTransformer(
                    str(folder), device="cpu", trust_remote_code=False, local_files_only=True
                )
            self._model.float().eval()  # half precision is slow on most processors
        except Exception as error:  # of any of three libraries
            raise InputError(f"The encoder {files.model} cannot be loaded: {error}") from None
        limit = self._model.max_seq_length
        if limit and limit < float("inf"):  # a table of static vectors has none
            if is_new:
                spec = replace(spec, max_tokens=min(spec.max_tokens, int(limit)))
            self._model.max_seq_length = spec.max_tokens
        self.spec = spec
        self._tokenizing = threading.Lock()  # each call sets the tokenizer's padding anew

    def _features(self, texts: Sequence[str]) -> dict[str, Any]:
        with self._tokenizing:
            return self._model.preprocess(list(texts), prompt=self.spec.prompt or None)

    def read(self, texts: Sequence[str]) -> list[tuple[int, str]]:
        """Each text's number of tokens, and what `embed` takes for it."""
        texts = [self.spec.cut(text).removeprefix(self.spec.prompt) for text in texts]
        mask = self._features(texts).get("attention_mask")
        lengths = [len(text.split()) for text in texts] if mask is None else mask.sum(1).tolist()
        return list(zip(lengths, texts, strict=True))

    def embed(self, texts: Sequence[str]) -> Floats:
        with self._torch.inference_mode():
            return self._model(self._features(texts))["sentence_embedding"].numpy().copy()

    @contextmanager
    def one_thread_a_batch(self) -> Iterator[None]:
        """Threads take whole batches, so sums keep their order. New threads inherit the number."""
        before = self._torch.get_num_threads()
        self._torch.set_num_threads(1)
        try:
            yield
        finally:
            self._torch.set_num_threads(before)


@contextmanager
def _no_progress_bar(logging: Any) -> Iterator[None]:
    was_shown = logging.is_progress_bar_enabled()
    logging.disable_progress_bar()
    try:
        yield
    finally:
        if was_shown:
            logging.enable_progress_bar()
