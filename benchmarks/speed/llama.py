"""llama.cpp as a peer, through llama-cpp-python."""

import time
from collections.abc import Sequence
from pathlib import Path

import llama_cpp
import numpy as np
import torch
from torch import Tensor

from benchmarks.speed.contenders import SAMPLING, Job, Timing


class LlamaCpp:
    """Several sequences on one context, each with a cache of its own."""

    def __init__(
        self, file: Path, text: Sequence[int], window: int, flash: bool, chats: int = 1
    ) -> None:
        llama_cpp.llama_backend_init()
        self._text, self._lengths = text, [0] * chats
        self._model = llama_cpp.llama_model_load_from_file(
            bytes(file), llama_cpp.llama_model_default_params()
        )
        options = llama_cpp.llama_context_default_params()
        options.n_ctx, options.n_seq_max, options.flash_attn_type = window * chats, chats, flash
        options.n_threads = options.n_threads_batch = torch.get_num_threads()
        self._context = llama_cpp.llama_init_from_model(self._model, options)
        self._memory = llama_cpp.llama_get_memory(self._context)
        self._batch = llama_cpp.llama_batch_init(window, 0, 1)
        self._sampler = llama_cpp.llama_sampler_chain_init(
            llama_cpp.llama_sampler_chain_default_params()
        )
        for stage in (
            llama_cpp.llama_sampler_init_top_k(SAMPLING.top_k),
            llama_cpp.llama_sampler_init_min_p(SAMPLING.min_p, 1),
            llama_cpp.llama_sampler_init_temp(SAMPLING.temperature),
            llama_cpp.llama_sampler_init_dist(0),
        ):
            llama_cpp.llama_sampler_chain_add(self._sampler, stage)

    def close(self) -> None:
        llama_cpp.llama_free(self._context)
        llama_cpp.llama_model_free(self._model)

    def run(self, job: Job) -> Timing:
        self._fill(0, job.depth)
        began = time.perf_counter()
        self._decode([(0, token) for token in self._text[job.depth : job.depth + job.read]], 1)
        token = self._sample(-1)
        first = time.perf_counter() - began
        for _ in range(job.write - 1):
            self._decode([(0, token)], 1)
            token = self._sample(-1)
        return Timing(job, first, time.perf_counter() - began)

    def crowd_rate(self, chats: int, depth: int, write: int) -> float:
        """Tokens a second of `chats` sequences that decode together."""
        for chat in range(chats):
            self._fill(chat, depth)
        tokens = list(self._text[:chats])
        began = time.perf_counter()
        for _ in range(write):
            self._decode(list(enumerate(tokens)), chats)
            tokens = [self._sample(chat) for chat in range(chats)]
        return chats * write / (time.perf_counter() - began)

    def logits(self, tokens: Sequence[int]) -> Tensor:
        """Read `tokens`, and give [tokens, vocabulary]."""
        self._decode([(0, token) for token in tokens], len(tokens))
        width = llama_cpp.llama_vocab_n_tokens(llama_cpp.llama_model_get_vocab(self._model))
        rows = llama_cpp.llama_get_logits(self._context)
        return torch.tensor(np.ctypeslib.as_array(rows, (len(tokens), width)))

    def evict(self, start: int, count: int) -> None:
        llama_cpp.llama_memory_seq_rm(self._memory, 0, start, start + count)
        llama_cpp.llama_memory_seq_add(self._memory, 0, start + count, -1, -count)
        self._lengths[0] -= count

    def _fill(self, chat: int, depth: int) -> None:
        held = self._lengths[chat] = min(self._lengths[chat], depth)
        llama_cpp.llama_memory_seq_rm(self._memory, chat, held, -1)
        if chat and not held and self._lengths[0] == depth:
            llama_cpp.llama_memory_seq_cp(self._memory, 0, chat, -1, -1)
            self._lengths[chat] = depth
        elif held < depth:
            self._decode([(chat, token) for token in self._text[held:depth]], 0)

    def _decode(self, entries: Sequence[tuple[int, int]], wanted: int) -> None:
        """Append each (chat, token), and keep the logits of the last `wanted`."""
        batch = self._batch
        batch.n_tokens = len(entries)
        for index, (chat, token) in enumerate(entries):
            batch.token[index], batch.pos[index] = token, self._lengths[chat]
            batch.n_seq_id[index], batch.seq_id[index][0] = 1, chat
            batch.logits[index] = index >= len(entries) - wanted
            self._lengths[chat] += 1
        if llama_cpp.llama_decode(self._context, batch):
            raise RuntimeError("llama.cpp could not run a batch")

    def _sample(self, row: int) -> int:
        return int(llama_cpp.llama_sampler_sample(self._sampler, self._context, row))
