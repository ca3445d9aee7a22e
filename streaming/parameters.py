"""How text is generated: the `parameters` of a request, and their defaults in the settings."""

from typing import Annotated, Any, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, model_validator

MAX_NEW_TOKENS = 32_768


def _refuse_bool(value: object) -> object:
    if isinstance(value, bool):
        raise ValueError("must be a number")
    return value


def _listed(value: object) -> object:
    return [value] if isinstance(value, str) else value


Integer = Annotated[int, BeforeValidator(_refuse_bool)]
Number = Annotated[float, BeforeValidator(_refuse_bool)]
Share = Annotated[Number, Field(ge=0, le=1)]
Strings = Annotated[
    tuple[Annotated[str, Field(min_length=1, max_length=256)], ...],
    Field(max_length=64),
    BeforeValidator(_listed),
]
Phrases = Annotated[
    tuple[Annotated[str, Field(min_length=1, max_length=64)], ...],
    Field(max_length=256),
    BeforeValidator(_listed),
]


class Strict(BaseModel):
    """Frozen, with no unknown keys; a null stands for the default."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    @model_validator(mode="before")
    @classmethod
    def _drop_nulls(cls, values: Any) -> Any:
        if isinstance(values, dict):
            known = cls.model_fields
            return {k: v for k, v in values.items() if v is not None or k not in known}
        return values


class Sampling(Strict):
    """What an owner can set a default for. docs/sampling.md describes each."""

    max_new_tokens: Integer = Field(200, ge=1, le=MAX_NEW_TOKENS)
    stop_at_user: bool = True
    finish_sentence: bool = False
    banned_strings: Phrases = ()
    temperature: Number = Field(0.7, ge=0, le=100)
    top_k: Integer = Field(40, ge=0)
    top_p: Share = 1.0
    min_p: Share = 0.05
    typical_p: Share = Field(1.0, gt=0)
    tfs_z: Share = 1.0
    repetition_penalty: Number = Field(1.0, ge=0.01, le=100)
    frequency_penalty: Number = Field(0.0, ge=-100, le=100)
    presence_penalty: Number = Field(0.0, ge=-100, le=100)
    repeat_last_n: Integer = Field(256, ge=-1)
    dry_multiplier: Number = Field(0.8, ge=0, le=100)
    dry_base: Number = Field(1.75, ge=1, le=100)
    dry_allowed_length: Integer = Field(2, ge=1, le=100)
    dry_penalty_last_n: Integer = Field(-1, ge=-1)
    dry_sequence_breakers: Strings = ("\n", ":", '"', "*")
    xtc_probability: Share = 0.0
    xtc_threshold: Share = 0.1
    mirostat: Integer = Field(0, ge=0, le=2)
    mirostat_tau: Number = Field(5.0, ge=0, le=100)
    mirostat_eta: Share = 0.1


_NO_PENALTIES = {
    "repetition_penalty": 1.0,
    "frequency_penalty": 0.0,
    "presence_penalty": 0.0,
    "dry_multiplier": 0.0,
}


class Parameters(Sampling):
    seed: Integer | None = Field(None, ge=0, lt=2**64)
    stop: Strings = ()
    do_sample: bool = True
    details: bool = False
    max_seconds: Number | None = Field(None, ge=0)
    return_full_text: bool = False

    @model_validator(mode="after")
    def _only_new_text(self) -> Self:
        if self.return_full_text:
            raise ValueError("return_full_text must be false: only new text is returned")
        return self

    @property
    def greedy(self) -> bool:
        return not self.do_sample or self.temperature == 0

    def over(self, defaults: Sampling) -> Self:
        """Fill in from `defaults` what the request left out.

        Greedy means the model's own first choice, so it takes no penalty that was not asked for.
        """
        filled = {name: getattr(defaults, name) for name in Sampling.model_fields}
        asked = {name: getattr(self, name) for name in self.model_fields_set}
        merged = self.model_copy(update=filled | asked)
        return merged.model_copy(update=_NO_PENALTIES | asked) if merged.greedy else merged
