"""Narrowing the candidates. Each function takes scores [candidates] and gives the places kept.

Places stay in ascending order, since sorting a whole vocabulary takes as long as a small model.
"""

import math
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from transformers import TopPLogitsWarper, TypicalLogitsWarper

from streaming.engine.shortlist import Places, Scores, at_least
from streaming.parameters import Sampling

_MANY = 4096  # torch is quicker for more scores than this, and NumPy for fewer.


def narrow(scores: Scores, options: Sampling) -> Places:
    """The filters, in llama.cpp's order, which role-players' presets assume."""
    top_p = options.top_p
    if options.top_k or options.tfs_z < 1 or options.typical_p < 1:
        kept = top_k(scores, options.top_k or len(scores))
    else:
        kept, share = _within_reach(scores, top_p, options.min_p)
        top_p /= share
    if options.tfs_z < 1:
        kept = kept[tail_free(scores[kept], options.tfs_z)]
    if options.typical_p < 1:
        kept = kept[_warp(scores[kept], TypicalLogitsWarper(options.typical_p))]
    if top_p < 1:
        kept = kept[_warp(scores[kept], TopPLogitsWarper(top_p))]
    if options.min_p > 0:
        kept = kept[at_least(scores[kept], _min_p_floor(scores[kept], options.min_p))]
    return kept


def top_k(scores: Scores, count: int) -> Places:
    """The best `count`, and any that tie with the last of them."""
    if count >= len(scores):
        return at_least(scores)
    return at_least(scores, float(np.partition(scores, -count)[-count]))


def tail_free(scores: Scores, z: float) -> Places:
    """Cut where the probability curve flattens (Bricken, "Tail Free Sampling", 2019)."""
    curve = np.sort(chances(scores))[::-1]
    curvature = np.abs(np.diff(curve, n=2)).cumsum()  # Entry i is the bend up to token i + 1.
    if not curvature.any():
        return np.arange(len(scores))
    return top_k(scores, int((curvature <= z * curvature[-1]).sum()) + 1)


def exclude_top_choices(scores: Scores, threshold: float, spared: NDArray[np.bool_]) -> Places:
    """XTC: of the tokens at or above `threshold`, keep the least likely and drop the others.

    Nothing is dropped if one of those is `spared`, or a reply could lose its way to end.
    """
    likely = np.flatnonzero(chances(scores) >= threshold)
    dropped = likely[scores[likely].argsort()[1:]]
    places = np.arange(len(scores))
    return places if spared[dropped].any() else np.delete(places, dropped)


def mirostat_1(scores: Scores, temperature: float, mu: float, vocabulary_size: int) -> Places:
    """Keep as many tokens as give surprise `mu` by Zipf's law (Basu et al., arXiv 2007.14966)."""
    top = torch.from_numpy(scores[top_k(scores, 100)]).double().sort(descending=True).values[:100]
    if not top[0] > top[-1]:  # No slope to fit.
        return top_k(scores, len(scores))
    ranks = torch.arange(1, len(top), dtype=torch.float64)
    rank_steps, score_steps = ((ranks + 1) / ranks).log(), -top.diff() / temperature
    exponent = (rank_steps * score_steps).sum() / rank_steps.square().sum()
    excess = exponent - 1
    k = (excess * 2.0**mu / (1 - vocabulary_size**-excess)) ** (1 / exponent)
    return top_k(scores, int(k.nan_to_num(vocabulary_size).clamp(1, vocabulary_size)))


def mirostat_2(scores: Scores, temperature: float, mu: float) -> Places:
    """Keep the tokens whose surprise is at most `mu` bits, and always the best."""
    odds = chances(scores, temperature)
    return np.flatnonzero(odds >= min(2.0**-mu, odds.max()))


def chances(scores: Scores, temperature: float = 1.0) -> NDArray[np.float64]:
    """In float64 and from the best score down, so that no temperature overflows."""
    below_best = (scores - scores.max()).astype(np.float64)
    if len(scores) > _MANY:
        return torch.from_numpy(below_best).div_(temperature).softmax(0).numpy()
    with np.errstate(over="ignore"):  # To minus infinity, which is right.
        odds = np.exp(below_best / temperature)
    shares: NDArray[np.float64] = odds / odds.sum()
    return shares


def _within_reach(scores: Scores, top_p: float, min_p: float) -> tuple[Places, float]:
    """Drop unsorted what top-p and min-p are sure to, and give the share of probability left."""
    floor = _min_p_floor(scores, min_p)
    if top_p == 1:
        return at_least(scores, floor), 1.0
    total = float(torch.from_numpy(scores).logsumexp(0))
    # Tokens this unlikely, even if all were, would add up to less than top-p leaves out.
    kept = at_least(scores, max(floor, total + math.log((1 - top_p) / len(scores))))
    return kept, min(1.0, float(np.exp(scores[kept] - total).sum()))


def _min_p_floor(scores: Scores, min_p: float) -> float:
    """The score of a token with `min_p` of the best one's probability."""
    return float(scores.max()) + math.log(min_p) if min_p else -math.inf


def _warp(scores: Scores, warper: Any) -> Places:
    return at_least(warper(None, torch.from_numpy(scores[None])).numpy()[0])
