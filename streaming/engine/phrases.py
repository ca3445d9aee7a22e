"""`banned_strings`: a mask on every token that would complete one of some phrases."""

from collections.abc import Iterator, Sequence

import torch
from llguidance import LLMatcher
from torch import Tensor

from streaming.context.vocabulary import Vocabulary
from streaming.engine.fields import allowed
from streaming.engine.transfer import upload
from streaming.errors import LongplayError


class PhraseMask:
    """Follows one text. llguidance matches bytes, so no way of spelling a phrase slips through."""

    def __init__(self, vocabulary: Vocabulary, phrases: Sequence[str], after: str = "") -> None:
        """The text is joined to `after`, and may not finish a phrase which that begins."""
        anywhere = f".*(?:{'|'.join(map(_literal, phrases))})"
        banned = "|".join([anywhere, *map(_literal, _endings(phrases, after))])
        grammar = LLMatcher.grammar_from_lark(
            f"start: TEXT\nTEXT: /(?s:.*)/ & ~/(?si:(?:{banned}).*)/"
        )
        self._matcher = LLMatcher(vocabulary.guide, grammar, log_level=0)
        self._control = vocabulary.control  # Not text, so left to the sampler.

    def __call__(self, logits: Tensor) -> Tensor:
        try:
            mask = allowed(self._matcher, len(logits))  # [vocabulary]
        except LongplayError:
            raise LongplayError(
                "bad_request", "banned_strings: they overlap too much to follow; send fewer"
            ) from None
        mask[[token for token in self._control if token < len(mask)]] = True
        return logits.where(upload(mask, logits.device), -torch.inf)

    def append(self, token: int) -> None:
        if token not in self._control:
            self._matcher.consume_token(token)


def _endings(phrases: Sequence[str], after: str) -> Iterator[str]:
    for phrase in phrases:
        for cut in range(1, len(phrase)):
            if after[-cut:].casefold() == phrase[:cut].casefold():
                yield phrase[cut:]


def _literal(text: str) -> str:
    return "".join(f"\\x{{{ord(character):x}}}" for character in text)
