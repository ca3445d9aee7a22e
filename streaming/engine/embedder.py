"""A small sentence encoder, for recall."""

import threading
from collections.abc import Sequence
from functools import cached_property

import numpy as np
import torch
from numpy.typing import NDArray
from torch.nn.functional import normalize
from transformers import AutoModel, AutoTokenizer

from streaming.engine.hub import locate
from streaming.engine.threads import on_own_thread
from streaming.errors import LongplayError

DEFAULT_EMBEDDER = "sentence-transformers/all-MiniLM-L6-v2"

MAX_TOKENS = 96
BATCH = 8  # Texts of about one length go together, since padding takes as long as text.
NEIGHBOURS = 16
MOST_UNKNOWN = 0.2  # past this share of unknown tokens, a text is in a script that the model lacks


class Embedder:
    """Mean-pooled vectors from a BERT-like model, as Sentence-BERT makes them (arXiv 1908.10084).

    The weights are mapped from their file, so on CPU they take memory only once they are used.
    """

    def __init__(self, name: str, device: torch.device | str) -> None:
        self._lock = threading.Lock()  # Each call changes the tokenizer's padding and truncation.
        source = locate(name)
        try:
            self._tokenizer = AutoTokenizer.from_pretrained(source)
            self._model = AutoModel.from_pretrained(source).to(device).eval()
        except (OSError, ValueError) as error:
            raise LongplayError(
                "bad_embedder",
                f"could not load {name!r} ({error}); set embedder to a Hub id or a folder",
            ) from error

    def __call__(self, texts: Sequence[str]) -> NDArray[np.float32]:
        """Unit vectors [texts, width], and zeros for a text that the model cannot read."""
        order = np.argsort([len(text) for text in texts], kind="stable")
        batches = [[texts[i] for i in order[at : at + BATCH]] for at in range(0, len(order), BATCH)]
        with self._lock:
            vectors = on_own_thread(lambda: [self._embed(batch) for batch in batches])
        return np.concatenate(vectors)[order.argsort()]

    def related(self, words: Sequence[str]) -> list[dict[str, float]]:
        """For each word, the nearest words in the model's table of tokens, with their cosines.

        This takes no forward pass. A word of several tokens has no row, and so no neighbours.
        """
        with self._lock:
            return on_own_thread(lambda: self._related(words))

    @torch.inference_mode()
    def _embed(self, texts: Sequence[str]) -> NDArray[np.float32]:
        batch = self._tokenizer(
            list(texts), padding=True, truncation=True, max_length=MAX_TOKENS, return_tensors="pt"
        ).to(self._model.device)
        mask = batch["attention_mask"]  # [texts, tokens]
        states = self._model(**batch).last_hidden_state  # [texts, tokens, width]
        vectors = normalize((states * mask[..., None]).sum(1).float())
        unknown = (batch["input_ids"] == self._tokenizer.unk_token_id) & mask.bool()
        vectors[unknown.sum(1) > MOST_UNKNOWN * mask.sum(1)] = 0
        return vectors.cpu().numpy()

    @torch.inference_mode()
    def _related(self, words: Sequence[str]) -> list[dict[str, float]]:
        pieces = self._tokenizer(list(words), add_special_tokens=False)["input_ids"]
        table = self._model.get_input_embeddings().weight  # [vocabulary, width]
        cosines = normalize(table[[ids[0] if ids else 0 for ids in pieces]]) @ table.T / self._norms
        nearest = cosines.topk(NEIGHBOURS)
        return [
            dict(zip(self._tokenizer.batch_decode([[row] for row in rows]), values, strict=True))
            if len(ids) == 1 and ids != [self._tokenizer.unk_token_id]
            else {}
            for ids, rows, values in zip(
                pieces, nearest.indices.tolist(), nearest.values.tolist(), strict=True
            )
        ]

    @cached_property
    def _norms(self) -> torch.Tensor:
        norms: torch.Tensor = self._model.get_input_embeddings().weight.norm(dim=1).clamp(min=1e-6)
        return norms
