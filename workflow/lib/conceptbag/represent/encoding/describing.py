"""Read an encoder's own settings as sentence-transformers does, and choose how to run it."""

from pathlib import PurePosixPath
from typing import Any

from conceptbag.errors import InputError
from conceptbag.represent.encoding import onnx_files
from conceptbag.represent.encoding.files import EncoderFiles
from conceptbag.represent.encoding.pooling import MODES, modes_of
from conceptbag.represent.encoding.spec import EncoderSpec, Runtime

# Where no file states a limit. sentence-transformers then lowers it to any that it finds.
_UNSTATED_TOKENS = {"onnx": 256, "sentence-transformers": 100_000}
_NO_LIMIT = 10**6  # transformers writes 10³⁰ for none
_OLD_NETWORKS = ("bert", "roberta", "distilbert", "camembert", "albert", "xlm-roberta", "xlnet")
# These number their positions from after the padding token's id.
_LATE_POSITIONS = ("roberta", "xlm-roberta", "xlm-roberta-xl", "camembert", "mpnet", "longformer")
_PLAIN_MODULES = (
    ["Transformer"],
    ["Transformer", "Pooling"],
    ["Transformer", "Pooling", "Normalize"],
)
_TORCH_ENDINGS = (".json", ".txt", ".model", ".codes", ".jinja", ".safetensors")


def describe(files: EncoderFiles) -> EncoderSpec:
    """The encoder's spec, as far as its settings give it. No weights are fetched."""
    if not files.is_whole and not {"modules.json", "config.json"} & set(files.names):
        raise InputError(
            f"Hugging Face does not answer, and the cache lacks the settings of {files.model}. "
            "Connect once, or give the encoder's folder."
        )
    try:
        return _describe(files)
    except (KeyError, TypeError, AttributeError) as error:
        raise InputError(
            f"The settings of the encoder {files.model} are not as sentence-transformers writes "
            f"them ({type(error).__name__}: {error}). Download it again."
        ) from None


def _describe(files: EncoderFiles) -> EncoderSpec:
    modules = files.settings("modules.json", list)
    whole = files.settings("config_sentence_transformers.json")
    if (kind := whole.get("model_type", "SentenceTransformer")) != "SentenceTransformer":
        raise InputError(f"The encoder {files.model} is a {kind}. Name a sentence model.")
    subfolder = _folder_of(modules[0]) if modules else ""
    own_files = (f"{subfolder}sentence_{name}_config.json" for name in _OLD_NETWORKS)
    own: dict[str, Any] = next(filter(None, map(files.settings, own_files)), {})
    network = files.settings(f"{subfolder}config.json")
    tokenizer = files.settings(f"{subfolder}tokenizer_config.json")
    pooling = _pooling_config(files, modules)
    is_late = network.get("model_type") in _LATE_POSITIONS
    first_position = network.get("pad_token_id", 1) + 1 if is_late else 0
    positions = (network.get("max_position_embeddings") or 0) - first_position
    limits = [own.get("max_seq_length") or tokenizer.get("model_max_length"), positions]
    stated = [int(limit) for limit in limits if limit and 0 < limit < _NO_LIMIT]
    runtime = _runtime(files, subfolder, modules, own, network)
    spec = EncoderSpec(
        runtime=runtime,
        max_tokens=min(stated, default=_UNSTATED_TOKENS[runtime]),
        prompt=_prompt(whole),
        include_prompt=bool((pooling or {}).get("include_prompt", True)),
        pooling=_unstated_pooling(network) if pooling is None else modes_of(pooling),
        lowercase=bool(own.get("do_lower_case")),
        keeps_end=tokenizer.get("truncation_side") == "left",
        dimensions=whole.get("truncate_dim"),
        revision=files.revision,
        subfolder=subfolder,
        first_position=first_position,
    )
    if unknown := [mode for mode in spec.pooling if mode not in MODES]:
        raise InputError(
            f'The encoder {files.model} asks for the pooling "{unknown[0]}". '
            f"Name one that has any of: {', '.join(MODES)}."
        )
    return spec


