"""Run an encoder with onnxruntime, and pool its token vectors. Needs the extra "encoder"."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import numpy as np

from conceptbag.arrays.matrices import Floats, Integers
from conceptbag.errors import InputError
from conceptbag.represent.encoding.files import NEEDS_EXTRA, EncoderFiles
from conceptbag.represent.encoding.onnx_files import mixes_texts
from conceptbag.represent.encoding.pooling import pool
from conceptbag.represent.encoding.spec import EncoderSpec

_INPUTS = ("input_ids", "attention_mask", "token_type_ids", "position_ids")
_TOKEN_OUTPUTS = ("last_hidden_state", "token_embeddings")
_TEXT_OUTPUTS = ("sentence_embedding", "sentence_embeddings", "text_embeds")
_OTHER_OUTPUTS = ("logits", "start_logits", "end_logits", "pooler_output")
_NUMPY_NAMES = {"float": "float32", "double": "float64"}


def libraries() -> tuple[Any, Any]:
    try:
        import onnxruntime
        import tokenizers
    except ImportError:
        raise InputError(NEEDS_EXTRA) from None
    return onnxruntime, tokenizers


class OnnxNetwork:
    def __init__(self, files: EncoderFiles, spec: EncoderSpec, is_new: bool) -> None:
        """A spec that `is_new` is completed from the graph."""
        onnxruntime, _ = libraries()
        self._model = files.model
        tokenizer_file, graph, *_ = map(files.path, spec.files)
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # threads take whole batches, so sums keep their order
        options.log_severity_level = 4  # errors are raised, and need not be printed too
        try:
            self._session = onnxruntime.InferenceSession(
                str(graph), options, ["CPUExecutionProvider"]
            )
            self._inputs = {entry.name: entry for entry in self._session.get_inputs()}
            self._check_inputs()
            self.spec = self._completed(spec, graph) if is_new else spec
            self._tokenize = _tokenizer(tokenizer_file, self.spec)
        except InputError:
            raise
        except Exception as error:  # neither library has a common class for its errors
            raise InputError(f"The encoder {files.model} cannot be loaded: {error}") from None

    def _check_inputs(self) -> None:
        unknown = [name for name in self._inputs if name not in _INPUTS]
        if unknown or "input_ids" not in self._inputs:
            raise InputError(
                f"The network of the encoder {self._model} takes {', '.join(self._inputs)}, and "
                f"can be given only {', '.join(_INPUTS)}. Export it for feature extraction."
            )

    def _fixed_size(self, axis: int) -> int | None:
        """The batch size (axis 0) or text length (axis 1), if the graph takes only one."""
        sizes = self._inputs["input_ids"].shape[axis : axis + 1]
        return sizes[0] if sizes and isinstance(sizes[0], int) and sizes[0] > 0 else None

    def _completed(self, spec: EncoderSpec, graph: Path) -> EncoderSpec:
        names = [entry.name for entry in self._session.get_outputs()]
        # With no pooling stated, a graph that pools for itself knows best.
        wanted = _TOKEN_OUTPUTS + _TEXT_OUTPUTS if spec.pooling else _TEXT_OUTPUTS + _TOKEN_OUTPUTS
        usable = [
            name for name in (*wanted, *names) if name in names and name not in _OTHER_OUTPUTS
        ]
        if not usable:
            raise InputError(
                f"The network of the encoder {self._model} gives {', '.join(names)}, and no "
                "last_hidden_state or sentence_embedding. Export it for feature extraction."
            )
        return replace(
            spec,
            output=usable[0],
            pooling=[] if usable[0] in _TEXT_OUTPUTS else spec.pooling or ["mean"],
            max_tokens=min(spec.max_tokens, self._fixed_size(1) or spec.max_tokens),
            in_batches=self._fixed_size(0) is None and not mixes_texts(graph),
        )

    def read(self, texts: Sequence[str]) -> list[tuple[int, Integers]]:
        """Each text's number of tokens, and what `embed` takes for it."""
        rows = (np.array(self._ids(self.spec.cut(text)), np.int32) for text in texts)
        return [(len(ids), ids) for ids in rows]

    def _ids(self, text: str, **options: bool) -> list[int]:
        return self._tokenize(text.lower() if self.spec.lowercase else text, **options).ids

    @cached_property
    def _skipped(self) -> int:
        """The tokens before the text's own, if the pooling leaves the prompt out."""
        if self.spec.include_prompt or not self.spec.prompt:
            return 0
        marked = self._ids(self.spec.prompt)
        has_end_mark = marked[-1:] != self._ids(self.spec.prompt, add_special_tokens=False)[-1:]
        return len(marked) - has_end_mark

    def embed(self, rows: Sequence[Integers]) -> Floats:
        """The vectors of texts, from rows of token ids that are all of one length."""
        ids = np.array(rows)
        count, length = ids.shape
        if length <= self._skipped:  # empty texts, with a tokenizer that adds no marks
            return np.zeros_like(self.embed([np.zeros(self._skipped + 1, np.int32)] * count))
        try:
            output = self._session.run(self.spec.output and [self.spec.output], self._feed(ids))[0]
        except Exception as error:
            raise InputError(
                f"The encoder {self._model} fails on a text of {length} tokens: {error}\n"
                "If that is too many, set max_seq_length in its sentence_bert_config.json."
            ) from None
        output = output[:count].astype(np.float32, copy=False)
        if output.ndim == 2:
            return output
        return pool(output[:, :length], self.spec.pooling, self._skipped)

    def _feed(self, ids: Integers) -> dict[str, Any]:
        shape = (self._fixed_size(0) or ids.shape[0], self._fixed_size(1) or ids.shape[1])
        padding = [(0, wanted - own) for wanted, own in zip(shape, ids.shape, strict=True)]
        known = {
            "input_ids": np.pad(ids, padding),
            "attention_mask": np.pad(np.ones_like(ids), padding),
            "token_type_ids": np.zeros(shape),
            "position_ids": np.tile(np.arange(shape[1]) + self.spec.first_position, (shape[0], 1)),
        }
        types = {name: entry.type[len("tensor(") : -1] for name, entry in self._inputs.items()}
        return {name: known[name].astype(_NUMPY_NAMES.get(own, own)) for name, own in types.items()}


def _tokenizer(file: Path, spec: EncoderSpec) -> Callable[..., Any]:
    """A function from a text to its tokens, with tokenizers before or after release 1.0."""
    _, tokenizers = libraries()
    tokenizer = tokenizers.Tokenizer.from_file(str(file))
    direction = "left" if spec.keeps_end else "right"
    if hasattr(tokenizer, "compile"):
        truncation = tokenizers.Truncation(spec.max_tokens, direction=direction)
        return partial(tokenizer.compile().encode, padding=None, truncation=truncation)
    tokenizer.no_padding()
    tokenizer.enable_truncation(spec.max_tokens, direction=direction)
    return tokenizer.encode
