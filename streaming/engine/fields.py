"""Typed fields as `LogitsProcessor`s: whatever the logits, what gets written is valid.

    processor = PanelProcessor(Vocabulary(tokenizer), parse_panel(schema))
    output = model.generate(**prompt, logits_processor=[processor], max_new_tokens=200)
    values = processor.parse(output[0, prompt.input_ids.shape[1] :].tolist())

Each field is a regular expression, from which llguidance computes the masks and `re` reads the
values back. A panel is one expression, not a grammar of several: a lexer cannot back out of an
option that holds a row's comma.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile
from typing import Any

import numpy as np
import torch
from llguidance import LLMatcher
from torch import Tensor
from transformers import LogitsProcessor

from streaming.context.vocabulary import Tokens, Vocabulary
from streaming.engine.transfer import upload
from streaming.errors import LongplayError
from streaming.story.status import (
    NOT_IN_A_LINE,
    BoolField,
    ChoiceField,
    Field,
    IntField,
    Panel,
    TextField,
    Value,
)

# Keeps a token that the grammar needs drawable, even if an earlier processor has banned it.
_FLOOR = -1e4


class GrammarProcessor(LogitsProcessor):
    """Masks every token that would leave an llguidance grammar, and ends where the grammar does.

    A row that extends one from the last call continues it, and any other row starts afresh. So
    padding, batches and beams need no set-up, and a processor can serve one generation after
    another.
    """

    def __init__(self, vocabulary: Vocabulary, grammar: str) -> None:
        self._start = _checked(LLMatcher(vocabulary.guide, grammar, log_level=0))
        self._rows: dict[Tokens, LLMatcher] = {}

    def __call__(self, input_ids: Tensor, scores: Tensor) -> Tensor:
        rows = [tuple(row) for row in input_ids.tolist()]
        self._rows = {row: self._matcher_after(row) for row in rows}
        masks = [allowed(self._rows[row], scores.shape[1]) for row in rows]
        return scores.clamp(min=_FLOOR).where(upload(torch.stack(masks), scores.device), -torch.inf)

    def matcher(self) -> LLMatcher:
        """A cursor at the start of the grammar, for a loop that feeds the model itself."""
        return self._start.deep_copy()

    def _matcher_after(self, row: Tokens) -> LLMatcher:
        if not row or row[:-1] not in self._rows:
            return self.matcher()
        matcher = self._rows[row[:-1]].deep_copy()  # Beams share a parent.
        if not matcher.is_stopped():  # A finished row goes on receiving padding.
            matcher.consume_token(row[-1])
        return matcher


class _ValuesProcessor(GrammarProcessor):
    """`pattern` has one capturing group for each of `fields`."""

    def __init__(self, vocabulary: Vocabulary, fields: Sequence[Field], pattern: str) -> None:
        super().__init__(vocabulary, LLMatcher.grammar_from_regex(pattern))
        self._vocabulary, self._fields, self._pattern = vocabulary, fields, pattern

    def parse(self, tokens: Sequence[int]) -> dict[str, Value]:
        """The typed values, by field name, in the tokens generated for one row of a batch."""
        written = takewhile(lambda token: token != self._vocabulary.guide.eos_token, tokens)
        match = re.fullmatch(self._pattern, self._vocabulary.text_of(list(written)))
        if match is None:
            raise LongplayError("unfinished_field", "the text was cut off; raise max_new_tokens")
        pairs = zip(self._fields, match.groups(), strict=True)
        return {field.name: _typed(field, text) for field, text in pairs}


class FieldProcessor(_ValuesProcessor):
    """Writes one value and ends the line. Let the prompt end with `Label:`, and no space."""

    def __init__(self, vocabulary: Vocabulary, field: Field) -> None:
        super().__init__(vocabulary, [field], f" ?{_pattern(field)}\n")


class PanelProcessor(_ValuesProcessor):
    """Writes a whole panel with its labels, a row to a line: `Time: day 3, night`."""

    def __init__(self, vocabulary: Vocabulary, panel: Panel) -> None:
        lines = []
        for label, (*others, last) in panel.rows():
            values = [*(_pattern(field, until=",") for field in others), _pattern(last)]
            lines.append(f"{re.escape(label)}: {', '.join(values)}\n")
        super().__init__(vocabulary, panel.fields, "".join(lines))


def json_processor(vocabulary: Vocabulary, schema: dict[str, Any]) -> GrammarProcessor:
    """Writes JSON that satisfies `schema`, on one line so that it cannot pad itself for ever."""
    layout: Any = {"whitespace_flexible": False, "item_separator": ", ", "key_separator": ": "}
    try:
        grammar = LLMatcher.grammar_from_json_schema(schema, overrides=layout)
    except ValueError as error:
        raise LongplayError("bad_schema", f"the schema is not plain JSON: {error}") from error
    return GrammarProcessor(vocabulary, grammar)


def allowed(matcher: LLMatcher, width: int) -> Tensor:
    """[width] booleans. Logits are often wider than the tokenizer: the excess is masked."""
    failed = matcher.is_error()  # Beam search keeps impossible rows when it has too few others.
    bits = np.frombuffer(matcher.compute_bitmask(), np.uint8)
    if not failed:
        _checked(matcher)
    return torch.from_numpy(np.unpackbits(bits, count=width, bitorder="little").view(np.bool_))


def text_pattern(max_length: int, until: str = "") -> str:
    """A line that is not empty and holds none of `until`. It counts characters, not bytes."""
    return f"[^{NOT_IN_A_LINE}{until} ][^{NOT_IN_A_LINE}{until}]{{0,{max_length - 1}}}"


def int_pattern(low: int, high: int) -> str:
    """Exactly the integers from `low` to `high`, with no leading zero and no "-0"."""
    negatives = (f"-{block}" for block in _blocks(max(1, -high), -low))
    return "|".join([*negatives, *_blocks(max(0, low), high)])


def _blocks(low: int, high: int) -> Iterator[str]:
    """Cover a range with round blocks: 8 to 121 is 8, 9, 1x ... 11x, 120, 121."""
    while low <= high:
        free = 0
        while low and low % (size := 10 ** (free + 1)) == 0 and low + size - 1 <= high:
            free += 1
        yield f"{low // 10**free}{'[0-9]' * free}"
        low += 10**free


def _pattern(field: Field, until: str = "") -> str:
    match field:
        case IntField():
            number = int_pattern(field.min, field.max)
            return f"{re.escape(field.prefix)}({number}){re.escape(field.unit)}"
        case ChoiceField():
            return f"({'|'.join(map(re.escape, field.options))})"
        case BoolField():
            return f"({field.show(True)}|{field.show(False)})"
        case TextField():
            return f"({text_pattern(field.max_length, until)})"


def _typed(field: Field, text: str) -> Value:
    if isinstance(field, IntField):
        return int(text)
    return text == field.show(True) if isinstance(field, BoolField) else text


def _checked(matcher: LLMatcher) -> LLMatcher:
    if matcher.is_error():
        # Later lines of llguidance's message can quote the text written so far.
        cause = matcher.get_error().partition("\n")[0]
        raise LongplayError("bad_schema", f"the schema cannot be enforced; simplify it: {cause}")
    return matcher
