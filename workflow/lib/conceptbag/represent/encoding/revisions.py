"""From an encoder's name to its network: as it is now, or as it was when a spec was made."""

from dataclasses import replace
from pathlib import Path

from conceptbag.errors import ModelError
from conceptbag.represent.encoding import onnx_network, torch_network
from conceptbag.represent.encoding.describing import describe, needed_files
from conceptbag.represent.encoding.files import EncoderFiles
from conceptbag.represent.encoding.spec import EncoderSpec

Network = onnx_network.OnnxNetwork | torch_network.TorchNetwork


def open_newest(model: str) -> Network:
    files = EncoderFiles.find(model)
    spec = describe(files)
    # A missing extra is told before any weights are fetched.
    if spec.runtime == "onnx":
        onnx_network.libraries()
    else:
        torch_network.libraries(model)
    names = needed_files(files, spec)
    content_hash = None if files.revision else files.content_hash(names)
    return _network(files, replace(spec, files=names, content_hash=content_hash), is_new=True)


def open_as_before(model: str, spec: EncoderSpec) -> Network:
    if spec.revision:
        files = EncoderFiles(model, spec.files, spec.revision)
    elif spec.content_hash:
        files = _unchanged_folder(model, spec)
    else:  # the spec pins no files, so the newest ones serve
        files = EncoderFiles.find(model)
        spec = replace(spec, files=needed_files(files, spec))
    return _network(files, spec, is_new=False)


def _unchanged_folder(model: str, spec: EncoderSpec) -> EncoderFiles:
    if not Path(model).is_dir():
        raise ModelError(
            f"The model was trained with the encoder in {model}, and there is no such folder. "
            "Put it back there, or train again."
        )
    files = EncoderFiles.find(model)
    # sentence-transformers reads the folder for itself, so a new file may count too.
    names = spec.files if spec.runtime == "onnx" else needed_files(files, spec)
    if not set(names) <= set(files.names) or files.content_hash(names) != spec.content_hash:
        raise ModelError(
            f"The encoder in {model} has changed since the model was trained with it, so its "
            "vectors would not fit. Put the earlier files back, or train again."
        )
    return files


def _network(files: EncoderFiles, spec: EncoderSpec, is_new: bool) -> Network:
    kind = onnx_network.OnnxNetwork if spec.runtime == "onnx" else torch_network.TorchNetwork
    return kind(files, spec, is_new)
