"""A model in llama.cpp's file format, rounded by llama.cpp's own quantiser."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import gguf
import llama_cpp
from torch import Tensor

from streaming.engine.stored import StoredEmbedding, StoredLinear


def gguf_file(model: Any, kind: str, folder: Path) -> Path:
    """The file of a stored `model` with weights of `kind`, such as Q4_K_M. It is made once."""
    file = folder / f"{Path(model.name_or_path).name}-{kind}.gguf"
    if file.exists():
        return file
    folder.mkdir(parents=True, exist_ok=True)
    partial = file.with_suffix(".partial")
    if kind == "F16":
        _write(model, partial)
    else:
        options = llama_cpp.llama_model_quantize_default_params()
        options.ftype = gguf.LlamaFileType[f"MOSTLY_{kind}"]
        source = gguf_file(model, "F16", folder)
        if llama_cpp.llama_model_quantize(bytes(source), bytes(partial), options):
            raise SystemExit(f"llama.cpp could not make {file.name}")
    return partial.replace(file)


def _write(model: Any, file: Path) -> None:
    """With no tokenizer, since the benchmarks speak in token ids."""
    config = model.config
    if config.model_type not in {"llama", "smollm3"}:
        raise SystemExit(f"the peers are given Llama and SmolLM3 models, not {config.model_type}")
    head_dim = model.model.layers[0].self_attn.head_dim
    writer = gguf.GGUFWriter(file, config.model_type)
    writer.add_tokenizer_model("no_vocab")
    writer.add_vocab_size(config.vocab_size)
    writer.add_context_length(config.max_position_embeddings)
    writer.add_block_count(config.num_hidden_layers)
    writer.add_embedding_length(config.hidden_size)
    writer.add_feed_forward_length(config.intermediate_size)
    writer.add_head_count(config.num_attention_heads)
    writer.add_head_count_kv(config.num_key_value_heads)
    writer.add_layer_norm_rms_eps(config.rms_norm_eps)
    writer.add_rope_freq_base(config.rope_parameters["rope_theta"])

    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config.num_hidden_layers)
    for name, weight in _weights(model):
        if name.endswith(("q_proj.weight", "k_proj.weight")):
            weight = _interleave(weight, head_dim)
        stored = weight.half() if weight.dim() == 2 else weight
        writer.add_tensor(str(names.get_name(name, [".weight"])), stored.numpy())
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def _weights(model: Any) -> Iterator[tuple[str, Tensor]]:
    yield from model.named_parameters()
    for name, module in model.named_modules():
        tied = name == "lm_head" and model.config.tie_word_embeddings
        if isinstance(module, StoredLinear | StoredEmbedding) and not tied:
            yield f"{name}.weight", module.weight


def _interleave(weight: Tensor, head_dim: int) -> Tensor:
    """llama.cpp rotates neighbouring channels together; transformers, the halves of a head."""
    return weight.view(-1, 2, head_dim // 2, weight.shape[1]).transpose(1, 2).flatten(0, 2)
