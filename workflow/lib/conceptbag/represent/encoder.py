"""Sentence embeddings from a pretrained model in ONNX form. Needs the extra "encoder"."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np

from conceptbag.errors import InputError
from conceptbag.matrices import Floats, unit_rows
from conceptbag.progress import progress

_MAX_TOKENS = 256  # what the usual sentence models were trained with
_MAX_CHARACTERS = 20 * _MAX_TOKENS


class Encoder:
    """The mean of a text's token vectors, at unit length."""

    def __init__(self, model: str) -> None:
        try:
            import onnxruntime
            import tokenizers
        except ImportError:
            raise InputError(
                'An encoder needs the extra "encoder": pip install ".[encoder]" in the checkout.'
            ) from None
        tokenizer_file, network_file = _model_files(model)
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        try:
            self._tokenizer = tokenizers.Tokenizer.from_file(tokenizer_file).compile()
            self._session = onnxruntime.InferenceSession(network_file, options)
        except Exception as error:  # neither library has a common class for its errors
            raise InputError(f"The encoder {model} cannot be loaded: {error}") from None
        self._truncation = tokenizers.Truncation(_MAX_TOKENS)

    def __call__(self, texts: Sequence[str], threads: int = 1) -> Floats:
        """Each text runs alone, so its vector depends on no other text or thread."""
        with ThreadPoolExecutor(threads) as pool:
            vectors = list(progress(pool.map(self._embed, texts), "Encoding", len(texts)))
        return unit_rows(np.array(vectors, np.float32))

    def _embed(self, text: str) -> Floats:
        encoding = self._tokenizer.encode(
            text[:_MAX_CHARACTERS], padding=None, truncation=self._truncation
        )
        if not encoding.ids:  # an empty text, with a tokenizer that adds no marks of its own
            return np.zeros_like(self._embed("empty"))
        ids = np.array([encoding.ids], np.int64)
        known = {
            "input_ids": ids,
            "attention_mask": np.ones_like(ids),
            "token_type_ids": np.zeros_like(ids),
        }
        inputs = {entry.name: known[entry.name] for entry in self._session.get_inputs()}
        output = self._session.run(None, inputs)[0][0]
        return output.mean(axis=0) if output.ndim > 1 else output


def lasting_name(model: str) -> str:
    """A name that finds the same encoder from any working folder."""
    return str(Path(model).resolve()) if Path(model).is_dir() else model


def _model_files(model: str) -> tuple[str, str]:
    folder = Path(model)
    if folder.is_dir():
        networks = [
            path for path in (folder / "onnx/model.onnx", folder / "model.onnx") if path.is_file()
        ]
        if not networks or not (folder / "tokenizer.json").is_file():
            raise InputError(
                f"The folder {model} needs tokenizer.json, and model.onnx or onnx/model.onnx."
            )
        return str(folder / "tokenizer.json"), str(networks[0])
    from huggingface_hub import hf_hub_download

    try:
        return hf_hub_download(model, "tokenizer.json"), hf_hub_download(model, "onnx/model.onnx")
    except Exception as error:  # of the hub, or of its HTTP client
        raise InputError(
            f"The encoder {model} is no folder, and its tokenizer.json and onnx/model.onnx could "
            f"not be fetched from Hugging Face ({type(error).__name__}). Check the name, or "
            "download the two files and give their folder."
        ) from None
