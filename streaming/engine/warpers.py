"""The samplers that transformers lacks. Scores are [1, candidates], in descending order."""

import math

import torch
from torch import Tensor
from transformers import LogitsProcessor


def _keep_first(scores: Tensor, count: int) -> Tensor:
    kept = scores.clone()
    kept[:, max(1, count) :] = -math.inf
    return kept


class TailFree(LogitsProcessor):
    """Cut where the probability curve flattens (Bricken, "Tail Free Sampling", 2019)."""

    def __init__(self, z: float) -> None:
        self.z = z

    def __call__(self, input_ids: Tensor, scores: Tensor) -> Tensor:  # type: ignore[override]
        curvature = scores[0].softmax(-1).diff(n=2).abs()  # Entry i is the bend at token i + 1.
        if not curvature.sum() > 0:
            return scores
        before_tail = int((curvature.cumsum(0) <= self.z * curvature.sum()).sum())
        return _keep_first(scores, before_tail + 1)


def exclude_top_choices(scores: Tensor, threshold: float, spared: Tensor) -> Tensor:
    """XTC: of the tokens at or above `threshold`, keep the least likely and drop the others.

    Nothing is dropped if one of those is `spared`, or a reply could lose its way to end.
    """
    likely = (scores[0].softmax(-1) >= threshold).nonzero()[:, 0]
    dropped = likely[:-1]
    return scores if spared[dropped].any() else scores.index_fill(1, dropped, -math.inf)


def mirostat_1(scores: Tensor, mu: float, vocabulary_size: int) -> Tensor:
    """Keep as many tokens as give surprise `mu` by Zipf's law (Basu et al., arXiv 2007.14966)."""
    top = scores[0, :100].double()
    if not top[0] > top[-1]:  # No slope to fit.
        return scores
    ranks = torch.arange(1, len(top), dtype=torch.float64)
    rank_steps, score_steps = ((ranks + 1) / ranks).log(), -top.diff()
    exponent = (rank_steps * score_steps).sum() / rank_steps.square().sum()
    excess = exponent - 1
    k = (excess * 2.0**mu / (1 - vocabulary_size**-excess)) ** (1 / exponent)
    return _keep_first(scores, int(k.nan_to_num(vocabulary_size).clamp(max=vocabulary_size)))


def mirostat_2(scores: Tensor, mu: float) -> Tensor:
    """Keep the tokens whose surprise is at most `mu` bits."""
    surprise = -scores[0].log_softmax(-1) / math.log(2)
    return _keep_first(scores, int((surprise <= mu).sum()))