def needed_files(files: EncoderFiles, spec: EncoderSpec) -> list[str]:
    """The files that the vectors depend on, besides the settings that the spec holds."""
    if spec.runtime == "onnx":
        return onnx_files.needed_files(files, spec.subfolder)
    folders = tuple(filter(None, map(_folder_of, files.settings("modules.json", list))))
    names = [name for name in files.names if "/" not in name or name.startswith(folders)]
    safe = {PurePosixPath(name).parent for name in names if name.endswith(".safetensors")}
    return [
        name
        for name in names
        if name.endswith(_TORCH_ENDINGS)
        or (_is_torch_weights(name) and PurePosixPath(name).parent not in safe)
    ]


def _folder_of(module: dict[str, Any]) -> str:
    path = PurePosixPath(module["path"])
    return f"{path}/" if path.parts else ""


def _kind_of(module: dict[str, Any]) -> str:
    """A module's type. Those of sentence-transformers go by class name, as their packages vary."""
    name = module["type"]
    return name.rpartition(".")[2] if name.startswith("sentence_transformers.") else name


def _pooling_config(files: EncoderFiles, modules: list[Any]) -> dict[str, Any] | None:
    for module in modules:
        if _kind_of(module) == "Pooling":
            if (name := f"{_folder_of(module)}config.json") not in files.names:
                raise InputError(
                    f"The encoder {files.model} lacks {name}, which says how it pools. "
                    "Download it too."
                )
            return files.settings(name)
    return None


def _unstated_pooling(network: dict[str, Any]) -> list[str]:
    """The pooling where no file states one: the last token for a causal model, else none."""
    is_causal = (network.get("architectures") or [""])[0].endswith("ForCausalLM")
    return ["lasttoken"] if is_causal and network.get("is_causal", True) else []


def _prompt(config: dict[str, Any]) -> str:
    """The default prompt, or else the one that suits a classifier."""
    prompts = config.get("prompts") or {}
    if default := config.get("default_prompt_name"):
        return prompts.get(default) or ""
    prompts = {name.lower(): text for name, text in prompts.items() if text}
    # A model with a prompt on both sides has never seen a bare text, and E5's makers advise the
    # query's for features. A query's alone is an instruction to search, which does not apply.
    has_both = bool({"document", "passage", "corpus"} & set(prompts))
    return prompts.get("classification") or (prompts.get("query", "") if has_both else "")


def _is_torch_weights(name: str) -> bool:
    return name.endswith(".safetensors") or PurePosixPath(name).match("pytorch_model*.bin")


def _runtime(
    files: EncoderFiles,
    subfolder: str,
    modules: list[Any],
    own: dict[str, Any],
    network: dict[str, Any],
) -> Runtime:
    """Choose ONNX if its graph and our pooling are the whole model, else sentence-transformers."""
    kinds = list(map(_kind_of, modules)) or ["Transformer"]
    beyond = [] if kinds in _PLAIN_MODULES else [f"the modules {', '.join(kinds)}"]
    beyond += [key for key in ("processing_kwargs", "tokenizer_args") if own.get(key)]
    beyond += ["a chat template"] * ("message" in (own.get("modality_config") or {}))
    has_graph = onnx_files.has_graph(files, subfolder)
    if has_graph and not beyond:
        return "onnx"
    if "AutoModel" in (network.get("auto_map") or {}) or any(
        not module["type"].startswith("sentence_transformers.") for module in modules
    ):
        raise InputError(
            f"The encoder {files.model} comes with code of its own, which conceptbag never runs. "
            "Name another, or an export of it to ONNX."
        )
    if any(_is_torch_weights(name) for name in files.names if name.startswith(subfolder)):
        return "sentence-transformers"
    if has_graph:
        raise InputError(
            f"The encoder {files.model} has {beyond[0]}, which takes sentence-transformers, but "
            "no model.safetensors for that. Name the model that it was exported from."
        )
    raise InputError(
        f"The encoder {files.model} needs tokenizer.json, and model.onnx or onnx/model.onnx; "
        "or else model.safetensors."
    )
