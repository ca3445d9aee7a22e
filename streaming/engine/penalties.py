"""Penalties on what the character has already said. They work on ids, not on the vocabulary."""

from collections import Counter
from collections.abc import Callable, Sequence

from streaming.parameters import Sampling

_LONGEST_MATCH = 40  # By then any base above 1.1 has banned the token; it also bounds the work.
_BAN = 1e4


def recent(history: Sequence[int], last_n: int) -> Sequence[int]:
    """The last `last_n` tokens, where -1 means all."""
    return history if last_n < 0 else history[max(0, len(history) - last_n) :]


def count_penalties(history: Sequence[int], options: Sampling) -> dict[int, float]:
    """OpenAI's frequency and presence penalties: what to take off each token's logit."""
    if not (options.frequency_penalty or options.presence_penalty):
        return {}
    return {
        token: count * options.frequency_penalty + options.presence_penalty
        for token, count in Counter(recent(history, options.repeat_last_n)).items()
    }


def dry_penalties(
    history: Sequence[int], options: Sampling, breaks: Callable[[int], bool]
) -> dict[int, float]:
    """DRY: penalise a token that would extend a repeat, exponentially in the repeat's length."""
    if not options.dry_multiplier:
        return {}
    tokens = recent(history, options.dry_penalty_last_n)
    longest: dict[int, int] = {}
    last = tokens[-1] if tokens else None
    for follower in [index for index, token in enumerate(tokens[:-1], 1) if token == last]:
        # How far back the text before `follower` matches the text at the end.
        length = 0
        while (
            length < follower
            and tokens[follower - 1 - length] == tokens[-1 - length]
            and length < options.dry_allowed_length + _LONGEST_MATCH
            and not breaks(tokens[-1 - length])
        ):
            length += 1
        if length >= options.dry_allowed_length and not breaks(tokens[follower]):
            longest[tokens[follower]] = max(length, longest.get(tokens[follower], 0))
    return {
        token: min(
            _BAN, options.dry_multiplier * options.dry_base ** (n - options.dry_allowed_length)
        )
        for token, n in longest.items()
    }
