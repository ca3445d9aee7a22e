"""llama.cpp as a peer: the same weights in its own file format, under each of its fast settings."""

import itertools
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import gguf
import llama_cpp
import torch
from torch import Tensor

from benchmarks.speed.contenders import SAMPLING, Job, Timing

# Weights, and whether attention is flash attention.
SETTINGS = (("Q8_0", False), ("Q8_0", True), ("F16", False), ("F16", True), ("Q4_0", False))


class LlamaCpp:
    def __init__(self, file: Path, text: Sequence[int], window: int, flash: bool) -> None:
        threads = torch.get_num_threads()
        self._text = text
        self.model = llama_cpp.Llama(
            str(file),
            n_ctx=window,
            n_threads=threads,
            n_threads_batch=threads,
            flash_attn=flash,
            verbose=False,
        )

    def run(self, job: Job) -> Timing:
        self.model.n_tokens = min(self.model.n_tokens, job.depth)
        self.model.eval(self._text[self.model.n_tokens : job.depth])
        tokens = self.model.generate(
            self._text[job.depth : job.depth + job.read],
            reset=False,
            temp=SAMPLING.temperature,
            top_k=SAMPLING.top_k,
            top_p=SAMPLING.top_p,
            min_p=SAMPLING.min_p,
        )
        began = time.perf_counter()
        times = [time.perf_counter() - began for _ in itertools.islice(tokens, job.write)]
        return Timing(job, times[0], times[-1])


def llama_peers(model: Any, text: Sequence[int], window: int, folder: Path) -> dict[str, LlamaCpp]:
    for kind in {kind for kind, _ in SETTINGS}:
        write_gguf(model, kind, folder / kind)
    return {
        f"llama.cpp {kind}{', flash' * flash}": LlamaCpp(folder / kind, text, window, flash)
        for kind, flash in SETTINGS
    }


def write_gguf(model: Any, kind: str, file: Path) -> None:
    """Write a Llama model with no tokenizer, since the benchmark speaks in token ids."""
    config = model.config
    if config.model_type != "llama":
        raise SystemExit(
            f"the comparison with llama.cpp takes Llama models, not {config.model_type}"
        )
    writer = gguf.GGUFWriter(file, "llama")
    writer.add_tokenizer_model("none")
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
    for name, parameter in model.named_parameters():
        weight = parameter.detach().float()
        if name.endswith(("q_proj.weight", "k_proj.weight")):
            weight = _interleave(weight, config.head_dim)
        stored = gguf.GGMLQuantizationType[kind if weight.dim() == 2 else "F32"]
        data = gguf.quantize(weight.numpy(), stored)
        writer.add_tensor(str(names.get_name(name, [".weight"])), data, raw_dtype=stored)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def _interleave(weight: Tensor, head_dim: int) -> Tensor:
    """llama.cpp rotates neighbouring channels together; transformers, the halves of a head."""
    return weight.view(-1, 2, head_dim // 2, weight.shape[1]).transpose(1, 2).flatten(0, 2)
